// The tools of the course's web page, which has no server: a calculator, and a search of a few passages.

/** @import { SmallTool } from "./types.js" */

/** @type {(tool: SmallTool, typed: string) => { ok: boolean, text: string }} */
export function call({ passages, calculates }, typed) {
  if (passages) return search(passages, typed);
  if (!calculates) return { ok: false, text: "This tool works only in Loopglass itself, not on a saved page." };
  const value = calculate(typed);
  return Number.isFinite(value)
    ? { ok: true, text: String(Number(value.toPrecision(15))) }
    : { ok: false, text: "That cannot be worked out. Give only numbers and + - * / ^ ( ), with a point for decimals." };
}

/** @type {(passages: string[], query: string) => { ok: boolean, text: string }} */
function search(passages, query) {
  /** @param {string} text */
  const stems = (text) =>
    new Set((text.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).map((word) => word.replace(/s$/, "")));
  const held = passages.map(stems);
  const weights = [...stems(query)].map((word) => ({ word, weight: 1 / held.filter((one) => one.has(word)).length }));
  const scores = held.map((one) => weights.reduce((sum, { word, weight }) => sum + (one.has(word) ? weight : 0), 0));
  const best = Math.max(0, ...scores);
  const found = passages.filter((_, place) => best && scores[place] > 0.6 * best).slice(0, 3);
  return { ok: found.length > 0, text: found.join("\n") || "Nothing was found. Try other words." };
}

/**
 * NaN if it is not a sum.
 * @param {string} typed
 */
export function calculate(typed) {
  const plain = typed
    .replace(/[×x]/g, "*")
    .replace(/÷/g, "/")
    .replace(/\*\*/g, "^")
    .replace(/(?<=\d),(?=\d{3}\b)/g, "");
  const tokens = plain.slice(0, 500).match(/\d+\.?\d*|\.\d+|\S/g) ?? [];
  /** @param {string[]} signs */
  const take = (...signs) => (signs.includes(tokens[0] ?? "") ? tokens.shift() : undefined);
  /** @type {() => number} */
  const power = () => {
    if (take("-")) return -power();
    const isGroup = take("(");
    const base = isGroup ? sum() : Number(tokens.shift());
    if (isGroup && !take(")")) return Number.NaN;
    return take("^") ? base ** power() : base;
  };
  const product = () => {
    let value = power();
    for (let sign = take("*", "/"); sign; sign = take("*", "/"))
      value = sign === "*" ? value * power() : value / power();
    return value;
  };
  const sum = () => {
    let value = product();
    for (let sign = take("+", "-"); sign; sign = take("+", "-")) value += sign === "+" ? product() : -product();
    return value;
  };
  const value = sum();
  return tokens.length || plain.length > 500 ? Number.NaN : value;
}
