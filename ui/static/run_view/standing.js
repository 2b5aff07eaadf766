// The status line, the four meters and the lights on the picture.

import { find, fixed, setText } from "../dom.js";

/** @import { Lighting } from "../picture/types.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Drafts, Ending, Latest, Meter, Meters, Now } from "./types.js" */

/** @type {Now} */
export const READY = {
  phase: "ready",
  status: "Ready",
  caption: "Each part lights up while it works.",
};

/** @satisfies {Ending} */
export const INTERRUPTED = {
  title: "Interrupted",
  calm: true,
  why: "Loopglass was closed, or lost its database, before this run ended.",
  advice: "Press Resume in the Studio. Finished steps are kept, and are not run again.",
};

/**
 * Where the run stands: what its log says, corrected by what the server says of this moment.
 * @param {Scene} scene
 * @param {Latest} latest
 * @returns {Now}
 */
export function standing(scene, latest) {
  const now = scene.state.get("now") ?? { ...READY, status: "Opening the run" };
  if (!scene.atEnd) return scene.position ? { ...now, status: `Replay · ${now.status}` } : now;
  if (isInterrupted(scene, latest)) return { ...now, phase: "ready", status: "Interrupted", caption: INTERRUPTED.why };
  if (latest.status === "waiting" && !now.waits)
    return { ...now, phase: "notice", status: latest.paused ? "Paused" : "Waiting for you" };
  if (latest.place && !now.waits)
    return {
      ...now,
      status: `Waiting in line: number ${latest.place}`,
      caption: "The model is busy. Everyone gets a turn.",
    };
  return latest.status === "running" && latest.clock?.ticking === false && !now.waits
    ? { ...now, status: "Waiting for the model" }
    : now;
}

/**
 * @param {Scene} scene
 * @param {Latest} latest
 */
export function isInterrupted(scene, latest) {
  return scene.atEnd && latest.status === "interrupted";
}

/**
 * @param {Scene} scene
 * @param {Latest} latest
 * @returns {Ending | null}
 */
export function endingOf(scene, latest) {
  return scene.state.get("ending") ?? (isInterrupted(scene, latest) ? INTERRUPTED : null);
}

/**
 * A draft can outlive its reply by one update, and must not be shown twice.
 * @param {Scene} scene
 * @param {Latest} latest
 * @returns {Drafts}
 */
export function draftsOf(scene, latest) {
  return Object.fromEntries(
    Object.entries((scene.atEnd && latest.drafts) || {}).filter(([id]) => !scene.rows.get(id)?.meta),
  );
}

/**
 * @param {Scene} scene
 * @param {Latest} latest
 * @param {number} time
 */
export function elapsedOf(scene, { clock, heardAt = 0 }, time = performance.now()) {
  if (!clock || !scene.atEnd) return scene.state.get("elapsed") ?? 0;
  // If the server falls silent, the clock stops soon after.
  return clock.elapsed + (clock.ticking ? Math.min((time - heardAt) / 1000, 1) : 0);
}

/**
 * @param {HTMLElement} root
 * @param {Now} now
 * @param {boolean} busy
 */
export function drawStatus(root, now, busy) {
  const [status] = fixed(root, ".status");
  status.className = `status ${now.phase}${busy ? " busy" : ""}`;
  status.title = now.status;
  setText(status, now.status);
}

/**
 * What the picture says of how far the run has got.
 * @param {{ phase: string, step?: number | null }} moment
 */
export function countOf({ phase, step }) {
  return { answer: "✓ Answered", guidance: "◆ Guidance" }[phase] ?? (step ? `Step ${step}` : "");
}

/**
 * @param {Scene} scene
 * @returns {Lighting}
 */
export function lightingOf({ state }) {
  const now = state.get("now");
  return { lit: state.get("lit") ?? [], stateOf: (id) => state.get(`part:${id}`), count: now && countOf(now) };
}

/**
 * The browser runs the clock, so the time meter is worked out here.
 * @param {Meters} meters
 * @param {number} elapsed
 * @returns {Record<string, Meter>}
 */
export function readings(meters, elapsed) {
  const { limit, text } = meters.time;
  const used = Math.min(elapsed, limit);
  return { ...meters, time: { text: `${clockText(used)} of ${text}`, share: used / limit } };
}

/**
 * @param {HTMLElement} root
 * @param {Meters} meters
 * @param {number} elapsed
 */
export function drawMeters(root, meters, elapsed) {
  const all = readings(meters, elapsed);
  for (const meter of fixed(root, "[data-meter]")) {
    const { text, share } = all[meter.dataset.meter ?? ""];
    setText(find(meter, "b"), text);
    // A change too small to see costs a frame too.
    find(meter, "i i").style.transform = `scaleX(${share.toFixed(3)})`;
    meter.classList.toggle("nearly", share >= 0.8);
  }
}

/** @param {number} seconds */
function clockText(seconds) {
  const whole = Math.round(seconds);
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}
