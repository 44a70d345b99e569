// A calculator for how many tokens a run reads as its wall grows, and what they cost.

const MOST_BARS = 60;
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const money = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });

function calculate(form) {
  const numbers = [...new FormData(form)].map(([name, value]) => [name, Number(value)]);
  const { calls, first, added, price, cached } = Object.fromEntries(numbers);
  const show = (name, text) => (form.querySelector(`[data-shows="${name}"]`).textContent = text);
  if (!form.checkValidity()) return ["last", "read", "cost"].forEach((name) => show(name, "—"));

  const wall = (call) => first + call * added;
  const last = wall(calls - 1);
  const read = (calls * (first + last)) / 2;
  // Every token is new once, and those are the ones on the last wall.
  const billed = last + (read - last) * cached;
  show("last", whole.format(last));
  show("read", whole.format(read));
  show("cost", money.format((billed * price) / 1e6));

  const bars = Math.min(calls, MOST_BARS);
  const [pitch, scale] = [400 / bars, 90 / Math.max(last, 1)];
  const bar = (n, from, to) => `M${n * pitch} ${90 - from * scale}h${pitch * 0.85}V${90 - to * scale}h${-pitch * 0.85}z`;
  const paths = { again: "", new: "" };
  for (let n = 0; n < bars; n++) {
    const call = Math.round((n * (calls - 1)) / Math.max(bars - 1, 1));
    const before = call && wall(call - 1);
    paths.again += bar(n, 0, before);
    paths.new += bar(n, before, wall(call));
  }
  for (const [name, path] of Object.entries(paths)) form.querySelector(`path.${name}`).setAttribute("d", path);
}

const calculateAll = () => document.querySelectorAll("form.calculator").forEach(calculate);

document.addEventListener("input", ({ target }) => target.form?.matches(".calculator") && calculate(target.form));
document.addEventListener("submit", (event) => event.target.matches(".calculator") && event.preventDefault());
document.addEventListener("edition", calculateAll);
calculateAll();
