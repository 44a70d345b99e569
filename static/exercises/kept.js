// Words the server has not yet acknowledged, kept in this browser. Storage may be off or full, and
// then saving to the server must still go on. Each page has its own key, so tabs never overwrite
// each other.

const PREFIX = "leanwall.draft.";

function ignoringErrors(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

export const keep = (key, fields) => ignoringErrors(() => localStorage.setItem(PREFIX + key, fields.toString()));
export const forget = (key) => ignoringErrors(() => localStorage.removeItem(PREFIX + key));

export function kept(key) {
  const stored = ignoringErrors(() => localStorage.getItem(PREFIX + key));
  return stored ? new URLSearchParams(stored) : null;
}

export function keysFor(sheet) {
  const stored = ignoringErrors(() => Object.keys(localStorage)) ?? [];
  return stored.filter((key) => key.startsWith(PREFIX + sheet)).map((key) => key.slice(PREFIX.length));
}

export const hasUnsavedDrafts = () => keysFor("").length > 0;
export const forgetDrafts = () => keysFor("").forEach(forget);

// A tab remembers its key across a reload, so that it gets its own words back and not another tab's.
export const rememberForThisTab = (sheet, key) => ignoringErrors(() => sessionStorage.setItem(PREFIX + sheet, key));
export const keyOfThisTab = (sheet) => ignoringErrors(() => sessionStorage.getItem(PREFIX + sheet));
