// One question with its answer, or with what stands in the answer's place.

import { button, element, setText } from "../dom.js";
import { drawEnding } from "../run_view/ending.js";
import { call, RunLinks } from "./server.js";

/** @import { Turn } from "./types.js" */
/** @typedef {(work: Promise<unknown>) => Promise<boolean>} Attempt Says what went wrong, and resolves to whether nothing did. */

const THUMB = "M7 11v10H3V11zm0 0 4-8a2.5 2.5 0 0 1 2.5 3L13 9h6a2 2 0 0 1 2 2.4l-1.5 8A2 2 0 0 1 17.5 21H7";

/** @type {(turn: Turn, attempt: Attempt) => HTMLElement} */
export function drawTurn(turn, attempt) {
  const { id, task, ending, why, doing, question } = turn;
  const drawn = element("section", "turn", element("p", "asked", task));
  /** @type {(action: string, said?: object) => Promise<boolean>} */
  const act = (action, said = {}) => attempt(call(`runs/${id}/${action}`, said));
  if (ending) {
    const [card, dialog] = [element("div"), Object.assign(element("dialog", "source"), { ariaLabel: "File" })];
    drawEnding(card, ending);
    new RunLinks(id).serve(drawn, dialog);
    drawn.append(card, thumbs(turn, act), dialog);
  } else if (doing) {
    if (question)
      drawn.append(
        element("p", "", question),
        line("Your answer", "Reply", (text) => act("reply", { text })),
      );
    const stop = button("Stop", "link", () => act("stop"));
    drawn.append(element("p", "doing", !question && element("span", "", `${doing}…`), stop));
  } else {
    drawn.append(element("p", "caution", `There is no answer. ${why}`));
  }
  return drawn;
}

/** @type {(turn: Turn, act: (action: string, said: object) => Promise<boolean>) => HTMLElement} */
function thumbs({ isGood, comment }, act) {
  const thanks = Object.assign(element("span", "hint"), { role: "status" });
  /** @type {(wanted: boolean | null, text: string) => Promise<void>} */
  const rate = async (wanted, text) => {
    if (!(await act("rate", { is_good: wanted, text }))) return;
    [isGood, comment] = [wanted, wanted === null ? "" : text];
    draw();
  };
  const form = line("Add a comment", "Send comment", (text) => rate(isGood, text), comment ?? "");
  const [up, down] = [true, false].map((means) => {
    const pressed = button("", means ? "up" : "down", () => rate(isGood === means ? null : means, comment ?? ""));
    pressed.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${THUMB}"/></svg>`;
    pressed.title = pressed.ariaLabel = means ? "Thumbs up" : "Thumbs down";
    return pressed;
  });
  const draw = () => {
    [up.ariaPressed, down.ariaPressed] = [String(isGood === true), String(isGood === false)];
    form.hidden = isGood === null;
    setText(thanks, comment ? "Your comment was sent." : "");
  };
  draw();
  return element("div", "thumbs", up, down, form, thanks);
}

/** @type {(label: string, press: string, send: (text: string) => unknown, value?: string) => HTMLFormElement} */
function line(label, press, send, value = "") {
  const field = Object.assign(element("input"), { ariaLabel: label, placeholder: label, value, maxLength: 2000 });
  const form = element("form", "", field, element("button", "", press));
  form.onsubmit = (event) => {
    event.preventDefault();
    send(field.value);
  };
  return form;
}
