// Where the presenter is, which can be ahead of the server: for a moment after each press, and for
// as long as the server is away. The talk's windows in one browser share it, so a console and a
// projector on one laptop stay together with no network.

import { root } from "./deck.js";
import { accept, state } from "./state.js";

const channel = new BroadcastChannel(root.dataset.address);
const isProjector = root.matches(".screen");

// { step, dark, isUncovered, isOffline }, or null when the server's state is the latest.
export let ahead = null;
// Whether the room sees this position, because the projector is in this browser.
export let isProjected = isProjector;

// When the press that `ahead` follows from was made. Two windows' messages can cross, and the later press wins.
let pressedAt = 0;

export function view() {
  if (!ahead || state.ended) return state;
  return { ...state, step: ahead.step, dark: ahead.dark, overlay: ahead.isUncovered ? "" : state.overlay };
}

export function setAhead(position) {
  ahead = position;
  channel.postMessage({ ahead, state, pressedAt });
  root.dispatchEvent(new Event("position"));
}

export function pressAhead(position) {
  pressedAt = Math.max(Date.now(), pressedAt + 1);
  setAhead(position);
}

channel.addEventListener("message", ({ data }) => {
  if ("hasProjector" in data) {
    isProjected = isProjector || data.hasProjector;
    return;
  }
  if (isProjector) channel.postMessage({ hasProjector: true });
  if (data.pressedAt >= pressedAt) ({ ahead, pressedAt } = data);
  accept(data.state);
  root.dispatchEvent(new Event("position"));
});

if (isProjector) channel.postMessage({ hasProjector: true });
root.addEventListener("news", () => root.dispatchEvent(new Event("position")));
window.addEventListener("pagehide", () => {
  if (isProjector) channel.postMessage({ hasProjector: false });
  if (ahead && !ahead.isOffline) setAhead(null); // This window will never hear the answer.
});
