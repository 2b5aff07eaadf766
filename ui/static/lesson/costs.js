// The cost explorer.

import { element, setText } from "../dom.js";

/** @import { Price } from "./types.js" */

const [FIRST_PACKET, REPLY, TASKS] = [500, 80, 1000];

/** @param {number} number */
const grouped = (number) => number.toLocaleString("en");

/**
 * Each step sends everything before it again. A task that moves pays for both models in full, which is the most that it can.
 * @param {Price[]} models From the cheapest to the strongest.
 * @param {{ steps: number, growth: number, share: number }} chosen
 */
export function estimate(models, { steps, growth, share }) {
  const packets = Array.from({ length: steps }, (_, step) => FIRST_PACKET + growth * step);
  const tokens = packets.reduce((sum, size) => sum + size, 0);
  const costs = models.map(({ name, input, output }) => ({
    name,
    dollars: TASKS * (tokens * input + steps * REPLY * output),
  }));
  const dollars = costs[0].dollars + (share / 100) * costs[costs.length - 1].dollars;
  return { packets, tokens, costs: [...costs, { name: "The cheapest first, the strongest when needed", dollars }] };
}

/** @param {Price[]} models */
export function costExplorer(models) {
  const chosen = { steps: 10, growth: 200, share: 20 };
  const [total, growth, bills] = [element("p", "total"), element("div", "growth"), element("div", "bills")];
  Object.assign(growth, { role: "img", ariaLabel: "Each packet is larger than the one before." });

  /** @type {(name: keyof typeof chosen, label: string, min: number, max: number, step: number) => HTMLElement} */
  const slider = (name, label, min, max, step) => {
    const input = Object.assign(element("input"), {
      type: "range",
      min,
      max,
      step,
      value: chosen[name],
      ariaLabel: label,
    });
    const shown = element("b", "", grouped(chosen[name]));
    input.oninput = () => {
      chosen[name] = Number(input.value);
      setText(shown, grouped(chosen[name]));
      draw();
    };
    return element("label", "", element("span", "", `${label}: `, shown), input);
  };

  /** @type {(size: "width" | "height", share: number) => HTMLElement} */
  const bar = (size, share) => {
    const made = element("i");
    made.style[size] = `${100 * share}%`;
    return made;
  };

  function draw() {
    const { packets, tokens, costs } = estimate(models, chosen);
    const [last, dearest] = [Math.max(...packets), Math.max(...costs.map(({ dollars }) => dollars))];
    total.replaceChildren(
      "One task sends ",
      element("b", "", `${grouped(tokens)} tokens`),
      `. The last packet has ${grouped(last)}.`,
    );
    growth.replaceChildren(...packets.map((size) => bar("height", size / last)));
    bills.replaceChildren(
      ...costs.flatMap(({ name, dollars }) => [
        element("span", "", name),
        element("span", "", bar("width", dollars / dearest)),
        element("span", "", dollars.toLocaleString("en", { style: "currency", currency: "USD" })),
      ]),
    );
  }

  draw();
  const sliders = [
    slider("steps", "Steps", 1, 40, 1),
    slider("growth", "Tokens that each step adds", 50, 2000, 50),
    slider("share", "Percent that need the strong model", 0, 100, 5),
  ];
  const hint = `An estimate at list prices, with a first packet of ${FIRST_PACKET} tokens and replies of ${REPLY}. Caching makes the repeated part of a packet cheaper. A model on your own computer costs only time.`;
  return [
    element("h2", "", "Cost explorer"),
    element("div", "sliders", ...sliders),
    total,
    growth,
    element("b", "", `The cost of ${grouped(TASKS)} tasks`),
    bills,
    element("p", "hint", hint),
  ];
}
