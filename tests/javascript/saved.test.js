import assert from "node:assert/strict";
import { test } from "node:test";
import { unpack } from "../../ui/static/run_view/saved.js";

test("a saved list is put together from those before it", () => {
  const lists = [
    [null, 0, ["a", "b"]],
    [0, 2, ["c"]],
    [1, 1, [["nested"]]],
  ];
  assert.deepEqual(
    [0, 1, 2].map((number) => unpack(lists, number)),
    [
      ["a", "b"],
      ["a", "b", "c"],
      ["a", ["nested"]],
    ],
  );
});

test("a run of ten thousand steps unpacks", () => {
  const lists = Array.from({ length: 10_000 }, (_, step) => [step ? step - 1 : null, step, [step]]);
  assert.deepEqual(unpack(lists, 9999), [...lists.keys()]);
});
