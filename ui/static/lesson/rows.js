// A row that looks like one of the timeline's.

import { element } from "../dom.js";

/** @type {(kind: string, label: string, ...body: (Node | string)[]) => HTMLElement} */
export const row = (kind, label, ...body) =>
  element("div", `row ${kind}`, element("span", "label", label), element("div", "", ...body));
