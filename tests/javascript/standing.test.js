import assert from "node:assert/strict";
import { test } from "node:test";
import { draftsOf, elapsedOf, endingOf, readings, standing } from "../../ui/static/run_view/standing.js";
import { RUN, sceneAfter } from "./patches.js";

const thinking = () => sceneAfter(RUN.slice(0, 2));

test("the server's word on this moment corrects the log's status", () => {
  const cases = [
    [{ status: "running" }, "Thinking"],
    [{ status: "interrupted" }, "Interrupted"],
    [{ status: "waiting" }, "Waiting for you"],
    [{ status: "waiting", paused: true }, "Paused"],
    [{ status: "running", place: 3 }, "Waiting in line: number 3"],
    [{ status: "running", clock: { elapsed: 1, ticking: false } }, "Waiting for the model"],
  ];
  for (const [latest, status] of cases) assert.equal(standing(thinking(), latest).status, status);
  assert.equal(standing(sceneAfter([]), {}).status, "Opening the run");
});

test("a rewound run shows its past, and nothing of this moment", () => {
  const scene = sceneAfter(RUN, 2);
  const latest = { status: "interrupted", drafts: { "step:step/1": ["Hm", "", ""] }, clock: { elapsed: 9 } };
  assert.equal(standing(scene, latest).status, "Replay · Thinking");
  assert.deepEqual([endingOf(scene, latest), draftsOf(scene, latest), elapsedOf(scene, latest)], [null, {}, 0.5]);
});

test("an interrupted run has an ending although its log has none", () => {
  assert.equal(endingOf(thinking(), { status: "interrupted" }).title, "Interrupted");
  assert.equal(endingOf(thinking(), { status: "running" }), null);
});

test("a draft goes once its reply is in", () => {
  const drafts = { "step:step/1": ["Hm", "", ""] };
  assert.deepEqual(draftsOf(thinking(), { drafts }), drafts);
  assert.deepEqual(draftsOf(sceneAfter(RUN.slice(0, 3)), { drafts }), {});
});

test("the clock runs on between updates, but for a second at most", () => {
  const at = (time, ticking) => elapsedOf(thinking(), { clock: { elapsed: 4, ticking }, heardAt: 1000 }, time);
  assert.deepEqual([at(1250, true), at(60_000, true), at(1250, false)], [4.25, 5, 4]);
});

test("the time meter stops at its limit, and never says 60 s", () => {
  const meters = { time: { limit: 120, text: "2 min" } };
  assert.deepEqual(readings(meters, 30).time, { text: "30 s of 2 min", share: 0.25 });
  assert.equal(readings(meters, 59.6).time.text, "1 min 0 s of 2 min");
  assert.deepEqual(readings(meters, 500).time, { text: "2 min 0 s of 2 min", share: 1 });
});
