// Saves a form as it is typed in. Until the server acknowledges, a copy stays in the browser.

import { csrfToken, post } from "../post.js";
import { forget, keep, kept, keyOfThisTab, keysFor, rememberForThisTab } from "./kept.js";

const PAUSE_MS = 500;
const RETRY_MS = 3000;
const KEPT = "Your words are kept in this browser.";
// For each status: why the words were not saved, and what to do about it.
const PROBLEMS = {
  0: ["the server cannot be reached", "Try again once you are back online."],
  401: ["you are signed out", "Sign in again in another tab, then come back."],
  403: ["you are signed out", "Sign in again in another tab, then come back."],
  404: ["this exercise has been closed or removed", "Ask your instructor."],
  409: ["this was changed in another tab", "Choose a version above."],
  413: ["this is over the limit of 2.5 MB", "Shorten it."],
  503: ["the server cannot store it just now", "Try again in a moment."],
};

async function sendTo(address, fields) {
  const response = await post(address, fields).catch(() => ({ status: 0 }));
  const isJson = response.headers?.get("Content-Type")?.includes("json");
  const answer = isJson ? await response.json().catch(() => null) : null;
  const status = response.status === 200 && !answer ? 0 : response.status;
  const [why, remedy] = PROBLEMS[status] ?? PROBLEMS[0];
  const trouble = status === 200 ? "" : (answer?.problem ?? `${why}. ${remedy}`);
  return { ...answer, trouble, isOnServer: status === 200 || Boolean(answer?.rivals) };
}

// Puts kept words back. Fields that share a name take its values in order.
export function restoreFields(form, fields) {
  const left = {};
  for (const field of form.querySelectorAll("textarea, select, [type=text], [type=number]")) {
    field.value = (left[field.name] ??= fields.getAll(field.name)).shift() ?? "";
  }
  for (const box of form.querySelectorAll("[type=radio], [type=checkbox]")) {
    box.checked = fields.getAll(box.name).includes(box.value);
  }
}

export function autosave(form, restore) {
  const { author, cohort, writer, continues, revision } = form.elements;
  const sheet = `${author.value}.${form.dataset.draft}`;
  const key = sheet + writer.value;
  const part = (name) => form.parentElement.querySelector(`[data-${name}]`);
  const [status, refusal, changes] = ["saved", "refusal", "changed"].map(part);
  const [rivals, omissions] = ["rivals", "omissions"].map(part);
  const fields = () => new URLSearchParams(new FormData(form));
  const isOfThisClass = (other) => [null, cohort.value].includes(kept(other)?.get("cohort"));
  const unsent = keysFor(sheet).filter(isOfThisClass);
  let timer;
  let edits = 0;
  let acknowledged = 0;
  let saving = Promise.resolve();
  let maySubmit = false;

  function show(text, unsaved = false) {
    status.textContent = text;
    status.classList.toggle("unsaved", unsaved);
  }

  function showChanges(hasChanges) {
    if (changes) changes.hidden = !hasChanges;
    if (omissions) omissions.hidden = hasChanges;
  }

  // Sends what other tabs left unsent, under their writer ids, so the server offers it as another version.
  async function sendOtherTabsDrafts() {
    while (unsent.length) {
      const words = kept(unsent[0]);
      if (words) {
        words.set("csrfmiddlewaretoken", csrfToken());
        const answer = await sendTo(form.dataset.draft, words);
        if (!answer.isOnServer) return saveIn(RETRY_MS);
        if (answer.rivals) rivals.innerHTML = answer.rivals;
        if (String(kept(unsent[0])?.get("sequence")) === String(words.get("sequence"))) forget(unsent[0]);
      }
      unsent.shift();
    }
  }

  // Resolves to why the words are not the saved draft, or to nothing if they are.
  async function send(evenIfSaved) {
    if (acknowledged === edits && !evenIfSaved) return sendOtherTabsDrafts();
    const sending = edits;
    const answer = await sendTo(form.dataset.draft, fields());
    if (!answer.isOnServer) {
      if (acknowledged !== edits) show(`Not saved yet: ${answer.trouble} ${KEPT}`, true);
      saveIn(RETRY_MS);
      return answer.trouble;
    }
    if (answer.rivals) rivals.innerHTML = answer.rivals;
    else revision.value = answer.revision;
    continues.value = ""; // This page has now taken over from that writer.
    acknowledged = sending;
    if (acknowledged === edits) {
      forget(key);
      show(answer.trouble ? `Kept as another version: ${answer.trouble}` : "Draft saved", Boolean(answer.trouble));
      showChanges(answer.changed ?? true);
      if (!answer.trouble) form.dispatchEvent(new Event("saved"));
    }
    await sendOtherTabsDrafts();
    return answer.trouble;
  }

  // One request at a time, so that an older text can never arrive after a newer one.
  const save = (evenIfSaved = false) => (saving = saving.then(() => send(evenIfSaved)));

  function saveIn(delay) {
    clearTimeout(timer);
    timer = setTimeout(() => save(), delay);
  }

  function changed() {
    edits += 1;
    const words = fields();
    words.set("sequence", edits);
    keep(key, words);
    rememberForThisTab(sheet, key);
    refusal.hidden = true;
    showChanges(true);
    show("Saving…");
    saveIn(PAUSE_MS);
  }

  form.addEventListener("input", changed);
  document.addEventListener("visibilitychange", () => save());
  // Saving first shows whether the submission would get through, while this page can still say so.
  form.addEventListener("submit", async (event) => {
    form.elements.csrfmiddlewaretoken.value = csrfToken();
    if (maySubmit) return (maySubmit = false);
    event.preventDefault();
    const trouble = await save(true);
    refusal.hidden = !trouble;
    refusal.textContent = trouble ? `${event.submitter?.dataset.failure ?? "Not handed in"}: ${trouble}` : "";
    maySubmit = !trouble;
    if (maySubmit) setTimeout(() => form.requestSubmit(event.submitter));
  });
  form.querySelector("[data-without-script]").remove();

  const own = unsent.find((other) => other === keyOfThisTab(sheet)) ?? unsent[0];
  if (own) {
    const words = kept(own);
    unsent.splice(unsent.indexOf(own), 1);
    [continues.value, revision.value] = [words.get("writer"), words.get("revision")];
    restore(words);
    forget(own);
    changed();
  }
}
