// A beat is one screen of a presentation.

/** @import { Beat, Decision, Patch } from "./types.js" */

const ANSWER = "Give the answer";
const [MOST_OPTIONS, MOST_OPTIONS_TO_GUESS, MOST_RESULTS] = [30, 5, 3];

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
  /** @type {number[]} */
  const packets = [];
  const shared = {
    about,
    task,
    packets,
    options: start.beat?.options,
    ...(start.outline && { outline: start.outline }),
  };
  return patches.flatMap(({ state: { beat } }, place) => {
    for (const [step, tokens] of beat?.sizes ?? []) packets[step - 1] = tokens;
    // A turn that has been taken is told by what followed.
    return beat && !(beat.turn && place < patches.length - 1) ? { ...shared, sent: packets.length, ...beat } : [];
  });
}

/**
 * What the room can vote on after this beat, if anything.
 * @param {Beat[]} beats
 * @param {number} place
 * @returns {Decision | undefined}
 */
export function decisionAt(beats, place) {
  const { turn, options: tools = [], phase, task } = beats[place];
  const id = `${place} ${turn?.path ?? ""} ${task}`;
  if (turn)
    return {
      id,
      options: [...turn.tools.slice(0, MOST_OPTIONS).map(({ title }) => title), ANSWER],
      chosen: -1,
      turn: { ...turn, tools: turn.tools.slice(0, MOST_OPTIONS) },
    };
  const next = beats.slice(place + 1, place + 3).find((beat) => beat.phase !== "thought");
  const chose = next?.phase === "answer" ? ANSWER : next?.chose;
  if (!chose || !tools.length || phase === "action") return undefined;
  const listed = [...tools.slice(0, MOST_OPTIONS_TO_GUESS), ...(chose === ANSWER ? [] : [chose])];
  const options = [...[...new Set(listed)].sort(), ANSWER]; // Sorted, so that its place gives nothing away.
  return { id, options, chosen: options.indexOf(chose) };
}

/**
 * The latest results before this beat, which a room needs in view to take the model's turn.
 * @param {Beat[]} beats
 * @param {number} place
 */
export function resultsBefore(beats, place) {
  const results = beats.slice(0, place).filter(({ phase }) => phase === "observation");
  const told = results.slice(-MOST_RESULTS).map(({ lead, text, table }) => {
    const rows = table?.rows.map((cells) => cells.join(", ")).join("; ") ?? "";
    return `${lead} ${text} ${rows}`.trim();
  });
  return told.join("\n");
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
