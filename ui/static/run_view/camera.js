// Where the graph's view should be, in the graph's own coordinates.

/** @import { Frame, Point } from "./types.js" */
/** @typedef {{ width: number, height: number }} Size In pixels. */
/** @typedef {{ scale: number, position: Point }} Camera `position` is the middle of the view. */

export const NODE_WIDTH = 148;
const MARGIN = 88; // From the middle of an outermost node to the edge of the view.
const SCALES = { least: 0.6, leastForHeight: 0.75, most: 1.15 };

/**
 * The top of the frame, at a size that can be read.
 * @param {Frame} frame
 * @param {Size} size
 * @returns {Camera}
 */
export function homeCamera({ left, right, top, bottom }, { width, height }) {
  const forHeight = Math.max(SCALES.leastForHeight, height / (bottom - top + 72));
  const scale = Math.max(SCALES.least, Math.min(SCALES.most, forHeight, width / (right - left + 2 * MARGIN)));
  return { scale, position: { x: (left + right) / 2, y: top + height / scale / 2 - 34 } };
}

/**
 * Every node, however small that makes them.
 * @param {Point[]} nodes At least one.
 * @param {Size} size
 * @returns {Camera}
 */
export function fittingCamera(nodes, { width, height }) {
  const [x, y] = [extent(nodes.map((node) => node.x)), extent(nodes.map((node) => node.y))];
  const scale = Math.min(SCALES.most, width / (x.span + 2 * MARGIN), height / (y.span + 72));
  return { scale, position: { x: x.middle, y: y.middle } };
}

/**
 * The nearest position from which the node is in sight.
 * @param {Point} node
 * @param {Camera} camera
 * @param {Size} size
 * @returns {Point}
 */
export function positionShowing(node, { scale, position }, { width, height }) {
  return {
    x: within(position.x, node.x, width / scale / 2 - NODE_WIDTH / 2 - 4),
    y: within(position.y, node.y, height / scale / 2 - 34),
  };
}

/** @param {number[]} places */
function extent(places) {
  const [least, most] = [places.reduce((a, b) => Math.min(a, b)), places.reduce((a, b) => Math.max(a, b))];
  return { middle: (least + most) / 2, span: most - least };
}

/**
 * @param {number} value
 * @param {number} middle
 * @param {number} reach
 */
function within(value, middle, reach) {
  return Math.min(Math.max(value, middle - Math.max(reach, 0)), middle + Math.max(reach, 0));
}
