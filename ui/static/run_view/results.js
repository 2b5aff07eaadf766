// What a result carries besides text: sources, written files, a table and its chart.

import { ask, button, element } from "../dom.js";
import { drawChart } from "./charts.js";

/** @import { Extras, Cell, Source, Table } from "./types.js" */

/**
 * @param {Extras} result
 * @param {string} [heading]
 */
export function chips({ sources = [], files = [], tables = [] }, heading) {
  const chips = [
    ...files.flatMap((file) => [
      button(`Preview ${file.name}`, "chip", (chip) => ask(chip, "preview-file", file)),
      button(`Download ${file.name}`, "chip", (chip) => ask(chip, "download-file", file)),
    ]),
    ...tables.map(({ title, place }) => tableButton(`Download ${title} (XLSX)`, "chip", place)),
    ...(heading && sources.length ? [element("span", "hint", heading)] : []),
    ...sources.map(sourceChip),
  ];
  return chips.length ? element("div", "chips", ...chips) : null;
}

/** @type {(label: string, look: string, place: string) => HTMLElement} */
export const tableButton = (label, look, place) =>
  button(label, look, (pressed) => ask(pressed, "download-table", place));

/** @param {[name: string, value: string | null][]} fields */
export function drawFields(fields) {
  const rows = fields.flatMap(([name, value]) => [
    element("dt", "", name),
    element("dd", !value && "hint", value === null ? "Not found" : value || "None"),
  ]);
  return Object.assign(element("dl", "result-fields", ...rows), { ariaLabel: "Result fields" });
}

/** @param {Source} source */
function sourceChip({ title, opens, url }) {
  if (opens)
    return Object.assign(
      button(title, "chip", (chip) => ask(chip, "open-source", opens)),
      { title: `Open ${title}` },
    );
  if (!url) return element("span", "hint", title);
  return Object.assign(element("a", "chip", `${title} ↗`), {
    href: url,
    title: url,
    target: "_blank",
    rel: "noopener noreferrer",
  });
}

/** @param {Table} table */
export function drawTable({ columns, rows, note, chart }) {
  const isFigure = columns.map((_, place) => rows.some((row) => typeof row[place] === "number"));
  /** @type {(tag: "th" | "td") => (value: Cell, place: number) => HTMLElement} */
  const cell = (tag) => (value, place) =>
    element(tag, value === null ? "empty" : isFigure[place] && "figure", String(value ?? "NULL"));
  const head = element("thead", "", element("tr", "", ...columns.map(cell("th"))));
  const body = element("tbody", "", ...rows.map((row) => element("tr", "", ...row.map(cell("td")))));
  const table = Object.assign(element("div", "grid scroll", element("table", "", head, body)), { tabIndex: 0 });
  return element("div", "tabular", table, note && element("p", "hint", note), chart && drawChart(chart));
}
