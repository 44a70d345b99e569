// A student's device. It keeps to the presenter's step, unless they look back.

import "./ballot.js";
import { root, step } from "./deck.js";
import { listen } from "./input.js";
import { draw } from "./scene.js";
import { leaveForTheReview, state } from "./state.js";

const toLive = root.querySelector("[data-to-live]");
let isLive = true;

function look(wanted) {
  if (state.ended) return leaveForTheReview();
  isLive = wanted >= state.step; // A follower never goes ahead, which would spoil the polls.
  draw(isLive ? { ...state, dark: false } : { ...state, dark: false, step: wanted, overlay: "" });
  toLive.hidden = isLive;
  root.querySelector("[data-is-live]").hidden = !isLive;
}

const catchUp = () => look(state.step);

root.addEventListener("news", () => look(isLive ? state.step : step()));
toLive.addEventListener("click", catchUp);
document.addEventListener("visibilitychange", catchUp);
listen({ move: (by) => look(step() + by), go: look });
catchUp();
