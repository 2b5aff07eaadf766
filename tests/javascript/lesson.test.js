// The loop that a learner builds, and the small tools of the course's web page.

import assert from "node:assert/strict";
import test from "node:test";
import { estimate } from "../../ui/static/lesson/costs.js";
import { judge, PIECES } from "../../ui/static/lesson/loop.js";
import { unmet } from "../../ui/static/lesson/play.js";
import { calculate, call } from "../../ui/static/lesson/small_tools.js";

const SEARCH = { thought: "Look.", call: "Search: x", result: "Nothing." };
const REPLAYS = [
  { limit: 10, replies: [SEARCH, { thought: "Done.", answer: "42" }] },
  { limit: 4, replies: [SEARCH, SEARCH, SEARCH, SEARCH] },
];
const orders = (left) => [
  [],
  ...left.flatMap((one) => orders(left.filter((other) => other !== one)).map((rest) => [one, ...rest])),
];

test("of every order of every set of pieces, only the true loop works, with its limit anywhere", () => {
  const right = orders(Object.keys(PIECES)).filter((pieces) => judge(pieces, REPLAYS).verdict.isRight);
  assert.equal(right.length, 5);
  for (const pieces of right) assert.equal(pieces.filter((one) => one !== "limit").join(), "send,read,tool,add");
});

test("a loop fails for the piece that was left out", () => {
  const reasons = {
    send: /no “Send/,
    read: /no “Read/,
    tool: /no “Run the tool/,
    add: /never joins/,
    limit: /the bill/,
  };
  for (const [piece, reason] of Object.entries(reasons))
    assert.match(
      judge(
        Object.keys(reasons).filter((one) => one !== piece),
        REPLAYS,
      ).verdict.why,
      reason,
    );
});

test("the calculator knows precedence, and refuses what is not a sum", () => {
  const sums = { "2+3*4": 14, "(2+3) x 4": 20, "-2^2": -4, "2^3^2": 512, "8/2/2": 2, "1,000-1-1": 998 };
  for (const [typed, value] of Object.entries(sums)) assert.equal(calculate(typed), value);
  for (const typed of ["", "7*3,65", "(1", "1)", "2 3", "1/0", "alert(1)", "(".repeat(9999)])
    assert.equal(call({ calculates: true }, typed).ok, false, typed);
  assert.equal(call({ calculates: true }, "7*3.65").text, "25.55");
});

test("a search goes by its rarest words", () => {
  const passages = ["A tea costs 3.", "A cappuccino costs 4.", "A bun costs 1."];
  assert.equal(call({ passages }, "what do cappuccinos cost").text, passages[1]);
  assert.equal(call({ passages }, "pizza").ok, false);
});

test("an answer must hold the whole figure", () => {
  const goal = { answer_has: ["6.50"], uses: [] };
  assert.deepEqual(
    ["€6.5.", "6,50", "16.50", "6.505"].map((answer) => !unmet(goal, answer, new Set())),
    [true, true, false, false],
  );
});

test("twice the steps send over three times the tokens, as lesson 4 says", () => {
  const tokens = (steps) => estimate([{ input: 1, output: 1 }], { steps, growth: 200, share: 0 }).tokens;
  assert.deepEqual([tokens(10), tokens(20)], [14_000, 48_000]);
});
