// A button with data-copy puts the text of the element with that id on the clipboard.

document.addEventListener("click", async ({ target: button }) => {
  const source = document.getElementById(button.dataset.copy);
  if (!source) return;
  getSelection().selectAllChildren(source);
  // A site on plain HTTP, as on a laptop in a room, has no navigator.clipboard.
  const writing = navigator.clipboard?.writeText(source.textContent).then(() => true, () => false);
  const isCopied = (await writing) || document.execCommand("copy");
  button.textContent = isCopied ? "Copied" : "Selected";
  setTimeout(() => (button.textContent = "Copy"), 2000);
});
