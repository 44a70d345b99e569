// The talk's state as the server last gave it. A "news" event follows each change.

import { root } from "./deck.js";

export let state = JSON.parse(document.getElementById("state").textContent);

export function accept(next) {
  if (next.revision <= state.revision) return;
  state = next;
  root.dispatchEvent(new Event("news"));
}

export const leaveForTheReview = () => location.assign(root.querySelector("[data-after]").dataset.after);

root.addEventListener("state", ({ detail }) => accept(detail));
