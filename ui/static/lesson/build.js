// Build the loop: the learner puts its pieces in order, and watches their version run.

import { button, element, findAll, reveal } from "../dom.js";
import { judge, PIECES } from "./loop.js";
import { row } from "./rows.js";

/** @import { Piece } from "./loop.js" */
/** @import { Replay, Verdict } from "./types.js" */

const ALL = /** @type {Piece[]} */ (Object.keys(PIECES));

/** @type {(replays: Replay[], tell: (verdict: Verdict) => void) => HTMLElement[]} */
export function buildTheLoop(replays, tell) {
  /** @type {Piece[]} */
  let placed = [];
  let goes = 0;
  const [ring, shelf] = [element("ol", "ring"), element("div", "shelf")];
  const log = Object.assign(element("div", "moves"), { role: "log", ariaLabel: "Your loop's run", tabIndex: 0 });
  const start = button("Run my loop", "go", play);

  /** @param {Piece} piece */
  const pieceButton = (piece) => {
    const made = button(PIECES[piece].label, `piece ${PIECES[piece].look}`, () => {
      placed = placed.includes(piece) ? placed.filter((other) => other !== piece) : [...placed, piece];
      goes++;
      draw();
      findAll(shelf, "button").at(0)?.focus();
    });
    made.dataset.piece = piece;
    return made;
  };

  function draw() {
    const slots = ALL.map((_, place) =>
      element("li", "", placed[place] ? pieceButton(placed[place]) : element("span", "slot", String(place + 1))),
    );
    ring.replaceChildren(...slots);
    shelf.replaceChildren(...ALL.filter((piece) => !placed.includes(piece)).map(pieceButton), start);
  }

  async function play() {
    const [go, { runs, verdict }] = [++goes, judge(placed, replays)];
    const pause = matchMedia("(prefers-reduced-motion)").matches ? 0 : 650;
    log.replaceChildren();
    for (const [number, moves] of runs.entries()) {
      const { task, origin } = replays[number];
      log.append(row("task", "Task", task, element("p", "hint", `The replies and results are replayed. ${origin}`)));
      for (const { piece, text, ends } of moves) {
        for (const one of findAll(ring, "button")) one.classList.toggle("lit", one.dataset.piece === piece);
        const look = ends === "failed" ? "failed" : ends ? "answer" : PIECES[piece].look;
        reveal(log, log.appendChild(row(look, PIECES[piece].label, text)));
        await new Promise((later) => setTimeout(later, pause / (1 + 2 * number)));
        if (go !== goes || !log.isConnected) return;
      }
    }
    tell(verdict);
  }

  draw();
  const hint = element("p", "hint", "Press a piece to put it in the loop, or to take it out.");
  return [element("h2", "", "Your loop"), hint, ring, shelf, log];
}
