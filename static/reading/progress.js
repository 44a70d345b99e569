// Shows where the reader is, and records a section once its end has stayed in view.

import { post } from "../post.js";

const DWELL_MS = 700;
const url = document.querySelector("[data-progress]")?.dataset.progress;

const sectionsInView = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      const link = document.querySelector(`.contents a[href="#${CSS.escape(target.id)}"]`);
      if (link) link.ariaCurrent = isIntersecting ? "true" : null;
    }
  },
  { rootMargin: "-30% 0px -70%" },
);

const timers = new Map();
const sectionEnds = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    clearTimeout(timers.get(target));
    if (isIntersecting) timers.set(target, setTimeout(record, DWELL_MS, target));
  }
});

function record(end) {
  post(url, { section: end.dataset.endOf }).then(
    () => sectionEnds.unobserve(end),
    () => {}, // Offline. It is tried again when the reader next passes.
  );
}

function observe() {
  document.querySelectorAll("article > section").forEach((section) => sectionsInView.observe(section));
  if (url) document.querySelectorAll("[data-end-of]").forEach((end) => sectionEnds.observe(end));
}
document.addEventListener("edition", observe);
observe();
