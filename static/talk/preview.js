// A deck in one of the console's frames. It shows what it is told, and moves nothing.

import { show } from "./deck.js";

window.addEventListener("message", ({ source, data }) => source === window.parent && show(data.step));
window.parent.postMessage("ready", location.origin);
