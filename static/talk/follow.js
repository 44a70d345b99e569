// A student's device. It keeps to the presenter's step, unless they look back.

import { root, show, step } from "./deck.js";
import { listen } from "./input.js";
import { cover, state } from "./room.js";

const toLive = root.querySelector("[data-to-live]");
let isLive = true;

function look(wanted) {
  isLive = wanted >= state.step; // Never ahead: it would spoil the polls.
  show(Math.min(wanted, state.step));
  cover(isLive && Boolean(state.overlay));
  toLive.hidden = isLive;
  root.querySelector("[data-is-live]").hidden = !isLive;
}

const catchUp = () => look(state.step);

root.addEventListener("news", () => look(isLive ? state.step : step()));
toLive.addEventListener("click", catchUp);
document.addEventListener("visibilitychange", catchUp);
listen({ move: (by) => look(step() + by), go: look });
catchUp();
