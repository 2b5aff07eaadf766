// What the Learn page's widgets cannot do alone: start each screen at its top, bring a verdict into sight, report Back
// and Forward, and guard a lesson that is being written.

/** @import { Component } from "../types.js" */
/** @typedef {{ editing: boolean, screen: string, verdict: string }} Data */

/** @param {Component<Data, HTMLElement & Partial<Data> & { listeners?: AbortController }>} component */
export default function ({ data, parentElement: host, setTriggerValue }) {
  // A draft outlives this page, so the guard does too.
  /** @type {Window & { lessonDraft?: AbortController }} */
  const page = window;
  if (!data.editing) {
    page.lessonDraft?.abort();
    page.lessonDraft = undefined;
  } else if (!page.lessonDraft) {
    page.lessonDraft = new AbortController();
    const { signal } = page.lessonDraft;
    window.addEventListener("beforeunload", (event) => event.preventDefault(), { signal });
  }
  if (host.screen !== undefined && host.screen !== data.screen) {
    const title = () => /** @type {HTMLElement | null} */ (document.querySelector(".lesson-title"));
    setTimeout(() => title()?.focus({ preventScroll: true }), 50);
    for (let outer = host.parentElement; outer; outer = outer.parentElement) outer.scrollTop = 0;
  }
  if (data.verdict && data.verdict !== host.verdict) setTimeout(showVerdict, 150);
  Object.assign(host, { screen: data.screen, verdict: data.verdict });

  host.listeners?.abort();
  const listeners = new AbortController();
  host.listeners = listeners;
  const report = () => location.pathname.endsWith("/learn") && setTriggerValue("address", location.search || "?");
  window.addEventListener("popstate", report, { signal: listeners.signal });
  return () => listeners.abort();
}

/** It may be drawn after this runs. */
function showVerdict(triesLeft = 40) {
  const verdict = document.querySelector(".verdict");
  if (verdict) verdict.scrollIntoView({ block: "nearest" });
  else if (triesLeft) setTimeout(showVerdict, 50, triesLeft - 1);
}
