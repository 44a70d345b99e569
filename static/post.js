// The token is read from its cookie each time, because signing in again replaces it.
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";

export function post(url, fields, options = {}) {
  const body = new URLSearchParams(fields);
  body.set("csrfmiddlewaretoken", csrfToken());
  return fetch(url, { method: "POST", body, ...options });
}
