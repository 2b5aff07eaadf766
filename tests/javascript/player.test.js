import assert from "node:assert/strict";
import { test } from "node:test";
import { millisecondsToRead, nextStop } from "../../ui/static/run_view/player.js";
import { RUN } from "./patches.js";

test("stepping passes over a reply alone, and stays inside the run", () => {
  assert.deepEqual(
    [1, 2, 4, 5].map((from) => nextStop(RUN, from, +1)),
    [2, 4, 5, 5],
  );
  assert.deepEqual(
    [5, 4, 2, 1].map((from) => nextStop(RUN, from, -1)),
    [4, 2, 1, 1],
  );
});

test("more words stay up for longer, up to a bound", () => {
  const times = [0, 20, 1000, 100_000].map((length) =>
    millisecondsToRead({ rows: { a: { text: "x".repeat(length) } } }),
  );
  assert.ok(times[0] > 0 && times[0] < times[1] && times[1] < times[2]);
  assert.equal(times[2], times[3]);
});
