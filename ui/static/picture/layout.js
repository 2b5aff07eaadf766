// Where each part of an agent's picture goes. Nothing is measured, so the same outline always gives the same plan.

import { middleX, middleY, shapeOf } from "./shapes.js";

/** @import { Outline, Part, Plan, Rect } from "./types.js" */
/** @import { Placed, Sizes } from "./shapes.js" */

/** @type {Sizes} */
const FULL = { box: 128, tall: 70, gap: 28, end: 100, pad: 16, isFull: true };
/** @type {Sizes} */
const COMPACT = { box: 128, tall: 46, gap: 22, end: 94, pad: 4, isFull: false };
const [NARROWEST, WIDEST, MOST_FILES] = [800, 1120, 3];

/**
 * @param {Outline} outline
 * @param {number} [room] The width that the editor has. Without it, the picture is as small as it can be.
 * @returns {Plan}
 */
export function layout(outline, room) {
  const sizes = room ? FULL : COMPACT;
  const { box, gap, end, pad, isFull } = sizes;
  const shape = shapeOf(outline, sizes);
  const [margin, inset] = [pad + end + (isFull ? 26 : 14), isFull ? 22 : 18];
  const needed = 2 * (margin + inset) + Math.max(shape.columns, 2) * (box + gap) - gap + (isFull ? 0 : 14);
  const width = room ? Math.max(needed, NARROWEST, Math.min(room, WIDEST)) : needed;
  /** @type {Plan} */
  const plan = { width, height: 0, parts: [], wires: [], frames: [] };
  const frame = { x: margin, y: pad + 14, w: width - 2 * margin, h: 0, look: "loop" };
  const placed = shape.place(plan, {
    x: margin + inset,
    y: frame.y + (isFull ? 40 : 26),
    w: frame.w - 2 * inset,
    h: 0,
  });
  frame.h = placed.bottom + (isFull ? 34 : 16) - frame.y;
  plan.frames.push(frame);
  const [task, answer] = ends(outline, sizes, plan, placed, frame);
  const [above, below] = pills(outline, frame, placed);
  // This is also the order in which the Tab key reaches them.
  plan.parts = [task, ...above, ...plan.parts, ...below, answer];
  plan.height = shelf(outline, sizes, plan, placed.toolsFrom ?? frame, frame.y + frame.h) + pad;
  return plan;
}

/** @type {(outline: Outline, sizes: Sizes, plan: Plan, placed: Placed, frame: Rect) => Part[]} */
function ends({ editing, diagram }, { end: w, pad, isFull }, plan, { entry, exits }, frame) {
  const h = isFull ? 54 : 38;
  const y = (middleY(exits[0]) + middleY(exits[exits.length - 1])) / 2;
  const task = {
    id: "task",
    look: "task",
    title: "Task",
    notes: editing?.notes.task,
    x: pad,
    y: middleY(entry) - h / 2,
    w,
    h,
  };
  const answer = {
    id: "answer",
    look: "answer",
    title: "Answer",
    notes: editing?.notes.answer,
    x: plan.width - pad - w,
    y: y - h / 2,
    w,
    h,
  };
  const edge = frame.x + frame.w;
  plan.wires.push({
    points: [
      [pad + w, middleY(entry)],
      [entry.x, middleY(entry)],
    ],
    hasArrow: true,
  });
  for (const exit of exits) {
    const from = middleY(exit);
    plan.wires.push({
      points: [
        [exit.x + exit.w, from],
        [edge - 14, from],
        [edge - 14, y],
        [answer.x, y],
      ],
      hasArrow: true,
    });
  }
  if (editing?.canAddMember && diagram.boxes.some((box) => box.each && !box.pruned))
    plan.parts.push({
      id: "add-member",
      look: "adding round",
      title: "Add a stage",
      x: edge - 16,
      y: y - 14,
      w: 28,
      h: 28,
    });
  return [task, answer];
}

/**
 * Those on the frame's top edge, and those on its bottom edge: the settings that no box holds.
 * @type {(outline: Outline, frame: Rect, placed: Placed) => Part[][]}
 */
function pills({ diagram, editing }, frame, { toolsFrom }) {
  const [x, w, h] = [frame.x + 14, frame.w - 28, editing ? 28 : 24];
  const [top, bottom] = [frame.y - h / 2, frame.y + frame.h - h / 2];
  /** @type {(id: string, title: string, keepsTo: "left" | "right", share: number, y: number, look?: string) => Part} */
  const pill = (id, title, keepsTo, share, y, look = "") => {
    const from = keepsTo === "left" ? x : x + w * (1 - share);
    return { id, title, keepsTo, look: `pill ${look}`, x: from, y, w: w * share, h };
  };
  if (!editing) return [[pill("loop", diagram.title, "left", 0.6, top), pill("count", "", "right", 0.4, top)], []];
  const held = diagram.boxes.flatMap((box) => box.holds);
  const isRightTaken = toolsFrom && middleX(toolsFrom) > middleX(frame) + 1 && held.includes("instructions");
  const below = [
    { ...pill("instructions", "Instructions", "left", 0.47, bottom, "thought"), notes: editing.notes.instructions },
    pill("memory", "Memory", isRightTaken ? "left" : "right", 0.2, bottom, "observation"),
  ];
  const above = [
    pill("loop", `Loop: ${diagram.title}`, "left", 0.38, top, "menu"),
    { ...pill("limits", "Limits", "right", 0.61, top), notes: [editing.limits] },
  ];
  return [above, below.filter(({ id }) => !held.includes(id))];
}

/**
 * The agent's own tools. A few hang from wires, with their files. Many lie in a tray. Returns how far down they reach.
 * @type {(outline: Outline, sizes: Sizes, plan: Plan, from: Rect, top: number) => number}
 */
function shelf({ tools, editing, diagram }, { pad, isFull }, plan, from, top) {
  const cards = tools.map(({ title, notes = [], asks, files = [] }, index) => {
    const look = `tool${asks ? " asks" : ""}${diagram.usesTools ? "" : " unused"}`;
    return { id: `tool:${index}`, look, title, notes: asks ? ["Asks you first", ...notes] : notes, files };
  });
  if (!diagram.usesTools && !(editing && cards.length)) return top + 14;
  if (editing?.canAddTool) cards.push({ id: "add-tool", look: "adding", title: "Add a tool", notes: [], files: [] });
  if (!cards.length) return top + 14;
  const [room, gap, start] = [
    plan.width - 2 * pad,
    isFull ? 10 : 6,
    /** @type {[number, number]} */ ([middleX(from), from.y + from.h]),
  ];
  const fitting = Math.floor((room + gap) / ((isFull ? 142 : 118) + gap));
  const isTray = cards.length > fitting;
  const inset = isTray ? gap : 0;
  const columns = Math.min(cards.length, fitting);
  const w = Math.min((room - 2 * inset + gap) / columns - gap, isFull ? 180 : 150);
  const lines = Math.ceil(cards.length / columns);
  const h = lines > 2 || (isTray && !isFull) ? 30 : isFull ? 54 : 44;
  const span = columns * (w + gap) - gap;
  const left = Math.max(pad + inset, Math.min(start[0] - span / 2, plan.width - pad - inset - span));
  const [y, bus] = [top + (isFull ? (isTray ? 40 : 62) : 26), top + (isFull ? 34 : 12)];
  let bottom = y + lines * (h + gap) - gap;
  for (const [index, { files, ...card }] of cards.entries()) {
    const part = {
      ...card,
      x: left + (index % columns) * (w + gap),
      y: y + Math.floor(index / columns) * (h + gap),
      w,
      h,
    };
    plan.parts.push(part);
    if (isTray) continue;
    const look = card.id === "add-tool" || !diagram.usesTools ? "dashed" : "";
    plan.wires.push({ points: [start, [start[0], bus], [middleX(part), bus], [middleX(part), y]], look, to: card.id });
    bottom = Math.max(bottom, filesUnder(part, files, plan));
  }
  if (!isTray) return bottom;
  plan.frames.push({ x: left - gap, y: y - gap, w: span + 2 * gap, h: bottom - y + 2 * gap, look: "tray" });
  plan.wires.push({ points: [start, [start[0], y - gap]] });
  return bottom + gap;
}

/** @type {(tool: Part, files: string[], plan: Plan) => number} */
function filesUnder(tool, files, plan) {
  let y = tool.y + tool.h;
  for (const [index, title] of files.slice(0, MOST_FILES).entries()) {
    const top = y + (index ? 6 : 22);
    plan.wires.push({
      points: [
        [middleX(tool), y],
        [middleX(tool), top],
      ],
    });
    plan.parts.push({
      id: `${tool.id}:file:${index}`,
      opens: tool.id,
      look: "pill small",
      title,
      keepsTo: "middle",
      x: tool.x,
      y: top,
      w: tool.w,
      h: 24,
    });
    y = top + 24;
  }
  return y;
}

/**
 * An SVG path with rounded corners.
 * @param {[number, number][]} points
 */
export function pathOf(points) {
  const distinct = points.filter(
    ([x, y], index) => !index || Math.hypot(x - points[index - 1][0], y - points[index - 1][1]) > 0.5,
  );
  const steps = distinct.map((point, index) => {
    const [before, after] = [distinct[index - 1], distinct[index + 1]];
    if (!before || !after) return `${before ? "L" : "M"}${point}`;
    /** @param {[number, number]} other */
    const towards = (other) => {
      const length = Math.hypot(other[0] - point[0], other[1] - point[1]);
      return point.map((at, axis) => at + ((other[axis] - at) / length) * Math.min(14, length / 2));
    };
    return `L${towards(before)}Q${point} ${towards(after)}`;
  });
  return steps.join("");
}
