// Small behaviours that every page shares.

import { showError } from "./errors.js";
import { forgetDrafts, hasUnsavedDrafts } from "./exercises/kept.js";
import "./live/live.js";
import { csrfToken } from "./post.js";

document.addEventListener("htmx:sendError", () => showError("The server cannot be reached. Nothing is lost: try again."));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isExplained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  showError(isExplained ? xhr.responseText : `The server refused that (${xhr.status}). Reload the page and try again.`);
});
// The error stays until the user acts or the stream reconnects. A background refresh could clear it unread.
for (const type of ["pointerdown", "keydown", "reconnected"]) window.addEventListener(type, () => showError(""), true);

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

// Offer the browser's own time zone for a new class.
const zones = document.querySelector("[data-local-zone] [name=time_zone]");
const zoneHere = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones?.value === "UTC" && [...zones.options].some(({ value }) => value === zoneHere)) zones.value = zoneHere;

// Check a file's size before it is sent, because a browser hides a refusal that arrives during an upload.
document.addEventListener("change", ({ target }) => {
  const limit = target.dataset.maxMegabytes;
  if (!limit) return;
  const isTooLarge = target.files[0]?.size > limit * 1e6;
  target.setCustomValidity(isTooLarge ? `This file is over the limit of ${limit} MB.` : "");
});

// Show a slider's value in its label.
document.addEventListener("input", ({ target }) => {
  const output = target.type === "range" && target.labels[0]?.querySelector("output");
  if (output) output.value = target.value;
});

// A link with data-key has that key as its shortcut.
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

// Timers count up from the seconds that the server sent, so a wrong clock on this device does not matter.
function tick() {
  for (const clock of document.querySelectorAll("[data-since]")) {
    clock.began ??= Date.now() - clock.dataset.since * 1000;
    clock.textContent = `for ${Math.round((Date.now() - clock.began) / 1000)} s`;
  }
}
setInterval(tick, 1000);
document.addEventListener("htmx:afterSwap", tick);
