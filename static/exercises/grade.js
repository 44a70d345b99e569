// Grading by keyboard: a pressDigit marks the current criterion and moves to the next.

const form = document.querySelector("[data-grading]");
const criteria = [...form.querySelectorAll(".criterion")];
const stock = [...form.querySelectorAll(".stock button")];
const { comment, flagged } = form.elements;
const LEVELS = criteria[0].querySelectorAll("input").length;
let current = 0;

function focusCriterion(index) {
  current = Math.min(Math.max(index, 0), criteria.length - 1);
  const criterion = criteria[current];
  (criterion.querySelector(":checked") ?? criterion.querySelector("input")).focus({ preventScroll: true });
}

function pressDigit(number) {
  if (number >= LEVELS) return stock[number - LEVELS]?.click();
  criteria[current].querySelectorAll("input")[number].checked = true;
  focusCriterion(current + 1);
}

const KEYS = {
  ArrowUp: () => focusCriterion(current - 1),
  ArrowDown: () => focusCriterion(current + 1),
  Enter: () => form.requestSubmit(),
  c: () => comment.focus(),
  f: () => flagged.click(),
  n: () => form.querySelector("[data-skip]").click(),
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (target === comment) {
    if (key === "Escape") focusCriterion(current);
    if (key === "Enter" && modified) form.requestSubmit();
    return;
  }
  const action = /^\d$/.test(key) ? () => pressDigit(Number(key)) : (KEYS[key] ?? KEYS[key.toLowerCase()]);
  if (!action || modified || (key === "Enter" && target.matches("a, button, summary"))) return;
  event.preventDefault();
  action();
});

criteria.forEach((criterion, index) => criterion.addEventListener("focusin", () => (current = index)));
for (const button of stock) {
  button.addEventListener("click", () => (comment.value = `${comment.value}\n${button.value}`.trim()));
}
focusCriterion(0);
