import assert from "node:assert/strict";
import { test } from "node:test";
import { RUN, sceneAfter } from "./patches.js";

test("moving between any two positions gives the scene that playing from the start gives", () => {
  for (let from = 0; from <= RUN.length; from++) {
    for (let to = 0; to <= RUN.length; to++) {
      const scene = sceneAfter(RUN, from);
      scene.seek(to);
      assert.deepEqual(scene, sceneAfter(RUN, to));
      assert.equal(scene.position, to);
    }
  }
});

test("a move reports only the ids that it changed", () => {
  const scene = sceneAfter(RUN, 4);
  const { rows, nodes } = scene.seek(2);
  assert.deepEqual(rows, new Set(["step:step/1", "action:step/1/call/1"]));
  assert.equal(nodes.size, 0);
  assert.deepEqual([...scene.rows.keys()], ["task:", "step:step/1"]);
  assert.equal(scene.rows.get("step:step/1").meta, undefined);
});

test("a patch that comes twice or out of turn is dropped", () => {
  const scene = sceneAfter([RUN[0], RUN[0], RUN[2], RUN[1]]);
  assert.deepEqual(scene.patches, RUN.slice(0, 2));
});

test("a row without a node is shown by the nearest thing that holds it", () => {
  const scene = sceneAfter(RUN);
  assert.equal(scene.nodeFor("action:step/1/call/1"), "thought:step/1");
  assert.equal(scene.nodeFor("task:"), "task:");
  assert.equal(scene.nodeFor(null), null);
});

test("a row, or a Thought that has no row, belongs to its step", () => {
  const scene = sceneAfter(RUN);
  const ids = ["action:step/1/call/1", "thought:step/1", "task:", null];
  assert.deepEqual(
    ids.map((id) => scene.stepFor(id)),
    [1, 1, undefined, undefined],
  );
});

test("a section has its own last step, and may be shown by another's node", () => {
  const bars = {
    1: { step: 1, row: "step:subtask/1/step/1" },
    2: { step: 2, row: "step:subtask/1/step/2" },
    3: { step: 3, row: "step:subtask/10/step/1" },
  };
  const rows = { "section:subtask/1": { kind: "section", parent: null } };
  const scene = sceneAfter([
    { seq: 1, rows, bars, nodes: { stage: {} }, state: { "node:section:subtask/1": "stage" } },
  ]);
  assert.equal(scene.stepFor("section:subtask/1"), 2);
  assert.equal(scene.nodeFor("section:subtask/1"), "stage");
});
