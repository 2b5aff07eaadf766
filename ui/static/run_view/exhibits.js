// What the stage shows beside its words: a result's rows, and the packet as it grows.

import { element } from "../dom.js";

/** @import { Beat } from "./types.js" */

const MOST_PACKETS = 40;

/** @param {NonNullable<Beat["table"]>} table */
export function tableOf({ columns, rows }) {
  /** @type {(tag: "th" | "td", cells: string[]) => HTMLElement} */
  const row = (tag, cells) =>
    element("tr", "", ...cells.map((cell) => element(tag, /^-?[\d,.]+$/.test(cell) && "figure", cell)));
  return element("table", "", row("th", columns), ...rows.map((cells) => row("td", cells)));
}

/**
 * A bar for each step of this run so far, on the scale of its largest.
 * @param {Beat[]} beats
 * @param {number} place
 */
export function packetsUpTo(beats, place) {
  const { packets = [], sent = 0 } = beats[place];
  if (!sent) return [];
  const largest = packets.reduce((most, size) => Math.max(most, size), 1);
  const bars = packets.slice(Math.max(0, sent - MOST_PACKETS), sent).map((size) => {
    const bar = element("i");
    bar.style.height = `${(100 * size) / largest}%`;
    return bar;
  });
  return [element("span", "", `The packet: ${packets[sent - 1].toLocaleString("en")} tokens`), ...bars];
}
