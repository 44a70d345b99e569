// One event stream a tab. It is open only while something is being watched and the tab is
// visible, because a browser allows six connections to a host.

const RECONNECT_MS = 3000;
let stream = null;
let listening = "";

const watchers = () => [...document.querySelectorAll("[data-ticket]")];

function refresh({ data: ticket }) {
  const regions = watchers()
    .filter((watcher) => watcher.dataset.ticket === ticket)
    .map((watcher) => watcher.closest('[hx-trigger^="live"]'));
  for (const region of new Set(regions)) region?.dispatchEvent(new Event("live"));
}

function connect() {
  const tickets = document.hidden ? [] : [...new Set(watchers().map((watcher) => watcher.dataset.ticket))];
  const query = new URLSearchParams(tickets.map((ticket) => ["ticket", ticket])).toString();
  if (query === listening && stream?.readyState !== EventSource.CLOSED) return;
  stream?.close();
  listening = query;
  stream = query ? new EventSource(`/live/?${query}`) : null;
  stream?.addEventListener("message", refresh);
  // The browser retries a dropped stream by itself, but not one that a proxy answered with 502.
  stream?.addEventListener("error", () => setTimeout(connect, RECONNECT_MS));
}

document.addEventListener("htmx:afterSettle", connect);
document.addEventListener("visibilitychange", connect);
window.addEventListener("load", connect);
