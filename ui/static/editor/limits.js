// The limits' fields, for ui/editor/limit_fields.py. A field's `defaultValue` is the last value that it was given or has sent.
// They are text fields, because a number field drops what it cannot read, and so takes "0,05" for 5.

/** @import { Component } from "../types.js" */
/** @typedef {{ number: number, form: string, limits: Record<string, number | null> }} Edit */

const DIRECTIONS = { ArrowUp: 1, ArrowDown: -1 };
const IN_THOUSANDS = /^[1-9]\d{0,2}(,\d{3})+$/;

/** @param {Component<{ form: string, taken: number, limits: string }>} component */
export default function ({ data, parentElement: host, setStateValue }) {
  /** @type {HTMLElement & { form?: string, edits?: Edit[] }} */
  const root = host.querySelector(".limits");
  const fields = [...root.querySelectorAll("input")];
  const alert = root.querySelector('[role="alert"]');
  const { shown, fitting } = JSON.parse(data.limits);
  const isOtherForm = root.form !== data.form;
  root.form = data.form;
  root.edits = (root.edits ?? []).filter((edit) => edit.number > data.taken);
  for (const edit of root.edits) if (edit.form === data.form) Object.assign(shown, edit.limits);

  function sayWhatIsRefused() {
    const words = fields.find((field) => !field.validity.valid)?.validationMessage ?? "";
    if (alert.textContent !== words) alert.textContent = words;
  }

  function send(field, value) {
    const number = (root.edits.at(-1)?.number ?? data.taken) + 1;
    root.edits = [...root.edits, { number, form: data.form, limits: { [field.name]: value } }];
    setStateValue("edits", root.edits);
    fill(field, written(value ?? fitting[field.name]));
  }

  function enter(field) {
    if (field.validity.valid && isEdited(field)) send(field, numberIn(field));
    sayWhatIsRefused();
    if (!field.validity.valid && field.matches(":focus")) alert.scrollIntoView({ block: "nearest" });
  }

  function step(field, direction) {
    const from = (field.validity.valid ? numberIn(field) : null) ?? Number(field.defaultValue);
    const next = Number((from + direction * field.dataset.by).toFixed(6));
    if (isInRange(field, next)) send(field, next);
    sayWhatIsRefused();
  }

  function undo(...some) {
    for (const field of some) fill(field, field.defaultValue);
    sayWhatIsRefused();
  }

  for (const field of fields) {
    const limit = written(shown[field.name] ?? fitting[field.name]);
    const isBeingTyped = field.matches(":focus") && isEdited(field);
    if (isOtherForm || (limit !== field.defaultValue && !isBeingTyped)) fill(field, limit);
    field.placeholder = written(fitting[field.name]);
    field.oninput = () => {
      field.setCustomValidity(complaintAbout(field));
      if (field.validity.valid) sayWhatIsRefused(); // On leaving, the message would go from under the next click.
    };
    field.onblur = () => enter(field);
    field.onkeydown = (event) => {
      if (event.key === "Enter") enter(field);
      if (event.key === "Escape") undo(field);
      if (!(event.key in DIRECTIONS)) return;
      event.preventDefault();
      step(field, DIRECTIONS[event.key]);
    };
    for (const button of field.closest(".limit-field").querySelectorAll("button")) {
      button.onclick = ({ pointerType }) => {
        step(field, Number(button.value));
        if (pointerType === "mouse") field.focus(); // On a phone this would raise the keyboard.
      };
    }
  }
  /** @type {HTMLElement} */
  const holder = root.closest(".st-key-limits");
  holder.onclick = ({ target }) => target instanceof Element && target.closest(".st-key-refit") && undo(...fields);
  sayWhatIsRefused();
}

const written = (limit) => limit.toLocaleString("en", { useGrouping: false, maximumFractionDigits: 20 });

const isEdited = (field) => field.value !== field.defaultValue;

const isWhole = (field) => field.inputMode === "numeric";

const isInRange = (field, number) => number >= field.dataset.least && number <= field.dataset.most;

function fill(field, text) {
  field.value = field.defaultValue = text;
  field.setCustomValidity("");
}

/**
 * Null for an empty field, and NaN for text that is no number. A comma marks thousands where it can, else decimals.
 * @param {Pick<HTMLInputElement, "value" | "inputMode">} field
 */
export function numberIn(field) {
  const typed = field.value.normalize("NFKC").trim();
  if (!typed) return null;
  const plain = IN_THOUSANDS.test(typed) ? typed.replaceAll(",", "") : typed.replace(",", ".");
  return (isWhole(field) ? /^\d+$/ : /^\d*\.?\d*$/).test(plain) ? Number(plain) : NaN;
}

function complaintAbout(field) {
  const number = numberIn(field);
  if (number === null || isInRange(field, number)) return "";
  const [least, most] = [field.dataset.least, field.dataset.most].map((bound) => Number(bound).toLocaleString("en"));
  return `${field.labels[0].textContent} must be a ${isWhole(field) ? "whole number" : "number"} from ${least} to ${most}.`;
}
