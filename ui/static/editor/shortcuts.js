// What the Studio's native widgets cannot do alone: notice Enter, typing, dropped files, Back and leaving, and open or scroll the form.

/** @import { Component, ListeningHost } from "../types.js" */

const TASK = ".st-key-task_row textarea";
const UPLOADER = ".st-key-studio_files";

/** @type {(selector: string) => HTMLElement | null} */
const find = (selector) => document.querySelector(selector);
/** @param {Event} event */
const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/** @param {Component<{ openForm: number | null }, ListeningHost<{ warmed: boolean, openedForm: number }>>} component */
export default function ({ data, parentElement: host, setTriggerValue }) {
  host.listeners?.abort();
  host.listeners = new AbortController();
  const { signal } = host.listeners;

  document.addEventListener(
    "keydown",
    (event) => {
      // In a Chinese or Japanese input method, Enter confirms a word. Safari marks that only with key code 229.
      const composing = event.isComposing || event.keyCode === 229;
      if (event.key !== "Enter" || event.shiftKey || composing || !targetOf(event).matches?.(TASK)) return;
      event.preventDefault();
      targetOf(event).blur(); // Streamlit takes the text when the field loses focus.
      setTimeout(() => find(".st-key-run button")?.click(), 50);
    },
    { capture: true, signal },
  );

  document.addEventListener(
    "input",
    (event) => {
      if (host.warmed || !targetOf(event).matches?.(TASK)) return;
      host.warmed = true;
      setTriggerValue("typing", true);
    },
    { signal },
  );
  // Back in the field, the person may have changed the agent, and with it what the model should read ahead.
  document.addEventListener("focusin", () => (host.warmed = false), { signal });

  takeFilesAnywhere(signal);
  warnBeforeLosingChanges(signal);
  revealFolds(signal);

  window.addEventListener(
    "popstate",
    (event) => {
      if (!event.isTrusted) return; // Streamlit sends one of its own on each change of page.
      const address = Object.fromEntries(new URLSearchParams(location.search));
      if (location.pathname === "/") setTimeout(() => setTriggerValue("address", address));
    },
    { signal },
  );

  if (data.openForm && data.openForm !== host.openedForm) {
    host.openedForm = data.openForm;
    find('[data-testid="stExpandSidebarButton"]')?.click();
    setTimeout(() => find('[class*="st-key-form_instructions"] textarea')?.focus(), 350);
  }
  return () => host.listeners.abort();
}

/** Files dropped on any part of the page go to the form's own uploader. */
function takeFilesAnywhere(signal) {
  const onFiles = (type, handle) =>
    document.addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && handle(event), {
      capture: true,
      signal,
    });
  const invite = (on) => document.body.classList.toggle("dropping", on);
  onFiles("dragover", (event) => {
    event.preventDefault();
    event.stopPropagation();
    invite(true);
  });
  onFiles("dragleave", (event) => event.relatedTarget || invite(false));
  onFiles("drop", (event) => {
    invite(false);
    if (event.target.closest?.(UPLOADER)) return;
    event.preventDefault();
    /** @type {HTMLInputElement | null} */
    const input = document.querySelector(`${UPLOADER} input[type="file"]`);
    if (!input) return;
    find('[data-testid="stExpandSidebarButton"]')?.click();
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

/** The server has not heard of text in a field that has not been left yet. */
function warnBeforeLosingChanges(signal) {
  let isTyping = false;
  document.addEventListener(
    "input",
    (event) => {
      const target = targetOf(event);
      isTyping =
        Boolean(target.closest?.('[class*="st-key-form_"]')) && target.role !== "combobox" && !target.matches(TASK);
    },
    { signal },
  );
  document.addEventListener("focusout", () => (isTyping = false), { signal });
  window.addEventListener(
    "beforeunload",
    (event) => {
      const hasRun = new URLSearchParams(location.search).has("run"); // A run brings its settings back.
      if (isTyping || document.querySelector(hasRun ? ".standing.only-copy" : ".standing:is(.unsaved, .only-copy)"))
        event.preventDefault();
    },
    { signal },
  );
}

/** A fold near the form's foot would open out of sight. Its contents come later, from the server. */
function revealFolds(signal) {
  document.addEventListener(
    "click",
    (event) => {
      const target = targetOf(event);
      const fold = target.closest?.('[data-testid="stSidebar"] summary')?.parentElement;
      if (!(fold instanceof HTMLDetailsElement)) return;
      fold.animate = () => Element.prototype.animate.call(fold, [], 0); // Sliding would hold them up, and lose the place.
      const growing = new ResizeObserver(() => fold.open && fold.scrollIntoView({ block: "nearest" }));
      growing.observe(fold);
      const stop = () => growing.disconnect();
      setTimeout(stop, 2000);
      for (const type of ["pointerdown", "wheel", "keydown"])
        addEventListener(type, stop, { once: true, capture: true });
    },
    { capture: true, signal },
  );
}
