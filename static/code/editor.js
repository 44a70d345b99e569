// Makes every textarea[data-code] a small Python editor, with indenting and line numbers.

const INDENT = "    ";
const HINT = "Tab indents and Shift+Tab outdents. To leave the editor, press Escape and then Tab.";
const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];
let hints = 0;
let leaving = null; // The field in which Escape was the last key pressed.

const isEditor = (element) => element.matches?.("textarea[data-code]");
const startOfLine = (text, at) => text.slice(0, at).lastIndexOf("\n") + 1;

// execCommand is deprecated, but it is the only edit that joins the browser's undo history.
function replace(field, start, end, text) {
  if (field.value.slice(start, end) === text) return;
  field.setSelectionRange(start, end);
  if (document.execCommand(text ? "insertText" : "delete", false, text)) return;
  field.setRangeText(text, start, end, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function changeSelectedLines(field, change) {
  const { value, selectionStart: from, selectionEnd: to } = field;
  const start = startOfLine(value, from);
  const last = to > from && value[to - 1] === "\n" ? to - 1 : to;
  const end = `${value}\n`.indexOf("\n", last);
  const lines = value.slice(start, end).split("\n");
  const changed = lines.map(change).join("\n");
  replace(field, start, end, changed);
  const moved = (at, by) => Math.max(start, at + by);
  field.setSelectionRange(
    from === start ? start : moved(from, change(lines[0]).length - lines[0].length),
    moved(to, changed.length - (end - start)),
  );
}

function indent(field) {
  const { value, selectionStart: from, selectionEnd: to } = field;
  if (from !== to) return changeSelectedLines(field, (line) => line && INDENT + line);
  replace(field, from, to, INDENT.slice((from - startOfLine(value, from)) % INDENT.length));
}

const outdent = (field) => changeSelectedLines(field, (line) => line.replace(/^( {1,4}|\t)/, ""));

function breakLine(field) {
  const { value, selectionStart: from, selectionEnd: to } = field;
  const before = value.slice(startOfLine(value, from), from);
  const opensBlock = /^[^#]*[:([{]\s*(#.*)?$/.test(before);
  replace(field, from, to, `\n${before.match(/^[ \t]*/)[0]}${opensBlock ? INDENT : ""}`);
}

function editFor(event) {
  if (event.ctrlKey || event.altKey || event.metaKey || event.isComposing || event.target.readOnly) return null;
  if (event.key === "Tab" && leaving !== event.target) return event.shiftKey ? outdent : indent;
  return event.key === "Enter" ? breakLine : null;
}

function numberLines(field) {
  const gutter = field.parentElement?.querySelector(":scope > .line-numbers");
  if (!gutter) return;
  gutter.dataset.numbers = field.value.split("\n").map((_, index) => index + 1).join("\n");
  gutter.scrollTop = field.scrollTop;
}

// A script that sets a field's value fires no event, but the field then changes its size.
const resizes = new ResizeObserver((entries) => entries.forEach(({ target }) => numberLines(target)));
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function enhance(field) {
  const hadFocus = document.activeElement === field;
  const editor = element("div", { className: "code-editor" });
  const hint = element("p", { className: "hint", id: `code-hint-${++hints}`, textContent: HINT });
  field.replaceWith(editor);
  editor.append(element("div", { className: "line-numbers", ariaHidden: "true" }), field, hint);
  field.setAttribute("aria-describedby", `${field.getAttribute("aria-describedby") ?? ""} ${hint.id}`.trim());
  field.setAttribute("autocorrect", "off");
  if (hadFocus) field.focus();
  numberLines(field);
  resizes.observe(field);
}

const enhanceAll = () => document.querySelectorAll(":not(.code-editor) > textarea[data-code]").forEach(enhance);

document.addEventListener("keydown", (event) => {
  if (!isEditor(event.target) || MODIFIERS.includes(event.key)) return;
  const edit = editFor(event);
  leaving = event.key === "Escape" ? event.target : null;
  if (!edit) return;
  event.preventDefault();
  edit(event.target);
});
document.addEventListener("focusout", () => (leaving = null));
for (const type of ["input", "scroll", "focusin"]) {
  document.addEventListener(type, ({ target }) => isEditor(target) && numberLines(target), true);
}
new MutationObserver(enhanceAll).observe(document.body, { childList: true, subtree: true });
enhanceAll();
