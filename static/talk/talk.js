// A talk with no room: each step has its own address.

import { root, show, step } from "./deck.js";
import { listen } from "./input.js";

const scriptButton = root.querySelector("[data-toggle-script]");
const printButton = root.querySelector("[data-print]");
const toggleScript = () => (scriptButton.ariaPressed = root.classList.toggle("with-script"));

root.addEventListener("step", () => {
  for (const link of root.querySelectorAll("[data-move]")) link.search = `step=${step() + Number(link.dataset.move)}`;
  history.replaceState(null, "", `?step=${step()}`);
});
scriptButton.addEventListener("click", toggleScript);
printButton.addEventListener("click", () => print());
scriptButton.hidden = printButton.hidden = false;

listen({ move: (by) => show(step() + by), go: show, keys: { s: toggleScript } });
// The step is read from the address here, because a static export has no server to do it.
show(Number.parseInt(new URLSearchParams(location.search).get("step")) || 1);
