// The projector's page in one of the console's frames. It draws what the console tells it to.

import { root, slide } from "./deck.js";
import { draw } from "./scene.js";

window.addEventListener("message", ({ source, data }) => source === window.parent && draw(data));
window.parent.postMessage("ready", location.origin);

new BroadcastChannel(`${root.dataset.address}typing`).addEventListener("message", ({ data: { name, value } }) => {
  const field = slide().querySelector(".calculator")?.elements[name];
  if (!field) return;
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
});
