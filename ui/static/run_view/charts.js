// Bars, lines and pies. They are laid out by CSS, so their words stay readable at any width.

import { element } from "../dom.js";

/** @import { Chart } from "./types.js" */

const FIGURES = new Intl.NumberFormat("en-GB", { maximumSignificantDigits: 9 });
const SHARES = new Intl.NumberFormat("en-GB", { style: "percent", maximumFractionDigits: 0 });
const MOST_TICKS = 5;
const MOST_DESCRIBED = 40;

/** @param {Chart} chart */
export function drawChart(chart) {
  const { title, shape, series } = chart;
  const names = series.length > 1 && legend(series.map(({ name }) => name));
  const figure = element("figure", "chart", element("figcaption", "", title), names, SHAPES[shape](chart));
  return Object.assign(figure, { role: "img", ariaLabel: `Chart of ${title}. ${described(chart)}` });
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
const scaleOf = ({ series }) => scale(series.flatMap(({ values }) => values.filter((value) => value !== null)));

/** @param {number | null} value */
const written = (value) => (value === null ? "none" : FIGURES.format(value));

/** @param {number} index */
const hue = (index) => `var(--series-${index % 8})`;

/** @param {Chart} chart */
function described({ labels, series }) {
  const rows = labels.map((label, row) => `${label}: ${series.map(({ values }) => written(values[row])).join(", ")}`);
  return rows.slice(0, MOST_DESCRIBED).join("; ");
}

/** @param {string[]} names */
function legend(names) {
  const entries = names.map((name, index) => {
    const swatch = element("i");
    swatch.style.background = hue(index);
    return element("span", "", swatch, name);
  });
  return element("div", "key", ...entries);
}

/** @type {Record<Chart["shape"], (chart: Chart) => HTMLElement>} */
const SHAPES = {
  bars(chart) {
    const { share } = scaleOf(chart);
    const cells = chart.labels.flatMap((label, row) =>
      chart.series.flatMap(({ values }, index) => {
        const [bar, value] = [element("i"), values[row] ?? 0];
        const width = Math.abs(share(value) - share(0));
        bar.style.cssText = `margin-left:${share(Math.min(0, value))}%;width:${width}%;background:${hue(index)}`;
        const name = Object.assign(element("span", "", !index && label), { title: label });
        return [name, element("div", "", bar), element("span", "figure", written(values[row]))];
      }),
    );
    return element("div", "columns", ...cells);
  },

  line(chart) {
    const { low, high, share } = scaleOf(chart);
    const { labels } = chart;
    /** @param {string} tag */
    const drawn = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
    const picture = drawn("svg");
    picture.setAttribute("viewBox", "0 0 100 100");
    picture.setAttribute("preserveAspectRatio", "none");
    for (const [index, { values }] of chart.series.entries()) {
      // A missing value leaves a gap. Each piece starts with a stroke of no length, so that a lone point shows.
      const moves = values.map((value, row) => {
        const point = value === null ? "" : `${(100 * row) / (labels.length - 1)},${100 - share(value)}`;
        return point && ((values[row - 1] ?? null) === null ? `M${point}L${point}` : `L${point}`);
      });
      const path = drawn("path");
      path.setAttribute("d", moves.join(""));
      path.style.stroke = hue(index);
      picture.append(path);
    }
    // Only a number of ticks that divides the points evenly puts each label under its own point.
    const gaps = [...Array(MOST_TICKS).keys()].findLast((n) => n > 0 && (labels.length - 1) % n === 0) ?? 1;
    const isShort = labels.every((label) => label.length <= 7);
    const ticks = isShort
      ? labels.filter((_, row) => row % ((labels.length - 1) / gaps) === 0)
      : [labels[0], labels.at(-1)];
    /** @type {(name: string, texts: (string | undefined)[]) => HTMLElement} */
    const axis = (name, texts) => element("div", name, ...texts.map((text) => element("span", "", text)));
    return element(
      "div",
      "series",
      axis("heights", [high, (high + low) / 2, low].map(written)),
      picture,
      axis("dates", ticks),
    );
  },

  pie({ labels, series }) {
    const values = series[0].values.map((value) => value ?? 0);
    const total = values.reduce((sum, value) => sum + value, 0);
    let reached = 0;
    const slices = values.map((value, index) => {
      const from = reached;
      reached += value / total;
      return `${hue(index)} ${from}turn ${reached}turn`;
    });
    const disc = element("div", "disc");
    disc.style.background = `conic-gradient(${slices.join(",")})`;
    const names = labels.map(
      (label, row) => `${label}: ${written(values[row])} (${SHARES.format(values[row] / total)})`,
    );
    return element("div", "pie", disc, legend(names));
  },
};
