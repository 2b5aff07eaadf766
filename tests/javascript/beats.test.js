import assert from "node:assert/strict";
import { test } from "node:test";
import { beatsOf, isBeforeChoice, numberedSlide } from "../../ui/static/run_view/beats.js";
import { RUN } from "./patches.js";

test("every beat carries the task, and says what the run is", () => {
  assert.deepEqual(
    beatsOf(RUN).map(({ text, task, about }) => [text, task, about]),
    ["Halve 14.", "14 / 2", "7"].map((text) => [text, "Halve 14.", "Halver · Tiny"]),
  );
  const recorded = { state: { ...RUN[0].state, about: { origin: "A recording." } } };
  assert.equal(beatsOf([recorded])[0].about, "A recording.");
});

test("a run that has not arrived has no beats", () => {
  assert.deepEqual(beatsOf([]), []);
});

test("the room guesses before a choice, unless a Thought has given it away", () => {
  const beats = ["task", "thought", "action", "observation", "answer"].map((phase) => ({ phase }));
  assert.deepEqual(
    beats.map((_, place) => isBeforeChoice(beats, place)),
    [true, false, false, true, false],
  );
});

test("a digit finds the slide with that number", () => {
  const beats = ["Welcome", "12. Costs", "1. Tools", "A. Notes"].map((lead) => ({ lead }));
  assert.deepEqual(
    ["1", "2", "A"].map((key) => numberedSlide(beats, key)),
    [2, -1, -1],
  );
});
