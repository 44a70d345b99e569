// Moving through a talk. The whole deck is on the page, so it goes on without the network.

const talk = document.querySelector(".talk");
const slides = [...talk.querySelectorAll(".slide")];
const last = Number(talk.dataset.last);
const scriptButton = talk.querySelector("[data-toggle-script]");
const fullScreenButton = talk.querySelector("[data-full-screen]");
const SWIPE_PX = 50;
let step;

function go(wanted) {
  step = Math.min(Math.max(wanted, 1), last);
  for (const slide of slides) {
    slide.hidden = step < Number(slide.dataset.first) || step > Number(slide.dataset.last);
    if (!slide.hidden) unfold(slide, step - Number(slide.dataset.first));
  }
  talk.dataset.step = talk.querySelector("[data-count]").textContent = step;
  talk.querySelector(".controls progress").value = step;
  for (const link of talk.querySelectorAll("[data-move]")) link.search = `step=${step + Number(link.dataset.move)}`;
  history.replaceState(null, "", `?step=${step}`);
}

function unfold(slide, latest) {
  const turns = [...slide.querySelectorAll(".turn[data-spoken]")];
  if (!turns.length) return;
  turns.forEach((turn, index) => turn.classList.toggle("later", index > latest));
  turns[latest].scrollIntoView({ block: "nearest" });
  for (const brick of slide.querySelectorAll("[data-block]")) {
    brick.classList.toggle("later", Number(brick.dataset.block) > Number(turns[latest].dataset.spoken));
  }
}

const forward = () => go(step + 1);
const back = () => go(step - 1);
const toggleScript = () => (scriptButton.ariaPressed = talk.classList.toggle("with-script"));
const toggleFullScreen = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.();

// Clickers send Page Up and Page Down, or the up and down arrows.
const KEYS = {
  ArrowRight: forward,
  ArrowDown: forward,
  PageDown: forward,
  " ": ({ shiftKey }) => (shiftKey ? back() : forward()),
  ArrowLeft: back,
  ArrowUp: back,
  PageUp: back,
  Home: () => go(1),
  End: () => go(last),
  s: toggleScript,
  f: toggleFullScreen,
};

document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  const pressesButton = event.key === " " && event.target.matches("button");
  if (!action || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action(event);
});

let touched;
talk.addEventListener("touchstart", ({ touches }) => (touched = touches.length === 1 ? touches[0] : null), { passive: true });
talk.addEventListener("touchend", ({ changedTouches: [lifted] }) => {
  if (!touched) return;
  const [across, down] = [lifted.clientX - touched.clientX, lifted.clientY - touched.clientY];
  if (Math.abs(across) > Math.max(SWIPE_PX, Math.abs(down))) (across < 0 ? forward : back)();
});

talk.querySelector(".controls").addEventListener("click", (event) => {
  // After a click with the mouse, space should move on rather than press the button again.
  if (event.detail) event.target.blur();
  if (event.target === scriptButton) toggleScript();
  if (event.target === fullScreenButton) toggleFullScreen();
  if (event.target.dataset.move) {
    event.preventDefault();
    go(step + Number(event.target.dataset.move));
  }
});

scriptButton.hidden = fullScreenButton.hidden = false;
go(Number(talk.dataset.step));
