// How the graph's nodes and edges look, in vis-network's terms.

import { element } from "../dom.js";
import { NODE_WIDTH } from "./camera.js";

/** @import { GraphEdge, GraphNode } from "./types.js" */

const THINKING = "◔ Thinking…"; // As in ui/run_view/graphs/canvas.py.
/** @type {Record<string, { colour: string, radius: number, dashed?: boolean, bold?: boolean, faded?: boolean }>} */
const GROUPS = {
  task: { colour: "muted", radius: 7 },
  thought: { colour: "thought", radius: 20 },
  absent: { colour: "muted", radius: 20, dashed: true },
  action: { colour: "action", radius: 1 },
  observation: { colour: "observation", radius: 10 },
  answer: { colour: "answer", radius: 10, bold: true },
  guidance: { colour: "guidance", radius: 7 },
  unsourced: { colour: "caution", radius: 10, bold: true },
  failed: { colour: "failed", radius: 10 },
  waiting: { colour: "muted", radius: 7, dashed: true },
  working: { colour: "action", radius: 3, bold: true },
  done: { colour: "answer", radius: 10 },
  faded: { colour: "muted", radius: 10, faded: true },
};
const BENDS = {
  down: { enabled: true, type: "cubicBezier", forceDirection: "vertical", roundness: 1 },
  side: { enabled: true, type: "cubicBezier", forceDirection: "horizontal", roundness: 0.6 },
  up: { enabled: true, type: "vertical", roundness: 1 },
};

/**
 * An interrupted run has no last event to close what was under way.
 * @param {GraphNode} node
 */
export function asInterrupted(node) {
  if (node.label === THINKING) return { ...node, label: "No reply", group: "absent" };
  return node.group === "working" ? { ...node, group: "absent" } : node;
}

/**
 * Every property is given, since an update keeps those that it leaves out, and rewinding must undo them.
 * @param {GraphEdge} edge
 * @param {{ edgeLooks: Record<"plain" | "lit", object> }} style
 */
export function styledEdge(edge, { edgeLooks }) {
  const smooth = edge.bend ? BENDS[edge.bend] : false;
  return { dashes: false, lit: false, ...edge, smooth, ...edgeLooks[edge.lit ? "lit" : "plain"] };
}

/**
 * The present theme's colours, as a canvas needs them.
 * @param {HTMLElement} panel
 */
export function readStyle(panel) {
  const probe = panel.appendChild(element("span"));
  /** @param {string} colour */
  const resolve = (colour) => {
    probe.style.color = colour;
    return getComputedStyle(probe).color;
  };
  const font = { color: resolve("var(--text)"), face: getComputedStyle(probe).fontFamily, size: 14 };
  /** @type {Record<string, object>} */
  const groups = {};
  for (const [name, { colour, radius, dashed, bold, faded }] of Object.entries(GROUPS)) {
    const [border, background] = faded ? ["border", "page"] : [colour, `${colour}-wash`];
    const paint = { border: resolve(`var(--${border})`), background: resolve(`var(--${background})`) };
    groups[name] = {
      font: { color: faded ? resolve("color-mix(in srgb, var(--muted) 80%, var(--page))") : font.color },
      color: { ...paint, highlight: paint },
      borderWidth: bold ? 2.5 : 1.5,
      borderWidthSelected: 4,
      shapeProperties: { borderRadius: radius, borderDashes: dashed ? [4, 3] : false },
    };
  }
  /** @type {(colour: string, width: number) => object} */
  const stroke = (colour, width) => ({ color: { color: resolve(colour), inherit: false }, width });
  const edgeLooks = { plain: stroke("var(--line)", 1.4), lit: stroke("var(--answer)", 3) };
  const edgeFont = {
    ...font,
    size: 13,
    color: resolve("var(--muted)"),
    strokeColor: resolve("var(--page)"),
    strokeWidth: 5,
  };
  probe.remove();
  const options = {
    groups,
    nodes: {
      font,
      labelHighlightBold: false,
      margin: 6,
      widthConstraint: { minimum: NODE_WIDTH - 12 },
      heightConstraint: 30,
    },
    edges: { font: edgeFont, chosen: false, arrows: { to: { scaleFactor: 0.55 } } },
  };
  return { options, edgeLooks };
}
