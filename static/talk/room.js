// What every device in a live talk shares: the talk's state, and the panels that follow from it.

import { root, slide } from "./deck.js";

const overlay = root.querySelector("[data-overlay]");

export let state = JSON.parse(document.getElementById("state").textContent);

const refetch = (region) => region?.dispatchEvent(new Event("live"));
const refetchPanel = () => refetch(slide()?.querySelector("[data-panel]"));

export function accept(next) {
  if (next.revision <= state.revision) return;
  const before = state;
  state = next;
  if (state.ended) return location.assign(document.querySelector("[data-rehearsal]") ? "/" : `${root.dataset.address}review/`);
  if (before.panels !== state.panels) refetchPanel();
  if (state.overlay && (before.overlay !== state.overlay || before.panels !== state.panels)) refetch(overlay);
  root.dispatchEvent(new Event("news"));
}

export function cover(isCovered) {
  overlay.hidden = !isCovered;
  if (!state.overlay) overlay.replaceChildren();
}

root.addEventListener("state", ({ detail }) => accept(detail));
root.addEventListener("slide", ({ detail: { before } }) => {
  before?.querySelector("[data-panel]")?.replaceChildren(); // Or it would go on watching.
  refetchPanel();
});

// Once htmx is listening, and again after any break in which a fetch may have failed.
for (const moment of ["load", "reconnected"]) {
  window.addEventListener(moment, () => {
    refetchPanel();
    if (state.overlay) refetch(overlay);
  });
}
