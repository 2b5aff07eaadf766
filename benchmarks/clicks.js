// Finds what clicks.py presses, and times the answer.

window.press = {};

window.locate = (selector, words) => {
  const roots = [document, ...[...document.querySelectorAll(".st-key-run_view *")].flatMap((host) => host.shadowRoot ?? [])];
  const target = roots
    .flatMap((root) => [...root.querySelectorAll(selector)])
    .find((one) => one.checkVisibility() && one.textContent.includes(words));
  if (!target) return null;
  if (target.closest('[data-testid="stSidebar"]')) target.scrollIntoView({ block: "center" }); // Clear of the footer.
  const box = target.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
};

window.outcome = () => {
  const isQuiet = press.heard && performance.now() - press.changedAt > 300;
  return (press.inPage || isQuiet) && document.querySelector('[data-test-script-state="notRunning"]') && press.first && press;
};

// A timer set inside an animation frame fires once that frame has been drawn.
const afterFrame = (note) => requestAnimationFrame(() => setTimeout(note));

const drawn = (isShown, timed = press) => () => {
  timed.full = performance.now() - timed.at;
  if (isShown) timed.first ??= timed.full;
};

const changed = (isShown) => {
  press.changedAt = performance.now();
  if (!press.at || press.inPage) return;
  if (isShown) return afterFrame(drawn(true));
  press.waiting ??= setTimeout(() => {
    press.waiting = null;
    afterFrame(drawn(false));
  });
};

addEventListener("pointerup", (event) => {
  press.at ??= event.timeStamp;
  if (press.inPage) afterFrame(drawn(true));
}, true);

// An earlier click's toast, and what it said to screen readers, are cleared away on timers, seconds later.
const isToast = (node) => node.matches?.('[data-testid="stToast"], [data-testid="stToastContainer"]');
const isOnTimer = ({ target, removedNodes }) => target.closest?.("[data-live-announcer]") || [...removedNodes].some(isToast);
new MutationObserver((changes) => changes.every(isOnTimer) || changed(true))
  .observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ["aria-pressed", "value"] });

WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", () => {
      press.heard = true;
      changed(false);
    });
  }
};
