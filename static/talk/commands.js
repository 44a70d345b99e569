// Sending what the presenter does. A device that opens or wakes sends nothing, so it cannot move
// the slides.

import { showError } from "../errors.js";
import { post } from "../post.js";
import { lastStep, root } from "./deck.js";
import { listen } from "./input.js";
import { ahead, isProjected, pressAhead, setAhead, view } from "./position.js";
import { accept, state } from "./state.js";

const TIMEOUT_MS = 15_000;
const RETRY_MS = 2000;
const CLICK_MS = 300;

let queue = Promise.resolve();
let unanswered = 0;
let presses = 0;
let pressesPlaced = 0; // These are already part of an absolute position that was sent.

// One at a time, so that commands arrive in the order that they were given.
function enqueue(task) {
  unanswered += 1;
  queue = queue.then(task).then((outcome) => {
    unanswered -= 1;
    if (!unanswered && ahead && !ahead.isOffline) setAhead(null);
    return outcome;
  });
  return queue;
}

// Resolves to "done", "refused" or "offline".
async function deliver(fields) {
  const options = { signal: AbortSignal.timeout(TIMEOUT_MS) };
  const response = await post(`${root.dataset.address}drive/`, fields, options).catch(() => null);
  const answer = await response?.text().catch(() => null);
  if (answer == null || response.status >= 500) return "offline";
  if (response.ok) accept(JSON.parse(answer));
  else showError(response.status === 409 ? answer : "This device may no longer drive the talk. Reload.");
  return response.ok ? "done" : "refused";
}

// After a failure nobody knows which presses arrived, so the whole position is sent instead.
async function sendPosition(command, press = presses) {
  if (ahead?.isOffline) {
    pressesPlaced = presses;
    command = { do: "go", step: ahead.step, ...(ahead.dark && { dark: "" }) };
  } else if (press <= pressesPlaced || !command) return;
  const isOffline = (await deliver(command)) === "offline";
  const { step, dark } = view();
  if (isOffline) setAhead({ step, dark, isUncovered: true, isOffline });
  else if (ahead) setAhead({ ...ahead, isOffline });
  if (isOffline && !isProjected) showError("The server cannot be reached, so only this device has moved.");
}

function steer(command, change) {
  if (state.ended) return;
  const [{ step, dark }, press] = [view(), (presses += 1)];
  pressAhead({ ...ahead, step, dark, ...change });
  enqueue(() => sendPosition(command, press));
}

const within = (step) => Math.min(Math.max(step, 1), lastStep());
const go = (step) => steer({ do: "go", step }, { step: within(step), dark: false, isUncovered: true });
const darken = () => steer({ do: "dark" }, { dark: !view().dark });

// As on the server, a press first lifts a blackout, then turns an overlay's pages, then moves on.
function move(by) {
  const { step, dark, overlay } = view();
  if (dark) steer({ do: "move", by }, { dark: false });
  else if (overlay) steer({ do: "move", by }, overlay.startsWith("join:") ? { isUncovered: true } : {});
  else steer({ do: "move", by }, { step: within(step + by) });
}

async function submit(form, submitter) {
  const fields = Object.fromEntries(new FormData(form, submitter));
  if (fields.do === "dark") return darken();
  if (fields.do === "go") return go(Number(fields.step));
  if (form.isSending) return; // A double click must not add hands or start runs twice.
  form.isSending = fields.do !== "cover";
  const outcome = await enqueue(() => deliver(fields));
  form.isSending = false;
  if (outcome === "offline") showError("The server did not answer. The slides still move; try that again later.");
  if (outcome === "done" && form.popover) {
    form.reset();
    form.hidePopover();
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-drive]")) return;
  event.preventDefault();
  if (!form.dataset.ask || confirm(form.dataset.ask)) submit(form, event.submitter);
});

// The room has seen where the projector went, so the server must follow. Any other device gives way.
setInterval(() => ahead?.isOffline && isProjected && !unanswered && enqueue(() => sendPosition()), RETRY_MS);
const giveWay = () => ahead?.isOffline && !isProjected && !unanswered && setAhead(null);
window.addEventListener("reconnected", giveWay);
root.addEventListener("news", giveWay);

listen({ move, go, keys: { b: darken, ".": darken } });

// A click is lost if its button is replaced between the press and the release.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.target.querySelector("button:active")) return;
  detail.shouldSwap = false;
  setTimeout(() => detail.target.dispatchEvent(new Event("live")), CLICK_MS);
});
