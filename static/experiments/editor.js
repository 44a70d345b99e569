// The task editor: it saves as it is filled in, and lists a pasted document's lines to be marked.

import { autosave, restoreFields } from "../exercises/autosave.js";

const MOST_LINES = 500;
const form = document.getElementById("editor");
const list = form.querySelector("[data-lines]");
const { document: pasted, tool } = form.elements;

function markable(line, checked) {
  const box = document.createElement("input");
  Object.assign(box, { type: "checkbox", name: "marked", value: line, checked });
  const label = document.createElement("label");
  label.append(box, line);
  return label;
}

// A mark belongs to a line's text. A marked line that is being reworded keeps its mark.
function listLines(marked) {
  const before = [...list.querySelectorAll("input")].map((box) => box.value);
  const lines = [...new Set(pasted.value.split("\n").map((line) => line.trim()))].filter(Boolean).slice(0, MOST_LINES);
  const reworded = lines.length === before.length ? lines.filter((line, place) => line !== before[place]) : [];
  if (reworded.length === 1 && marked.has(before[lines.indexOf(reworded[0])])) marked.add(reworded[0]);
  list.replaceChildren(...lines.map((line) => markable(line, marked.has(line))));
}

pasted.addEventListener("input", () => listLines(new Set(new FormData(form).getAll("marked"))));

// The tool is tried after every save, so its button need not reload the page.
form.querySelector("[name=back_to]").addEventListener("click", (event) => {
  event.preventDefault();
  document.getElementById("tool-trial").textContent = "Trying it…";
  tool.dispatchEvent(new Event("input", { bubbles: true }));
});

autosave(form, (fields) => {
  restoreFields(form, fields);
  list.replaceChildren();
  listLines(new Set(fields.getAll("marked")));
  if (pasted.value) pasted.closest("details").open = true;
});
