// Every exercise saves as it is filled in. The worksheet also has its columns.

import { autosave } from "./autosave.js";
import { enhanceWorksheet } from "./worksheet.js";

function restoreFields(form, fields) {
  for (const field of form.querySelectorAll("textarea, select")) field.value = fields.get(field.name) ?? "";
  for (const box of form.querySelectorAll("[type=radio], [type=checkbox]")) {
    box.checked = fields.getAll(box.name).includes(box.value);
  }
}

function enhance(form) {
  const restoreColumns = form.matches(".worksheet") ? enhanceWorksheet(form) : () => {};
  autosave(form, (fields) => {
    restoreFields(form, fields);
    restoreColumns(fields);
  });
}

const enhanceAll = () => document.querySelectorAll("form[data-draft]").forEach(enhance);
document.addEventListener("edition", enhanceAll);
enhanceAll();
