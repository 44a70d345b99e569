// A new call redraws the diagnosis, and must not close a fold that someone is reading.

document.addEventListener("htmx:oobBeforeSwap", ({ detail: { target, fragment } }) => {
  for (const { id } of target.querySelectorAll("details[id][open]")) {
    fragment.querySelector(`#${id}`)?.setAttribute("open", "");
  }
});
