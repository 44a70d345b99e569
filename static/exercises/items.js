// The two columns of a worksheet: add, reorder, move across and remove, by tap or by key.

const ACTIONS = [
  { name: "up", symbol: "↑", label: "Move up", key: "ArrowUp" },
  { name: "down", symbol: "↓", label: "Move down", key: "ArrowDown" },
  { name: "across", symbol: "⇄", label: "Move to the other column", key: "Enter" },
  { name: "remove", symbol: "×", label: "Remove" },
];

function button(text, label, onClick) {
  const made = Object.assign(document.createElement("button"), { type: "button", textContent: text });
  if (label) made.title = made.ariaLabel = label;
  made.addEventListener("click", onClick);
  return made;
}

export const shortened = (text) => (text.length > 80 ? `${text.slice(0, 79)}…` : text);

// An item is as tall as its text.
function fit(input) {
  input.style.height = "auto";
  input.style.height = `${input.scrollHeight + input.offsetHeight - input.clientHeight}px`;
}

export class Columns {
  constructor(form) {
    this.form = form;
    this.lists = {};
    for (const column of form.querySelectorAll("[data-items]")) {
      const name = column.dataset.items;
      this.lists[name] = column.querySelector("ol");
      column.append(button(`Add an ${name} item`, "", () => this.add(name)));
    }
    this.removed = [];
    this.undoButton = Object.assign(button("", "", () => this.undo()), { hidden: true, className: "link undo" });
    form.querySelector(".loads").after(this.undoButton);
    window.addEventListener("resize", () => this.label());
  }

  inputs(name) {
    return [...this.lists[name].querySelectorAll("textarea")];
  }

  fill(name, values) {
    const filled = values.filter((value) => value.trim());
    this.lists[name].replaceChildren(...(filled.length ? filled : [""]).map((value) => this.row(value)));
    this.label();
  }

  add(name, after = null) {
    const row = this.row("");
    this.lists[name].insertBefore(row, after?.nextSibling ?? null);
    this.changed(row.firstChild);
  }

  row(value) {
    const row = document.createElement("li");
    const input = Object.assign(document.createElement("textarea"), { value, rows: 1 });
    input.addEventListener("input", () => fit(input));
    input.addEventListener("keydown", (event) => this.press(event, row));
    const buttons = ACTIONS.map(({ name, symbol, label }) =>
      button(symbol, label, ({ currentTarget }) => this.act(name, row, currentTarget)),
    );
    row.append(input, ...buttons);
    return row;
  }

  press(event, row) {
    const action = event.altKey && ACTIONS.find(({ key }) => key === event.key);
    if (event.isComposing || (!action && event.key !== "Enter")) return;
    event.preventDefault();
    if (action) this.act(action.name, row, event.target);
    else this.add(event.target.name, row);
  }

  act(action, row, focused) {
    const list = row.parentElement;
    if (action === "up") row.previousSibling?.before(row);
    if (action === "down") row.nextSibling?.after(row);
    if (action === "across") {
      const other = Object.values(this.lists).find((candidate) => candidate !== list);
      if (other.lastChild?.firstChild.value === "") other.lastChild.remove();
      other.append(row);
    }
    if (action === "remove") {
      focused = (row.nextSibling ?? row.previousSibling)?.firstChild ?? list.nextElementSibling;
      if (row.firstChild.value) this.removed.push({ row, list, place: [...list.children].indexOf(row) });
      row.remove();
    }
    this.changed(focused);
  }

  undo() {
    const { row, list, place } = this.removed.pop();
    list.insertBefore(row, list.children[place] ?? null);
    this.changed(row.firstChild);
  }

  label() {
    for (const name of Object.keys(this.lists)) {
      this.inputs(name).forEach((input, index) => {
        input.name = name;
        input.ariaLabel = `${name[0].toUpperCase()}${name.slice(1)} item ${index + 1}`;
        fit(input);
      });
    }
    const last = this.removed.at(-1)?.row.firstChild.value;
    this.undoButton.hidden = !last;
    this.undoButton.textContent = last ? `Undo: put back “${shortened(last)}”` : "";
  }

  changed(focused) {
    this.label();
    focused.focus();
    this.form.dispatchEvent(new Event("input"));
  }
}
