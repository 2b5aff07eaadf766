import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { readNumber } from "../../ui/static/editor/numbers.js";

test("a number is read as it was meant, or refused", () => {
  for (const [type, typed, expected] of JSON.parse(readFileSync(new URL("numbers.json", import.meta.url)))) {
    const read = () => readNumber(typed, { type, ge: 0, le: 10_000_000 });
    if (typeof expected === "string") assert.throws(read, new RegExp(expected), typed);
    else assert.equal(read(), expected, typed);
  }
});
