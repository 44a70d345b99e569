// Sending what the presenter does. Nothing is ever sent unasked, so a device that opens or wakes
// cannot move the slides.

import { complain } from "../complain.js";
import { post } from "../post.js";
import { root, show, step } from "./deck.js";
import { listen } from "./input.js";
import { accept, state } from "./room.js";

const PATIENCE_MS = 30_000;

let queue = Promise.resolve();
let unanswered = 0;
let isAdrift = false; // The presenter moved while the server was away, and this device knows best.

function send(fields) {
  unanswered += 1;
  queue = queue.then(async () => {
    const options = { signal: AbortSignal.timeout(PATIENCE_MS) };
    const response = await post(`${root.dataset.address}drive/`, fields, options).catch(() => null);
    const isAway = !response || response.status >= 500;
    const answer = await response?.text().catch(() => "");
    if (["move", "go"].includes(fields.do)) isAdrift = isAway;
    else if (isAway) complain("The server cannot be reached. The slides still move.");
    if (!isAway) complain(response.ok ? "" : response.status === 409 ? answer : "This device may no longer drive the talk. Reload.");
    unanswered -= 1;
    if (response?.ok && answer) accept(JSON.parse(answer));
    settle();
  });
}

function settle() {
  if (!unanswered && !isAdrift) show(state.step);
}

function go(wanted) {
  show(wanted);
  send({ do: "go", step: step() });
}

function move(by) {
  if (isAdrift) return go(step() + by);
  if (!state.overlay && !state.dark) show(step() + by);
  send({ do: "move", by });
}

export const isCovered = () => Boolean(state.overlay) && !isAdrift;

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-drive]")) return;
  event.preventDefault();
  if (form.dataset.ask && !confirm(form.dataset.ask)) return;
  send(Object.fromEntries(new FormData(form, event.submitter)));
  if (form.popover) {
    form.hidePopover();
    form.reset();
  }
});
root.addEventListener("news", settle);
window.addEventListener("reconnected", () => {
  // Only the projector insists: the room has seen where it went.
  if (isAdrift && root.matches(".screen")) go(step());
  else isAdrift = false;
  settle();
});

const darken = () => send({ do: "dark" });
listen({ move, go, keys: { b: darken, ".": darken } });
