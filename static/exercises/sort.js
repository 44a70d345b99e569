// A visitor's marks go into the address as they are made, and so come back after signing in.

const form = document.querySelector(".sortable").closest("form");

form.addEventListener("change", () => {
  const marks = new URLSearchParams(new FormData(form));
  marks.delete("csrfmiddlewaretoken");
  if (form.method === "get") marks.set("unchecked", "");
  const here = `${location.pathname}?${marks}`;
  history.replaceState(null, "", here);
  for (const link of document.querySelectorAll("header.site a[href^='/accounts/']")) {
    link.search = new URLSearchParams({ next: here });
  }
});
