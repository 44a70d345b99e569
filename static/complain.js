// The one notice for something that failed without leaving the page. An empty text clears it.

export function complain(text) {
  const notice = document.getElementById("offline");
  notice.textContent = text;
  notice.hidden = !text;
}
