import assert from "node:assert/strict";
import { test } from "node:test";
import { fittingCamera, homeCamera, NODE_WIDTH, positionShowing } from "../../ui/static/run_view/camera.js";

const SIZE = { width: 600, height: 400 };

function isInSight(node, { scale, position }) {
  const [across, down] = [Math.abs(node.x - position.x) + NODE_WIDTH / 2, Math.abs(node.y - position.y)];
  return across * scale <= SIZE.width / 2 && down * scale < SIZE.height / 2;
}

test("Fit shows every node, and does not blow up a lone one", () => {
  const nodes = [
    { x: -344, y: 0 },
    { x: 1032, y: 76 },
    { x: 0, y: 7600 },
  ];
  for (const node of nodes) assert.ok(isInSight(node, fittingCamera(nodes, SIZE)));
  assert.deepEqual(fittingCamera([nodes[1]], SIZE), { scale: 1.15, position: nodes[1] });
});

test("a long graph opens at its top, large enough to read", () => {
  const camera = homeCamera({ left: 0, right: 344, top: 0, bottom: 7600 }, SIZE);
  assert.equal(camera.scale, 0.75);
  assert.ok(isInSight({ x: 0, y: 0 }, camera) && isInSight({ x: 344, y: 0 }, camera));
});

test("following a node moves the view only as far as it must", () => {
  const camera = { scale: 1, position: { x: 0, y: 0 } };
  assert.deepEqual(positionShowing({ x: 100, y: 100 }, camera, SIZE), camera.position);
  assert.deepEqual(positionShowing({ x: 100, y: 1000 }, camera, SIZE), { x: 0, y: 834 });
  assert.deepEqual(positionShowing({ x: 100, y: 1000 }, camera, { width: 10, height: 10 }), { x: 100, y: 1000 });
});
