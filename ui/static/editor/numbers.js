// Numbers as people type them. ui/widgets/numbers.py reads by the same rules.

/** @import { Field } from "./types.js" */

const THOUSANDS = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;

/**
 * Throws an error that says what to type.
 * @param {string} typed
 * @param {Pick<Field, "type" | "ge" | "gt" | "le" | "lt">} field
 */
export function readNumber(typed, { type, ge = -Infinity, gt = -Infinity, le = Infinity, lt = Infinity }) {
  const isWhole = type === "whole";
  let text = typed.normalize("NFKC").replace(/[\s$]/g, "");
  if (THOUSANDS.test(text)) {
    if (!isWhole && /^[^,.]+,\d+$/.test(text))
      throw new Error(`Type ${text.replace(",", ".")} or ${text.replace(",", "")}, whichever you mean.`);
    text = text.replaceAll(",", "");
  }
  const isWritten = (isWhole ? /^-?\d{1,15}$/ : /^-?(\d{1,15}[.,]?\d*|[.,]\d+)$/).test(text);
  const number = Number(text.replace(",", "."));
  if (isWritten && number >= ge && number > gt && number <= le && number < lt) return number;
  /** @type {(bound: number, words: string) => string} */
  const said = (bound, words) => (Number.isFinite(bound) ? ` ${words} ${bound.toLocaleString("en")}` : "");
  const low = said(ge, "from") || said(gt, "above");
  const high = said(le, Number.isFinite(ge) ? "to" : "up to") || said(lt, low ? "and below" : "below");
  throw new Error(`Type a ${isWhole ? "whole " : ""}number${low}${high}.`);
}

/** @param {number} number */
export const numberText = (number) => number.toLocaleString("en", { useGrouping: false, maximumFractionDigits: 15 });

/** @type {(number: number, noun: string) => string} */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
