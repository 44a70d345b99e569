// Show the error of a background request in the page's one error notice. An empty text hides the notice.

export function showError(text) {
  const notice = document.getElementById("offline");
  notice.textContent = text;
  notice.hidden = !text;
}
