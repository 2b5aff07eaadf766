// A beat is one screen of a presentation.

/** @import { Beat, Patch } from "./types.js" */

/**
 * Each beat of a run, with the task, the agent's picture and the words that say what the run is.
 * @param {Pick<Patch, "state">[]} patches
 * @returns {Beat[]}
 */
export function beatsOf(patches) {
  const start = patches.at(0)?.state;
  if (!start?.about) return [];
  const { origin, agent, model } = start.about;
  const [about, task] = [origin || `${agent} · ${model}`, start.beat?.text];
  return patches.flatMap(({ state }) =>
    state.beat ? { about, task, ...(start.outline && { outline: start.outline }), ...state.beat } : [],
  );
}

/**
 * Whether the model decides something next, which a room could guess. A Thought has given that away.
 * @param {Beat[]} beats
 * @param {number} place
 */
export function isBeforeChoice(beats, place) {
  return ["thought", "action", "answer"].includes(beats[place + 1]?.phase) && beats[place].phase !== "thought";
}

/**
 * The place of the talk's slide whose title starts with this digit, or -1.
 * @param {Beat[]} beats
 * @param {string} key
 */
export function numberedSlide(beats, key) {
  return /^\d$/.test(key) ? beats.findIndex((beat) => beat.lead.startsWith(`${key}. `)) : -1;
}
