// A press acts once, on what the person sees. On every page, it waits for what the server has not had yet.

/** @import { Component, ListeningHost } from "../types.js" */

const BUTTON = ":is(.stButton, .stFormSubmitButton, .stDownloadButton) button";
const STEERING_A_RUN = ".st-key-task_row:has(.st-key-stop)";
const USING_THE_AGENT = ".st-key-task_row, .st-key-saving";
const FILE_ON_ITS_WAY = '.st-key-studio_files .stFileChip:not(:has([data-testid="stFileChipIconError"]))';
const FILE_REFUSED = '.st-key-above_view [data-testid="stAlertContentError"], [data-testid="stFileChipIconError"]';
const MEANT_TO_REPEAT = /^(Next step|Next ›|‹ Back|Newer|Older)/;
const DOUBLE_TAP = { milliseconds: 350, pixels: 30 };

/** @param {Component<{ isShared: boolean }, ListeningHost>} component */
export default function ({ data, parentElement: host }) {
  host.listeners?.abort();
  host.listeners = new AbortController();
  const { signal } = host.listeners;
  const on = (type, handle) => document.addEventListener(type, handle, { capture: true, signal });
  let typedIn, sending, answering, held, isRepeat;

  // A local model makes way for the click that follows.
  if (!data.isShared)
    on("pointerdown", () => fetch(new URL("view/press", document.baseURI), { method: "POST" }).catch(() => {}));

  dropSecondClicks(signal);
  const refuseIfUnanswered = guardUnanswered(signal);
  on(
    "keydown",
    (event) =>
      event.key === "Enter" &&
      event.target.matches?.(".stForm input:not([role])") &&
      refuseIfUnanswered(event, event.target),
  );

  on("click", ({ target }) => target.closest?.('[role="option"]') && sendBeforeDrawing());

  on("input", ({ target }) => (typedIn = target.matches?.('textarea, [type="text"], [type="number"]') ? target : null));
  on("focusout", ({ target }) => {
    if (target !== typedIn) return;
    typedIn = null;
    sending = pause(0)
      .then(() => pause(20))
      .then(() => (sending = null));
    // A quick redraw never shows as busy, hence the first bound.
    answering = until(isBusy, 1000)
      .then(() => until(() => !isBusy(), 5000))
      .then(() => (answering = null));
  });

  on("click", async (event) => {
    const pressed = event.target.closest?.("a, button, summary, label");
    if (!pressed || isRepeat) return;
    const wrong = numberOutOfRange(pressed);
    const files = !wrong && needsFiles(pressed) && filesTaken();
    const waits = [
      // A tap leaves a field and presses in the same instant. The text would follow a change of page, and be lost.
      event.isTrusted && sending,
      // A download is made from the page as the server last drew it.
      pressed.closest(".stDownloadButton") && answering,
      files,
    ].filter(Boolean);
    if (!wrong && !waits.length) return;
    refuse(event);
    if (wrong) return pointOut(wrong);

    const [words, page] = [pressed.textContent, location.pathname];
    held = event;
    await Promise.all(waits);
    if (held !== event || page !== location.pathname || (files && document.querySelector(FILE_REFUSED))) return;
    isRepeat = true;
    (pressed.isConnected ? pressed : onlyButtonWith(words))?.click();
    isRepeat = false;
  });
  // After the above, so that a press which is held counts when it is let through.
  on("click", (event) => refuseIfUnanswered(event, oneOffButton(event)));
  return () => host.listeners.abort();
}

function refuse(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Toggles, pills and steppers are not among these. A list's buttons are in a shadow root. */
function oneOffButton(event) {
  const pressed = event.composedPath()[0].closest?.(`${BUTTON}, [data-request]:not([aria-pressed])`);
  return pressed && !MEANT_TO_REPEAT.test(pressed.textContent.trim()) ? pressed : null;
}

/** After a quick answer, the second half of a double click would land on whatever has taken the button's place. */
function dropSecondClicks(signal) {
  let first;
  const isSecondTap = (event) =>
    event.pointerType === "touch" && // Not every phone counts taps.
    event.timeStamp - first.timeStamp < DOUBLE_TAP.milliseconds &&
    Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < DOUBLE_TAP.pixels;
  window.addEventListener(
    "click",
    (event) => {
      if (!event.isTrusted) return;
      if (first && (event.detail > 1 || isSecondTap(event))) return refuse(event);
      first = oneOffButton(event) && event;
    },
    { capture: true, signal },
  );
}

/** Over a slow link nothing seems to happen, so people press again. That is refused until the answer has come. */
function guardUnanswered(signal) {
  let last;
  const on = (type, handle) => document.addEventListener(type, handle, { capture: true, signal });
  on("input", () => (last = null));
  on("loopglass-sent", () => {
    if (last) last.isSent = true;
  });
  on("loopglass-heard", async () => {
    const press = last;
    if (!press?.isSent || press.isHeard) return;
    press.isHeard = true;
    await pause(50);
    await until(() => !isBusy(), 30_000);
    if (last === press) last = null;
  });
  return (event, pressed) => {
    if (pressed && pressed === last?.pressed && last.isSent && (!last.isHeard || isBusy())) refuse(event);
    else last = pressed && { pressed };
  };
}

const later = window.setTimeout;

/** Streamlit sends a choice from a timer, which waits until the closed list is drawn. The server could work meanwhile. */
function sendBeforeDrawing() {
  const isSending = (action) => String(action).includes("sendUpdateWidgetsMessage");
  window.setTimeout = (action, ...rest) => {
    if (typeof action === "string" || !isSending(action)) return later(action, ...rest);
    queueMicrotask(() => action());
  };
  later(() => (window.setTimeout = later));
}

const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

async function until(isSo, atMost) {
  const end = performance.now() + atMost;
  while (!isSo() && performance.now() < end) await pause(15);
}

const isBusy = () => !document.querySelector('[data-test-script-state="notRunning"]');

const acts = (pressed) => pressed.matches(BUTTON) && !pressed.closest(STEERING_A_RUN);

const needsFiles = (pressed) =>
  acts(pressed) && pressed.closest(USING_THE_AGENT) && document.querySelector(FILE_ON_ITS_WAY);

const filesTaken = () => until(() => !document.querySelector(FILE_ON_ITS_WAY) && !isBusy(), Infinity);

function onlyButtonWith(words) {
  const buttons = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(BUTTON)]);
  const found = buttons.filter((one) => one.textContent === words && one.offsetParent);
  return found.length === 1 ? found[0] : null;
}

/** A field keeps such a number back, so a button would quietly use the one before it. */
function numberOutOfRange(pressed) {
  const isWayOut = /^(Stop|Cancel)/.test(pressed.textContent) || pressed.matches('.stButton [kind="tertiary"]');
  if (!acts(pressed) || isWayOut) return null;
  const around = pressed.closest('[role="dialog"], .stForm, .st-key-question') ?? document;
  return [...around.querySelectorAll("input:out-of-range, .limits input:invalid")].find((field) => field.offsetParent);
}

async function pointOut(field) {
  const opener =
    field.closest('[data-testid="stSidebar"]') && document.querySelector('[data-testid="stExpandSidebarButton"]');
  if (opener instanceof HTMLElement) {
    opener.click();
    await pause(350);
  }
  // Streamlit would suppress the browser's message, which names the range.
  document.addEventListener("invalid", (event) => event.stopPropagation(), { capture: true, once: true });
  field.reportValidity();
}
