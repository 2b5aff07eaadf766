// Runs a loop that a learner has put together. The model's replies and the tool's results come from a recording.

/** @import { RecordedReply, Replay, Verdict } from "./types.js" */
/** @typedef {keyof typeof PIECES} Piece */
/** @typedef {{ piece: Piece, text: string, ends?: "answered" | "limited" | "failed" }} Move */

export const PIECES = {
  tool: { label: "Run the tool", look: "action" },
  limit: { label: "Check the limit", look: "notice" },
  send: { label: "Send the packet", look: "thought" },
  add: { label: "Add the result", look: "observation" },
  read: { label: "Read the reply", look: "thought" },
};

/**
 * The last move says how it ended. The model's reply depends only on how many results its packet holds.
 * @param {Piece[]} pieces
 * @param {Replay} replay
 * @returns {Move[]}
 */
export function run(pieces, { replies, limit }) {
  /** @type {{ reply?: RecordedReply, call?: RecordedReply, result?: string }} */
  const held = {};
  let [steps, results] = [0, 0];
  /** @type {(text: string, ends?: Move["ends"]) => Omit<Move, "piece">} */
  const say = (text, ends) => ({ text, ends });
  const missing = (/** @type {Piece} */ piece) =>
    pieces.includes(piece)
      ? `“${PIECES[piece].label}” has to come first.`
      : `Your loop has no “${PIECES[piece].label}”.`;
  const does = {
    send: () => {
      const isRepeat = steps > results;
      if (steps > 1 && isRepeat)
        return say(`The model has had the same packet again and again. ${whyStuck(pieces)}`, "failed");
      if (results >= replies.length)
        return say("The recording ends here, but nothing in your loop would end the run, or the bill.", "failed");
      [steps, held.reply] = [steps + 1, replies[results]];
      return say(
        `Step ${steps}. The model gets the task${results ? ` and ${results} result${results > 1 ? "s" : ""}` : ""}${isRepeat ? " again" : ""}.`,
      );
    },
    read: () => {
      const { reply } = held;
      if (!reply) return say(`There is no reply to read. ${missing("send")}`, "failed");
      held.call = reply;
      return reply.answer
        ? say(`It answers: ${reply.answer}`, "answered")
        : say(`${reply.thought} It asks for ${reply.call}`);
    },
    tool: () => {
      held.result = held.call?.result;
      return held.call
        ? say(`The tool gives: ${held.result}`)
        : say(`No tool has been asked for yet. ${missing("read")}`, "failed");
    },
    add: () => {
      if (held.result === undefined) return say(`There is no result to add. ${missing("tool")}`, "failed");
      results++;
      return say("The result joins the packet.");
    },
    limit: () =>
      steps >= limit
        ? say(`That is ${limit} steps, so the run stops.`, "limited")
        : say(`${steps} of ${limit} steps are used.`),
  };
  if (!pieces.includes("send") && pieces.every((piece) => piece === "limit"))
    return [{ piece: "send", text: `Nothing happens. ${missing("send")}`, ends: "failed" }];
  /** @type {Move[]} */
  const moves = [];
  while (!moves.at(-1)?.ends) {
    const piece = pieces[moves.length % pieces.length];
    moves.push({ piece, ...does[piece]() });
  }
  return moves;
}

/** @param {Piece[]} pieces */
function whyStuck(pieces) {
  if (!pieces.includes("read")) return "Nobody reads what it replies.";
  return pieces.includes("tool")
    ? "It remembers nothing, and the result never joins the packet."
    : "Nobody runs the tool that it asks for.";
}

/**
 * The second task, which never ends by itself, is tried only if the first gets its answer.
 * @param {Piece[]} pieces
 * @param {Replay[]} replays
 * @returns {{ runs: Move[][], verdict: Verdict }}
 */
export function judge(pieces, [easy, endless]) {
  const runs = [run(pieces, easy)];
  if (runs[0].at(-1)?.ends === "answered") runs.push(run(pieces, endless));
  const last = /** @type {Move} */ (runs.flat().at(-1));
  const isRight = runs.length > 1 && last.ends !== "failed";
  const why = isRight
    ? "Your loop answers the first task, and stops the second, which would never end. That is all that an agent's loop does."
    : `${runs.length > 1 ? "It answers the first task, but not every task ends in an answer. " : ""}${last.text}`;
  return { runs, verdict: { isRight, why } };
}
