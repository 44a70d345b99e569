// Grading by keyboard: a digit marks the criterion in hand and moves to the next.

const form = document.querySelector("[data-grading]");
const criteria = [...form.querySelectorAll(".criterion")];
const stock = [...form.querySelectorAll(".stock button")];
const { comment, flagged } = form.elements;
const LEVELS = criteria[0].querySelectorAll("input").length;
let inHand = 0;

function take(index) {
  inHand = Math.min(Math.max(index, 0), criteria.length - 1);
  const criterion = criteria[inHand];
  (criterion.querySelector(":checked") ?? criterion.querySelector("input")).focus({ preventScroll: true });
}

function digit(number) {
  if (number >= LEVELS) return stock[number - LEVELS]?.click();
  criteria[inHand].querySelectorAll("input")[number].checked = true;
  take(inHand + 1);
}

const KEYS = {
  ArrowUp: () => take(inHand - 1),
  ArrowDown: () => take(inHand + 1),
  Enter: () => form.requestSubmit(),
  c: () => comment.focus(),
  f: () => flagged.click(),
  n: () => form.querySelector("[data-skip]").click(),
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (target === comment) {
    if (key === "Escape") take(inHand);
    if (key === "Enter" && modified) form.requestSubmit();
    return;
  }
  const action = /^\d$/.test(key) ? () => digit(Number(key)) : (KEYS[key] ?? KEYS[key.toLowerCase()]);
  if (!action || modified || (key === "Enter" && target.matches("a, button, summary"))) return;
  event.preventDefault();
  action();
});

criteria.forEach((criterion, index) => criterion.addEventListener("focusin", () => (inHand = index)));
for (const button of stock) {
  button.addEventListener("click", () => (comment.value = `${comment.value}\n${button.value}`.trim()));
}
take(0);
