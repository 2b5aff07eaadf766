// What the run view shows while there is no run.

import { fixed, setText } from "../dom.js";

/** @import { ViewData } from "./types.js" */

/**
 * @param {HTMLElement} root
 * @param {ViewData} data
 */
export function drawWelcome(root, { name, description, diagram, waysIn, isNew }) {
  /** @param {string} className */
  const part = (className) => fixed(root, `.${className}`)[0];
  part("ways").hidden = !waysIn;
  setText(part("greeting"), name ?? "See how an AI agent works");
  const loop = diagram
    ? "Its strategy decides how it uses these three."
    : "It goes round these three until it can answer.";
  setText(part("purpose"), description || `An agent is a model in a loop. ${loop}`);
  part("first-steps").hidden = !isNew;
  part("other-loop").hidden = !diagram;
  if (diagram) part("other-loop").setAttribute("src", `data:image/svg+xml,${encodeURIComponent(diagram)}`);
}
