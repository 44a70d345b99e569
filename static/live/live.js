// One event stream a tab. It is open only while something is being watched and the tab is
// visible, because a browser allows six connections to a host.

const RECONNECT_MS = 3000;
const SILENCE_MS = 45_000; // Two of the server's heartbeats.

let stream = null;
let listening = "";
let silence;

// A frame marked data-shares-stream listens through the page that holds it.
const isSharing = Boolean(window.frameElement?.matches("[data-shares-stream]"));
const windows = () => [window, ...[...document.querySelectorAll("iframe[data-shares-stream]")].map((f) => f.contentWindow)];
const watchers = () => windows().flatMap(({ document }) => [...document.querySelectorAll("[data-ticket]")]);

function hear({ data }) {
  expectMore();
  const [ticket, state] = data.split("\n");
  const own = watchers().filter((watcher) => watcher.dataset.ticket === ticket);
  if (state) return own[0]?.dispatchEvent(new CustomEvent("state", { detail: JSON.parse(state), bubbles: true }));
  const regions = own.map((watcher) => watcher.closest('[hx-trigger^="live"]'));
  for (const region of new Set(regions)) region?.dispatchEvent(new Event("live"));
}

// A connection that the network dropped can look open for ever.
function expectMore() {
  clearTimeout(silence);
  silence = setTimeout(reconnect, SILENCE_MS);
}

function reconnect() {
  if (stream) document.body.classList.add("disconnected");
  stream?.close();
  connect();
}

function connect() {
  if (isSharing) return parent.document.dispatchEvent(new Event("watchers"));
  const tickets = document.hidden ? [] : [...new Set(watchers().map((watcher) => watcher.dataset.ticket))];
  const query = new URLSearchParams(tickets.map((ticket) => ["ticket", ticket])).toString();
  if (query === listening && stream?.readyState !== EventSource.CLOSED) return;
  stream?.close();
  listening = query;
  stream = query ? new EventSource(`/live/?${query}`) : null;
  if (!stream) return;
  expectMore();
  stream.addEventListener("message", hear);
  stream.addEventListener("open", () => {
    if (!document.body.classList.contains("disconnected")) return;
    document.body.classList.remove("disconnected");
    for (const each of windows()) each.dispatchEvent(new Event("reconnected"));
  });
  stream.addEventListener("error", () => {
    document.body.classList.add("disconnected");
    // The browser retries a dropped stream by itself, but not one that a proxy answered with 502.
    setTimeout(connect, RECONNECT_MS);
  });
}

document.addEventListener("htmx:afterSettle", connect);
document.addEventListener("edition", connect);
document.addEventListener("watchers", connect);
document.addEventListener("visibilitychange", connect);
window.addEventListener("load", connect);
window.addEventListener("online", reconnect);
