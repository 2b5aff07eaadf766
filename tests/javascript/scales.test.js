import assert from "node:assert/strict";
import { test } from "node:test";
import { scale } from "../../ui/static/run_view/charts.js";
import { fullScale } from "../../ui/static/run_view/packet.js";

test("a chart's axis holds zero, whatever the signs of its values", () => {
  assert.deepEqual([-10, 0, 30].map(scale([30, -10]).share), [0, 25, 100]);
  assert.deepEqual([50, 100].map(scale([50, 100]).share), [50, 100]);
  assert.equal(scale([-4, -2]).high, 0);
  assert.equal(scale([0, 0]).share(0), 0);
});

test("the packet bars' scale holds the largest with what it saved, and grows in jumps", () => {
  const scaleFor = (total, saved = 0) =>
    fullScale([
      { total: 10, saved: 0 },
      { total, saved },
    ]);
  assert.ok(scaleFor(900, 600) >= 1500 && scaleFor(900, 600) < 1500 * 1.25);
  assert.equal(scaleFor(900), scaleFor(950));
});
