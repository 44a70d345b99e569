// The projector. It can also drive, for a laptop with one mirrored screen.

import "./commands.js";
import { root } from "./deck.js";
import { view } from "./position.js";
import { draw } from "./scene.js";

root.addEventListener("position", () => draw(view()));
draw(view());

// What is typed into the calculator is on the console's preview too.
const typing = new BroadcastChannel(`${root.dataset.address}typing`);
root.addEventListener("input", ({ target: { form, name, value } }) => {
  if (form?.matches(".calculator")) typing.postMessage({ name, value });
});
