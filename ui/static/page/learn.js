// What the Learn page's widgets cannot do alone: start each screen at its top, bring a verdict into sight, and guard a
// lesson that is being written.

export default function ({ data, parentElement: host }) {
  // A draft outlives this page, so the guard does too.
  if (!data.editing) window.lessonDraft = window.lessonDraft?.abort();
  else if (!window.lessonDraft) {
    const { signal } = (window.lessonDraft = new AbortController());
    window.addEventListener("beforeunload", (event) => event.preventDefault(), { signal });
  }
  if (host.screen !== undefined && host.screen !== data.screen) {
    setTimeout(() => document.querySelector(".lesson-title")?.focus({ preventScroll: true }), 50);
    document.querySelector('[data-testid="stMain"]').scrollTop = 0;
  }
  if (data.verdict && data.verdict !== host.verdict) showVerdict();
  Object.assign(host, { screen: data.screen, verdict: data.verdict });
}

/** It may be drawn after this runs. */
function showVerdict(triesLeft = 40) {
  const verdict = document.querySelector('[data-test-script-state="notRunning"] .verdict');
  if (verdict) verdict.scrollIntoView({ block: "nearest" });
  else if (triesLeft) setTimeout(showVerdict, 50, triesLeft - 1);
}
