// Every exercise saves as it is filled in. The worksheet also has its columns.

import { autosave, restoreFields } from "./autosave.js";
import { enhanceWorksheet } from "./worksheet.js";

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
