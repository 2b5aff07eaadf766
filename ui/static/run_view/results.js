// What a result carries besides text: sources, written files, a table and its chart.

import { ask, button, element } from "../dom.js";

/** @import { Attachments, Cell, Chart, Source, Table } from "./types.js" */

const FIGURES = new Intl.NumberFormat("en-GB", { maximumSignificantDigits: 7 });

/**
 * @param {Attachments} result
 * @param {string} [heading]
 */
export function attachments({ sources = [], files = [] }, heading) {
  const chips = [
    ...files.map((file) => button(`Download ${file.name}`, "chip", (chip) => ask(chip, "download-file", file))),
    ...sources.map(sourceChip),
  ];
  if (heading && sources.length) chips.splice(files.length, 0, element("span", "hint", heading));
  return chips.length ? element("div", "chips", ...chips) : null;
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

/** @param {Chart} chart */
function drawChart(chart) {
  const figure = element(
    "figure",
    "chart",
    element("figcaption", "hint", chart.title),
    (chart.shape === "line" ? line : bars)(chart),
  );
  return Object.assign(figure, {
    role: "img",
    ariaLabel: `Chart of ${chart.title}. The table above has the same figures.`,
  });
}

/**
 * An axis that always holds zero. `share` is how far along it a value lies, from 0 to 100.
 * @param {number[]} values
 */
export function scale(values) {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  return { low, high, share: (/** @type {number} */ value) => (100 * (value - low)) / (high - low || 1) };
}

/** @param {Chart} chart */
function bars({ labels, values }) {
  const { share } = scale(values);
  const rows = values.flatMap((value, row) => {
    const bar = element("i");
    bar.style.cssText = `margin-left:${share(Math.min(0, value))}%;width:${Math.abs(share(value) - share(0))}%`;
    return [
      element("span", "", labels[row]),
      element("div", "", bar),
      element("span", "figure", FIGURES.format(value)),
    ];
  });
  return element("div", "columns", ...rows);
}

/** @param {Chart} chart */
function line({ labels, values }) {
  const { low, high, share } = scale(values);
  /** @param {string} tag */
  const drawn = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [picture, path] = [drawn("svg"), drawn("polyline")];
  picture.setAttribute("viewBox", "0 0 100 100");
  picture.setAttribute("preserveAspectRatio", "none");
  path.setAttribute(
    "points",
    values.map((value, row) => `${(100 * row) / (values.length - 1)},${100 - share(value)}`).join(" "),
  );
  picture.append(path);
  /** @type {(name: string, ...texts: (string | undefined)[]) => HTMLElement} */
  const ends = (name, ...texts) => element("div", name, ...texts.map((text) => element("span", "", text)));
  return element(
    "div",
    "series",
    ends("heights", FIGURES.format(high), FIGURES.format(low)),
    picture,
    ends("dates", labels[0], labels.at(-1)),
  );
}
