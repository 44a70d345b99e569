// Showing one step of a deck. The whole deck is on the page, so it goes on without the network.

export const root = document.querySelector("main[data-step]");
export const step = () => Number(root.dataset.step);
export const lastStep = () => Number(document.getElementById("edition").dataset.last);
export const slide = () => root.querySelector(".slide:not([hidden])");

export function show(wanted) {
  const [now, before] = [Math.min(Math.max(wanted, 1), lastStep()), slide()];
  root.dataset.step = now;
  for (const each of root.querySelectorAll(".slide")) {
    each.hidden = now < Number(each.dataset.first) || now > Number(each.dataset.last);
  }
  unfold(slide(), now - Number(slide().dataset.first));
  root.querySelector("[data-count]").textContent = `${now} / ${lastStep()}`;
  root.querySelector(".controls progress")?.setAttribute("value", now);
  root.querySelector(".controls progress")?.setAttribute("max", lastStep());
  if (before !== slide()) root.dispatchEvent(new CustomEvent("slide", { detail: { before } }));
  root.dispatchEvent(new Event("step"));
}

// After an edit. With no room to lead it, a deck stays on the slide it was on, wherever that has gone.
document.addEventListener("edition", ({ detail: { before } }) => {
  const was = before.querySelector(".slide:not([hidden])");
  const alike = (deck) => [...deck.querySelectorAll(".slide")].filter((each) => each.dataset.heading === was.dataset.heading && each.className === was.className);
  const same = root.dataset.address ? null : alike(root)[alike(before).indexOf(was)];
  show(same ? Math.min(Number(same.dataset.first) + step() - was.dataset.first, same.dataset.last) : step());
  root.dispatchEvent(new CustomEvent("slide", { detail: { before: null } }));
});

function unfold(shown, latest) {
  const turns = [...shown.querySelectorAll(".turn[data-spoken]")];
  if (!turns.length) return;
  turns.forEach((turn, index) => turn.classList.toggle("later", index > latest));
  // A preview must not scroll the console that frames it.
  if (window === window.top) turns[latest].scrollIntoView({ block: "nearest" });
  for (const brick of shown.querySelectorAll("[data-block]")) {
    brick.classList.toggle("later", Number(brick.dataset.block) > Number(turns[latest].dataset.spoken));
  }
}
