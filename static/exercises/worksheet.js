// The worksheet: (d) offers the items of (b), and (g) follows them both until it is edited.

import { Columns, shortened } from "./items.js";

// Returns a function that puts saved columns back.
export function enhanceWorksheet(form) {
  const columns = new Columns(form);
  const { heaviest, remainder, suggested_remainder: suggested } = form.elements;
  let chosen; // The heaviest item's input, so that the choice survives edits and moves.

  function restore(fields) {
    const wasHeaviest = fields.get("heaviest") && fields.getAll("intrinsic")[fields.get("heaviest")];
    for (const name of ["intrinsic", "extraneous"]) columns.fill(name, fields.getAll(name));
    suggested.value = fields.get("suggested_remainder");
    chosen = columns.inputs("intrinsic").find((input) => wasHeaviest && input.value === wasHeaviest);
    offerItems();
  }

  function offerItems() {
    const options = columns
      .inputs("intrinsic")
      .map((input, index) => new Option(shortened(input.value), index, false, input === chosen))
      .filter((option) => option.text);
    heaviest.replaceChildren(new Option("Choose one", ""), ...options);
  }

  function followItems() {
    const rest = columns.inputs("intrinsic").filter((input) => input !== chosen);
    const follows = remainder.value.trim() === suggested.value.trim();
    suggested.value = rest.map((input) => input.value.trim()).filter(Boolean).join("\n");
    if (follows) remainder.value = suggested.value;
  }

  form.addEventListener("input", ({ target }) => {
    if (target === heaviest) chosen = columns.inputs("intrinsic")[heaviest.value];
    else offerItems();
    if (target !== remainder) followItems();
  });
  form.querySelector("[data-keys]").hidden = false;
  restore(new FormData(form));
  return restore;
}
