// When the lesson's file is saved, the open page swaps in the new text and keeps its scroll position.

const watcher = document.querySelector("[data-edition]");
const regionOf = (page) => page.getElementById("edition") ?? page.querySelector("main");
let latestRequest = 0;

watcher.addEventListener("state", async ({ detail: { edition } }) => {
  if (!edition || edition === watcher.dataset.edition) return;
  const request = ++latestRequest;
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok || response.redirected) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (request !== latestRequest) return;

  const [before, fresh, { scrollY }] = [regionOf(document), regionOf(page), window];
  before.replaceWith(fresh);
  window.htmx.process(fresh);
  watcher.dataset.edition = edition;
  document.title = page.title;
  document.dispatchEvent(new CustomEvent("edition", { detail: { before } }));
  window.scrollTo(0, scrollY);
});
