// Short ways to write what a panel is made of.

/** @import { Item, Press } from "./types.js" */
/** @typedef {Item | false | "" | 0 | null | undefined} Maybe */

/** @param {Maybe[]} items */
export const given = (items) => /** @type {Item[]} */ (items.filter(Boolean));

/** @type {(key: string, text: string | false | undefined, tone?: string) => Maybe} */
export const note = (key, text, tone) => text && { is: "note", key, text, tone };

/** @type {(text: string) => Item} */
export const heading = (text) => ({ is: "heading", key: text, text });

/** @type {(key: string, ...buttons: (Press | false | "" | undefined)[]) => Maybe} */
export function buttons(key, ...all) {
  const shown = /** @type {Press[]} */ (all.filter(Boolean));
  return shown.length && { is: "buttons", key, buttons: shown };
}

/** @type {(title: string, items: Maybe[], more?: { startsOpen?: boolean, onOpen?: () => void }) => Maybe} */
export const fold = (title, items, more) =>
  given(items).length && { is: "fold", key: title, title, items: given(items), ...more };

/**
 * The fields among these, however deep.
 * @param {Item[]} items
 * @returns {import("./types.js").Bound[]}
 */
export const fieldsIn = (items) =>
  items.flatMap((item) => (item.is === "field" ? item : "items" in item ? fieldsIn(item.items) : []));
