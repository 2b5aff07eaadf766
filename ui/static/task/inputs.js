// An agent's inputs as fields, for the task bar and the chat. The engine reads and checks what is typed.

import { element } from "../dom.js";

/** @import { InputField } from "./types.js" */

export class Inputs {
  /** @type {Record<string, string>} By name. It may hold those of other agents, which are kept for them. */
  typed = {};
  /** @type {InputField[]} */
  #fields = [];
  #drawn = "";

  /**
   * @param {HTMLElement} holder
   * @param {() => void} onChange
   */
  constructor(holder, onChange = () => {}) {
    this.holder = holder;
    this.onChange = onChange;
  }

  /** What is filled in, of this agent's own. */
  get values() {
    return Object.fromEntries(
      this.#fields.flatMap((one) => (this.#shown(one).trim() ? [[one.name, this.#shown(one)]] : [])),
    );
  }

  /** @param {Record<string, string>} typed */
  set(typed) {
    this.typed = typed;
    this.#drawn = "";
    this.draw(this.#fields);
  }

  /** @param {InputField[]} fields */
  draw(fields) {
    this.#fields = fields;
    this.holder.hidden = !fields.length;
    if (JSON.stringify(fields) === this.#drawn) return;
    this.#drawn = JSON.stringify(fields);
    this.holder.replaceChildren(...fields.map((field) => this.#labelled(field)));
  }

  /**
   * A value from before the field had this type may not be one that it can show, and is then not sent either.
   * @param {InputField} field
   */
  #shown(field) {
    const value = Object.hasOwn(this.typed, field.name) ? this.typed[field.name] : "";
    const choices = choicesOf(field);
    if (choices) return choices.find((choice) => choice.toLowerCase() === value.toLowerCase()) ?? "";
    return field.type === "date" && !field.many && !/^\d{4}-\d\d-\d\d$/.test(value) ? "" : value;
  }

  /** @param {InputField} field */
  #labelled(field) {
    const control = controlFor(field);
    Object.assign(control, {
      value: this.#shown(field),
      title: field.description ?? "",
      ariaRequired: String(Boolean(field.required)),
    });
    control.oninput = () => {
      this.typed = { ...this.typed, [field.name]: control.value };
      this.onChange();
    };
    control.ariaLabel = field.name;
    return element("label", `input is-${field.type ?? "text"}`, element("span", "", field.name), control);
  }
}

/** @param {InputField} field */
const choicesOf = ({ type, choices = [], many }) =>
  many ? undefined : type === "choice" ? choices : type === "yes_no" ? ["Yes", "No"] : undefined;

/** @param {InputField} field */
function controlFor(field) {
  const { type = "text", many, required } = field;
  const choices = choicesOf(field);
  if (choices) return element("select", "", new Option("—", ""), ...choices.map((choice) => new Option(choice)));
  const placeholder = many ? "Several, with ; between" : required ? "" : "Optional";
  if (type === "text") return Object.assign(element("textarea"), { rows: 1, placeholder });
  const kind = {
    type: type === "date" && !many ? "date" : "text",
    inputMode: type === "number" && !many ? "decimal" : "",
  };
  return Object.assign(element("input"), { ...kind, placeholder, autocomplete: "off" });
}
