// The presenter's console, on a laptop or as a remote on a phone.

import { root, show, step } from "./deck.js";
import { isCovered } from "./driving.js";
import { state } from "./room.js";

const COVERS = { join: "The join code", questions: "The questions", cockpit: "The cockpit", work: "A worksheet" };
const frames = [...root.querySelectorAll("iframe")];
const covered = root.querySelector("[data-covered]");

function draw() {
  for (const frame of frames) frame.contentWindow?.postMessage({ step: step() + Number(frame.dataset.ahead) }, location.origin);
  const [overlay, , iteration] = state.overlay.split(":");
  const place = overlay === "cockpit" ? `, at iteration ${iteration},` : "";
  covered.textContent = state.dark ? "The screen is black" : `${COVERS[overlay]}${place} is on the screen`;
  covered.hidden = !state.dark && !isCovered();
  root.querySelector("[data-dark]").ariaPressed = state.dark;
}

// A frame is a whole projector's page, shrunk.
const scaler = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) target.firstElementChild.style.scale = contentRect.width / 1280;
});
frames.forEach((frame) => scaler.observe(frame.parentElement));

root.querySelector("[data-window]").addEventListener("click", (event) => {
  if (window.open(event.target.href, "projector", "popup,width=1280,height=720")) event.preventDefault();
});
root.addEventListener("step", draw);
window.addEventListener("message", draw);
document.addEventListener("edition", () => frames.forEach((frame) => frame.contentWindow.location.reload()));
show(state.step);
