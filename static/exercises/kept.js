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

const storedKeys = () => quietly(() => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) ?? [];

export const hasUnsavedDrafts = () => storedKeys().length > 0;
export const forgetDrafts = () => storedKeys().forEach((key) => localStorage.removeItem(key));
