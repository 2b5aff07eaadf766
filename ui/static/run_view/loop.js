// The three-node loop, which the run view and the stage both show.

import { find, setText } from "../dom.js";

/** @type {Record<string, string>} */
const IN_PLACE_OF_STEP = { answer: "✓ Answered", guidance: "◆ Guidance" };

let drawn = 0;

/** @param {HTMLElement} holder */
export function addLoop(holder) {
  const tip = `tip${drawn++}`; // An arrowhead that is inside a hidden loop is not painted.
  /** @param {string} path */
  const arc = (path) => `<path class="arc" marker-end="url(#${tip})" d="${path}"/>`;
  holder.insertAdjacentHTML(
    "afterbegin",
    `
    <svg viewBox="0 0 440 236" role="img" aria-label="Thought leads to Action, Action to Observation, and Observation back to Thought.">
      <defs><marker id="${tip}" viewBox="0 0 10 10" refX="8" refY="5" markerWidth="7" markerHeight="7" orient="auto"><path d="M0 0 10 5 0 10z"/></marker></defs>
      ${arc("M296 36 Q364 44 364 136")}${arc("M326 202 Q220 256 116 204")}${arc("M76 140 Q76 44 142 36")}
      <g class="thought"><rect x="148" y="10" width="144" height="52" rx="26"/><text x="220" y="42">◔ Thought</text></g>
      <g class="action"><rect x="290" y="144" width="144" height="52" rx="3"/><text x="362" y="176">► Action</text></g>
      <g class="observation"><rect x="6" y="144" width="144" height="52" rx="13"/><text x="78" y="176">◉ Observation</text></g>
      <text class="count" x="220" y="128"></text>
    </svg>`,
  );
}

/**
 * @param {HTMLElement} holder
 * @param {{ phase: string, step?: number | null }} moment
 */
export function lightLoop(holder, { phase, step }) {
  holder.dataset.phase = phase;
  setText(find(holder, ".count", SVGElement), IN_PLACE_OF_STEP[phase] ?? (step ? `Step ${step}` : ""));
}
