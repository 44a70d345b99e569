// The line under a ballot. The server says which vote it counted, and this says so whenever the
// picks on the phone are different.

function describe(panel) {
  const [form, status] = [panel?.querySelector(".ballot"), panel?.querySelector("[data-counted]")];
  if (!form || !status) return;
  const picks = [...form.querySelectorAll(":checked")].map(({ dataset }) => dataset.answer).join(" ");
  const { counted, vote } = status.dataset;
  const isCounted = picks === counted;
  const hasFailed = !isCounted && form.outcome === "failed";
  status.whenCounted ??= status.textContent;
  status.className = hasFailed ? "notice bad" : "hint";
  form.classList.toggle("failed", hasFailed);
  if (isCounted) status.textContent = status.whenCounted;
  else if (form.outcome === "sending") status.textContent = "Sending…";
  else if (hasFailed) status.textContent = vote ? `Not counted; your vote is still ${vote}.` : "Not counted; you have no vote yet.";
  else status.textContent = "Not sent yet. Press Vote when you are ready.";
}

function record(form, outcome) {
  if (!form?.matches(".ballot")) return;
  form.outcome = outcome;
  describe(form.closest(".panel"));
}

document.addEventListener("change", ({ target }) => target.form?.outcome !== "sending" && record(target.form, ""));
document.addEventListener("htmx:beforeRequest", ({ target }) => record(target, "sending"));
document.addEventListener("htmx:afterRequest", ({ target, detail }) => record(target, detail.successful ? "" : "failed"));
document.addEventListener("htmx:afterSettle", ({ target }) => describe(target.closest(".panel")));
