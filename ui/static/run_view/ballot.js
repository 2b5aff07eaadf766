// A decision on the stage: a bar for each thing that the agent could do, and where the room is the model, its reply.

import { element, find, setText } from "../dom.js";

/** @import { Decision, Reply, Turn } from "./types.js" */

export class Ballot {
  bars = element("div", "tallies");
  form = Object.assign(element("form", "turn"), { hidden: true });
  element = Object.assign(element("div", "ballot", this.bars, this.form), { hidden: true });
  /** The option that the presenter has put in the winner's place. */
  #picked = -1;
  #drawn = "";
  #formFor = "";

  /** @param {(reply: Reply) => Promise<string | undefined>} send It gives what is wrong, if anything. */
  constructor(send) {
    this.send = send;
    this.form.onkeydown = (event) => event.stopPropagation(); // The arrow keys belong to its fields.
  }

  /**
   * Returns the words for what came of it.
   * @param {Decision | undefined} decision
   * @param {number[]} counts
   * @param {boolean} isClosed
   */
  draw(decision, counts, isClosed) {
    this.element.hidden = !decision;
    if (!decision) return "";
    const { id, options, chosen, turn } = decision;
    if (id !== this.#drawn) {
      [this.#drawn, this.#picked] = [id, -1];
      const rows = options.map((label, option) => {
        const row = element(turn ? "button" : "div", "tally-row", element("span", "", label), element("b"));
        row.onclick = () => {
          this.#picked = option;
          this.redraw();
        };
        return row;
      });
      this.bars.replaceChildren(...rows);
    }
    this.redraw = () => void this.draw(decision, counts, isClosed);
    const [most, all] = [Math.max(0, ...counts), counts.reduce((sum, count) => sum + count, 0)];
    const winner = counts.filter((count) => count === most).length === 1 && most ? counts.indexOf(most) : -1;
    const marked = !turn ? (isClosed ? chosen : -1) : this.#picked >= 0 ? this.#picked : isClosed ? winner : -1;
    for (const [option, row] of [...this.bars.children].entries()) {
      /** @type {HTMLElement} */ (row).style.setProperty("--share", `${(100 * (counts[option] ?? 0)) / (all || 1)}%`);
      row.classList.toggle("chosen", option === marked);
      setText(find(row, "b"), counts.length ? String(counts[option]) : "");
    }
    this.#drawForm(turn, marked);
    if (!isClosed) return "";
    if (turn)
      return winner < 0 ? "There is no winner, so the presenter chooses." : `The room chose: ${options[winner]}.`;
    return `The model chose: ${options[chosen]}.${all ? ` So did ${counts[chosen]} of ${all} here.` : ""}`;
  }

  redraw = () => {};

  /**
   * The presenter types what goes in the call, so that no stranger's words reach a tool or the screen.
   * @param {Turn | undefined} turn
   * @param {number} option
   */
  #drawForm(turn, option) {
    this.form.hidden = !turn || option < 0;
    if (!turn || option < 0 || this.#formFor === `${turn.path} ${option}`) return;
    this.#formFor = `${turn.path} ${option}`;
    const tool = turn.tools.at(option);
    const fields = (tool?.fields ?? [{ name: "The answer", isText: true }]).map((field) => ({
      ...field,
      input: element("input"),
    }));
    const problem = Object.assign(element("p", "failed"), { role: "alert" });
    const labelled = fields.map(({ name, input }) => element("label", "", name, input));
    this.form.replaceChildren(...labelled, element("button", "", tool ? "Run it" : "Give it"), problem);
    this.form.onsubmit = async (event) => {
      event.preventDefault();
      const args = fields.map(({ name, isText, input }) => [name, isText ? input.value : readValue(input.value)]);
      const written = tool ? { tool: tool.name, args: Object.fromEntries(args) } : { answer: fields[0].input.value };
      setText(problem, (await this.send({ path: turn.path, written })) ?? "");
    };
    fields.at(0)?.input.focus();
  }
}

/** What is not JSON goes as text, and the tool's own check says what it wants. */
function readValue(/** @type {string} */ typed) {
  try {
    return JSON.parse(typed);
  } catch {
    return typed;
  }
}
