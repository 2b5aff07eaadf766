import assert from "node:assert/strict";
import { test } from "node:test";
import { layout, pathOf } from "../../ui/static/picture/layout.js";

const box = (label, kind, more) => ({ label, kind, copies: 1, holds: [], ...more });
const DIAGRAMS = [
  [
    [box("T", "thought"), box("A", "action", { holds: ["tools"] }), box("O", "observation")],
    ["O", "T"],
  ],
  [[box("Stage", "action", { each: true })], null],
  [[box("Router", "thought"), box("Route", "action", { each: true, pruned: true })], null],
  [["a", "b", "c", "d", "e"].map((label) => box(label, "action")), ["e", "b"]],
];
const editing = { notes: {}, limits: "", canAddTool: true, canAddMember: true };
const many = (length, make) => Array.from({ length }, (_, index) => make(index));
const overlap = (a, b) => a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;

test("whatever the agent, its parts stay inside the picture and clear of each other", () => {
  for (const [boxes, back] of DIAGRAMS)
    for (const size of [1, 2, 4, 5, 10])
      for (const toolCount of [0, 4, 6, 30, 100])
        for (const room of [undefined, 390, 970, 2000]) {
          const members = many(size, (index) => ({ title: "m", backTo: index && 1, tools: room && ["x", "y"] }));
          const tools = many(toolCount, () => ({ title: "t", files: room && ["f", "g"] }));
          const diagram = { title: "", boxes, back, usesTools: true };
          const { width, height, parts, wires } = layout({ diagram, members, tools, editing: room && editing }, room);
          const where = `${boxes[0].label} ${size} ${toolCount} ${room}`;
          for (const [index, part] of parts.entries()) {
            assert.ok(
              part.x >= 0 && part.y >= 0 && part.x + part.w <= width && part.y + part.h <= height,
              `${where} ${part.id}`,
            );
            assert.equal(
              parts.slice(0, index).find((other) => overlap(part, other))?.id,
              undefined,
              `${where} ${part.id}`,
            );
          }
          assert.ok(
            wires.every(({ points }) => !pathOf(points).includes("NaN")),
            where,
          );
        }
});
