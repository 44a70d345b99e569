// The projector. It can also drive, for a laptop with one mirrored screen.

import { root, show } from "./deck.js";
import { isCovered } from "./driving.js";
import { cover, state } from "./room.js";

root.addEventListener("step", () => {
  document.body.classList.toggle("blackout", state.dark);
  cover(isCovered());
});
show(state.step);
