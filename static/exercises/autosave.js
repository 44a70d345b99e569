// Saves a form as it is typed in. Until the server acknowledges, a copy stays in the browser.

import { csrfToken, post } from "../post.js";
import { forget, keep, kept } from "./kept.js";

const PAUSE_MS = 500;
const RETRY_MS = 3000;
const TROUBLE = {
  0: "Not saved yet: the server cannot be reached. Your words are kept in this browser.",
  401: "Not saved: you are signed out. Sign in again; your words are kept in this browser.",
  403: "Not saved: you are signed out. Sign in again; your words are kept in this browser.",
  404: "Not saved: this exercise has been closed or removed. Your words are kept in this browser.",
  409: "This was changed in another tab. Choose a version above.",
  413: "Not saved: this is over the limit of 2.5 MB. Shorten it.",
  503: "Not saved yet: the server cannot store it just now. Your words are kept in this browser.",
};

export function autosave(form, restore) {
  const key = `${form.elements.author.value}.${form.dataset.draft}`;
  const status = form.querySelector("[data-saved]");
  const rivals = form.parentElement.querySelector("[data-rivals]");
  const fields = () => new URLSearchParams(new FormData(form));
  let timer;
  let edits = 0;
  let acknowledged = 0;
  let saving = Promise.resolve();

  function show(text, unsaved = false) {
    status.textContent = text;
    status.classList.toggle("unsaved", unsaved);
  }

  async function send() {
    if (acknowledged === edits) return;
    const sending = edits;
    const response = await post(form.dataset.draft, fields()).catch(() => ({ status: 0 }));
    if (response.status !== 200 && response.status !== 409) {
      show(TROUBLE[response.status] ?? TROUBLE[0], true);
      return saveIn(RETRY_MS);
    }
    const answer = await response.json();
    if (answer.rivals) rivals.innerHTML = answer.rivals;
    else form.elements.revision.value = answer.revision;
    acknowledged = sending;
    if (acknowledged === edits) {
      forget(key);
      show(TROUBLE[response.status] ?? "Draft saved", !response.ok);
    }
  }

  // One request at a time, so that an older text can never arrive after a newer one.
  const save = () => (saving = saving.then(send).catch(() => saveIn(RETRY_MS)));

  function saveIn(delay) {
    clearTimeout(timer);
    timer = setTimeout(save, delay);
  }

  function changed() {
    edits += 1;
    keep(key, fields());
    show("Saving…");
    saveIn(PAUSE_MS);
  }

  form.addEventListener("input", changed);
  document.addEventListener("visibilitychange", save);
  form.addEventListener("submit", async (event) => {
    form.elements.csrfmiddlewaretoken.value = csrfToken();
    if (acknowledged === edits) return;
    event.preventDefault();
    await save();
    if (acknowledged === edits) setTimeout(() => form.requestSubmit(event.submitter));
  });
  form.querySelector("[data-without-script]").remove();

  const unsent = kept(key);
  if (unsent) {
    // As the page that wrote them, so that the server can tell them from a rival version.
    for (const name of ["writer", "revision"]) form.elements[name].value = unsent.get(name);
    restore(unsent);
    changed();
  }
}
