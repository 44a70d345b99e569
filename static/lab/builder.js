// The builder's code: keeping it in this browser until it is saved, uploading it, and stepping with it.

import { showError } from "../errors.js";
import { forget, keep, kept, keyOfThisTab, keysFor, rememberForThisTab } from "../exercises/kept.js";

const form = document.getElementById("policy");
const { code, python } = form.elements;
const restored = form.querySelector("[data-restored]");
const draft = `policy.${code.dataset.draftOf}.`;
const ownKey = `${draft}${Date.now()}`;
// Null if the page shows code that was posted and not saved.
let savedCode = "unsaved" in code.dataset ? null : code.defaultValue;

const preview = () => form.dispatchEvent(new Event("preview"));

function keepCode() {
  if (code.value === savedCode) return forget(ownKey);
  keep(ownKey, new URLSearchParams({ code: code.value, python: python.checked }));
  rememberForThisTab(draft, ownKey);
}

function setCode(text) {
  code.value = text;
  code.dispatchEvent(new Event("input", { bubbles: true }));
}

// A tab takes back its own code, or else the newest that any tab left. A visitor's code follows them on signing in.
function restore() {
  const visitors = keysFor(draft.replace(/^policy\.[^.]*/, "policy.")).sort();
  const key = [keyOfThisTab(draft), keysFor(draft).sort().at(-1), visitors.at(-1)].find((key) => key && kept(key));
  if (!key) return;
  const earlier = kept(key);
  if (earlier.get("code") !== savedCode) {
    python.checked = earlier.get("python") === "true";
    restored.hidden = false;
    setCode(earlier.get("code"));
  }
  forget(key);
}

async function upload(input) {
  const [file] = input.files;
  const limit = Number(input.dataset.maxCharacters);
  input.value = "";
  let text;
  try {
    if (file.size > 4 * limit) return showError(`${file.name} is too long for a policy. Your code is unchanged.`);
    text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    return showError(`${file.name} is not a text file in UTF-8. Your code is unchanged.`);
  }
  if (code.value === savedCode || confirm(`Replace your unsaved code with ${file.name}?`)) setCode(text);
}

form.addEventListener("input", keepCode);
form.querySelector("[data-upload]").addEventListener("change", ({ target }) => target.files.length && upload(target));
form.querySelector("[data-discard]").addEventListener("click", () => {
  if (!confirm("Discard the code in the editor?")) return;
  restored.hidden = true;
  setCode(code.defaultValue);
});

// The server redirects once it has saved. Code that was switched off is not part of what it saved.
form.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr, requestConfig } }) => {
  const sent = requestConfig.formData;
  if (!xhr.getResponseHeader("HX-Redirect") || !sent.has("python")) return;
  savedCode = sent.get("code");
  keepCode();
});

// A link cannot carry the code, so a step to another iteration posts the form instead.
document.addEventListener("click", (event) => {
  const link = event.target.closest("#preview a[href*='iteration=']");
  if (!link) return;
  event.preventDefault();
  event.stopPropagation();
  form.elements.iteration.value = new URL(link.getAttribute("href"), location).searchParams.get("iteration");
  preview();
}, true);

// Another tab may have taken over this tab's copy since the last key was pressed.
window.addEventListener("pagehide", keepCode);
if (savedCode !== null) restore();
keepCode();
// htmx starts to listen after this script has run.
if (!restored.hidden) window.addEventListener("load", preview);
