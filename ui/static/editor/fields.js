// One setting, as the control that suits its description. What does not fit stays in the field, with the reason.

import { element, setText } from "../dom.js";
import { same } from "./document.js";
import { numberText, readNumber } from "./numbers.js";
import { wordsOf } from "./server.js";

/** @import { Bound, Choice, Field } from "./types.js" */
/** @typedef {{ element: HTMLElement, show: (bound: Bound) => void }} Control */

let made = 0;

export class FieldWidget {
  id = `field-${made++}`;
  help = Object.assign(element("p", "help"), { id: `${this.id}-help` });
  problem = Object.assign(element("p", "problem"), { id: `${this.id}-problem`, ariaLive: "polite" });

  /** @param {Bound} bound */
  constructor(bound) {
    this.bound = bound;
    const { type } = bound.field;
    const isGroup = type === "choices" || bound.look === "cards" || bound.look === "pills";
    const now = () => this.bound;
    this.control = isGroup
      ? group(now, this.id)
      : type === "choice"
        ? menu(now)
        : type === "switch"
          ? tick(now)
          : typed(now);
    this.label = isGroup ? element("legend") : Object.assign(element("label"), { htmlFor: this.id });
    this.control.element.id = this.id;
    const pair = type === "switch" ? [this.control.element, this.label] : [this.label, this.control.element];
    this.element = element(
      isGroup ? "fieldset" : "div",
      `field is-${type} ${bound.look ?? ""}`,
      ...pair,
      this.problem,
      this.help,
    );
    (isGroup ? this.element : this.control.element).setAttribute(
      "aria-describedby",
      `${this.problem.id} ${this.help.id}`,
    );
  }

  /** @param {Bound} bound */
  update(bound) {
    const { field, refusal, problem, isLocked, path } = bound;
    this.bound = bound;
    this.element.dataset.path = path;
    this.element.classList.toggle("locked", isLocked);
    setText(this.label, field.title);
    setText(this.help, field.help ?? "");
    setText(this.problem, refusal?.why ?? problem?.text ?? "");
    this.problem.className = !refusal && problem?.isMild ? "caution" : "problem";
    if (this.label instanceof HTMLLabelElement)
      this.control.element.ariaInvalid = String(Boolean(refusal ?? (problem && !problem.isMild)));
    this.control.show(bound);
  }
}

/**
 * Any field that is typed in.
 * @param {() => Bound} now
 * @param {HTMLInputElement | HTMLTextAreaElement} [input]
 * @returns {Control}
 */
export function typed(
  now,
  input = element(["text", "lines", "json"].includes(now().field.type) ? "textarea" : "input"),
) {
  let [shown, isTyping] = ["", false];
  const { type } = now().field;
  input.autocomplete = "off";
  if (type === "whole" || type === "number") input.inputMode = "decimal";
  input.addEventListener("input", () => {
    const { field, objection, set, refuse } = now();
    const [value, why] = attempt(input.value, field);
    const reason = why ?? objection?.(value);
    isTyping = true; // The page is drawn again meanwhile, which must leave the text as it was typed.
    if (reason) refuse({ text: input.value, why: reason });
    else set(value);
    isTyping = false;
  });
  /** @param {Bound} bound */
  const show = ({ field, value, refusal, isLocked }) => {
    const wanted = JSON.stringify([value, refusal?.text]);
    if (wanted !== shown && !isTyping) input.value = refusal?.text ?? textOf(value, field);
    shown = wanted;
    input.readOnly = isLocked;
    input.placeholder = field.unset || (field.type === "lines" ? "One on each line" : "");
  };
  return { element: input, show };
}

/** @type {(text: string, field: Field) => [value: unknown, why?: string]} */
function attempt(text, field) {
  try {
    return [valueFrom(text, field)];
  } catch (error) {
    return [
      undefined,
      error instanceof SyntaxError ? "This is not JSON yet. Check its quotes and brackets." : wordsOf(error),
    ];
  }
}

/** @type {(text: string, field: Field) => unknown} */
function valueFrom(text, field) {
  const { type, max_length = Infinity } = field;
  if (!text.trim()) {
    if (field.isRequired) throw new Error("It cannot be empty.");
    return type === "text" && field.default !== null ? text : undefined;
  }
  if (type === "whole" || type === "number") return readNumber(text, field);
  if (type === "json") return JSON.parse(text);
  const value = type === "lines" ? text.split("\n").flatMap((line) => line.trim() || []) : text;
  const length = [...value].length;
  if (length <= max_length) return value;
  const [has, most] = [length, max_length].map((number) => number.toLocaleString("en"));
  throw new Error(`It has ${has} ${type === "lines" ? "lines" : "characters"}, and the most is ${most}. Shorten it.`);
}

/** @type {(value: unknown, field: Field) => string} */
function textOf(value, { type }) {
  if (value === null || value === undefined) return "";
  if (type === "json") return JSON.stringify(value, null, 2);
  return Array.isArray(value) ? value.join("\n") : typeof value === "number" ? numberText(value) : String(value);
}

/** @type {(now: () => Bound) => Control} */
function tick(now) {
  const input = Object.assign(element("input"), { type: "checkbox" });
  input.onchange = () => now().set(input.checked || (now().field.default ? false : undefined));
  return {
    element: input,
    show: ({ value, isLocked }) => Object.assign(input, { checked: Boolean(value), disabled: isLocked }),
  };
}

/**
 * With a first choice for none, where the setting may be left out.
 * @param {Bound} bound
 * @returns {Choice[]}
 */
function choicesOf({ field }) {
  const mayBeNone = field.type === "choice" && field.default === null && !field.isRequired;
  return [...(mayBeNone ? [/** @type {Choice} */ ([null, field.unset || "None"])] : []), ...(field.choices ?? [])];
}

/** @type {(now: () => Bound) => Control} */
function menu(now) {
  const select = element("select");
  let listed = "";
  select.onchange = () => now().set(choicesOf(now())[select.selectedIndex][0] ?? undefined);
  /** @param {Bound} bound */
  const show = (bound) => {
    const choices = choicesOf(bound);
    if (JSON.stringify(choices) !== listed) {
      listed = JSON.stringify(choices);
      select.replaceChildren();
      for (const [index, [, label, title]] of choices.entries()) {
        if (title && title !== choices[index - 1]?.[2])
          select.append(Object.assign(element("optgroup"), { label: title }));
        (title ? select.lastElementChild : select)?.append(new Option(label));
      }
    }
    const index = choices.findIndex(([value]) => same(value, bound.value));
    if (index !== select.selectedIndex) select.selectedIndex = index;
    select.disabled = bound.isLocked;
  };
  return { element: select, show };
}

/**
 * Every choice on show, to tick one or several.
 * @type {(now: () => Bound, name: string) => Control}
 */
function group(now, name) {
  const holder = element("div", "options");
  const type = now().field.type === "choices" ? "checkbox" : "radio";
  let listed = "";
  holder.onchange = () => {
    const bound = now();
    const boxes = holder.querySelectorAll("input");
    const ticked = choicesOf(bound).flatMap(([value], index) => (boxes[index].checked ? [value] : []));
    if (ticked.length < (bound.field.min_length ?? 0)) show(bound);
    else bound.set(type === "radio" ? (ticked[0] ?? undefined) : ticked);
  };
  /** @param {Bound} bound */
  const show = (bound) => {
    const choices = choicesOf(bound);
    if (JSON.stringify(choices) !== listed) {
      listed = JSON.stringify(choices);
      const rows = choices.flatMap(([, label, title, about], index) => [
        ...(title && title !== choices[index - 1]?.[2] ? [element("p", "group-title", title)] : []),
        element(
          "label",
          "",
          Object.assign(element("input"), { type, name }),
          element("span", "", label),
          about && element("small", "", about),
        ),
      ]);
      holder.replaceChildren(...rows);
    }
    const chosen = type === "radio" ? [bound.value] : /** @type {unknown[]} */ (bound.value);
    for (const [index, box] of holder.querySelectorAll("input").entries())
      Object.assign(box, { checked: chosen.some((value) => same(value, choices[index][0])), disabled: bound.isLocked });
  };
  return { element: holder, show };
}
