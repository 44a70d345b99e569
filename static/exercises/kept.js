// Words the server has not yet acknowledged, kept in this browser. Storage may be off or full, and
// then saving to the server must still go on.

const PREFIX = "leanwall.draft.";

function quietly(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

export const keep = (key, fields) => quietly(() => localStorage.setItem(PREFIX + key, fields.toString()));
export const forget = (key) => quietly(() => localStorage.removeItem(PREFIX + key));

export function kept(key) {
  const stored = quietly(() => localStorage.getItem(PREFIX + key));
  return stored ? new URLSearchParams(stored) : null;
}

export function forgetDrafts() {
  quietly(() => Object.keys(localStorage).forEach((key) => key.startsWith(PREFIX) && localStorage.removeItem(key)));
}
