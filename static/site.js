// Small behaviours that every page shares.

import { complain } from "./complain.js";
import { forgetDrafts, hasUnsavedDrafts } from "./exercises/kept.js";
import "./live/live.js";
import { csrfToken } from "./post.js";


document.addEventListener("htmx:sendError", () => complain("The server cannot be reached. Nothing is lost: try again."));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isExplained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  complain(isExplained ? xhr.responseText : `The server refused that (${xhr.status}). Reload the page and try again.`);
});
// By the person's next move, not by a refresh in the background, which could beat their reading it.
for (const sign of ["pointerdown", "keydown", "reconnected"]) window.addEventListener(sign, () => complain(""), true);

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) event.preventDefault();
  if (!form.matches("[data-sign-out]")) return;
  if (hasUnsavedDrafts() && !confirm("Some words have not reached the server. Sign out and discard them?")) {
    return event.preventDefault();
  }
  forgetDrafts();
  form.elements.csrfmiddlewaretoken.value = csrfToken();
});

// A new class most likely meets where its instructor is.
const zones = document.querySelector("[data-local-zone] [name=time_zone]");
const zoneHere = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones?.value === "UTC" && [...zones.options].some(({ value }) => value === zoneHere)) zones.value = zoneHere;

// Said before the upload, because a browser hides a refusal that arrives in the middle of one.
document.addEventListener("change", ({ target }) => {
  const most = target.dataset.mostMegabytes;
  if (most) target.setCustomValidity(target.files[0]?.size > most * 1e6 ? `This file is over the limit of ${most} MB.` : "");
});

document.addEventListener("input", ({ target }) => {
  const output = target.type === "range" && target.labels[0]?.querySelector("output");
  if (output) output.value = target.value;
});

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest("input, textarea, select, pre")) return;
  document.querySelector(`a[href][data-key="${CSS.escape(event.key)}" i]`)?.click();
});

// A long text is left out of the page, and fetched when its fold is opened.
document.addEventListener("toggle", async ({ target }) => {
  const link = target.open && target.querySelector(":scope > pre > a[data-fetch]");
  const response = link && (await fetch(link.href).catch(() => null));
  if (response?.ok) link.replaceWith(await response.text());
}, true);

// A wait counts up from what the server said, so a wrong clock here does not matter.
function tick() {
  for (const clock of document.querySelectorAll("[data-since]")) {
    clock.began ??= Date.now() - clock.dataset.since * 1000;
    clock.textContent = `for ${Math.round((Date.now() - clock.began) / 1000)} s`;
  }
}
setInterval(tick, 1000);
document.addEventListener("htmx:afterSwap", tick);
