import assert from "node:assert/strict";
import { test } from "node:test";
import { numberIn } from "../../ui/static/editor/limits.js";

const read = (inputMode, ...typed) => typed.map((value) => numberIn({ value, inputMode }));

test("a comma marks thousands where it can, and else decimals", () => {
  assert.deepEqual(read("decimal", "0,05", "0,050", "1,5", "1,500", "2,000,000"), [0.05, 0.05, 1.5, 1500, 2_000_000]);
});

test("full-width digits are read, an empty field is no limit, and other text is no number", () => {
  assert.deepEqual(read("numeric", "１２", " ", "1.5", "1e3", "-1", "0x10"), [12, null, NaN, NaN, NaN, NaN]);
});
