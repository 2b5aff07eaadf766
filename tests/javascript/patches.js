import { Scene } from "../../ui/static/run_view/scene.js";

const now = (phase, status) => ({ phase, status, caption: "" });
const beat = (phase, text) => ({ phase, lead: "It says:", text });
const step = { kind: "step", parent: null, step: 1, label: "Step 1" };

/** A run of one step: its start, a request, the reply, an Action and the answer. */
export const RUN = [
  {
    seq: 1,
    rows: { "task:": { kind: "task", parent: null, label: "Task", text: "Halve 14." } },
    nodes: { "task:": { id: "task:", x: 0, y: 0 } },
    state: {
      about: { agent: "Halver", model: "Tiny", origin: "" },
      now: now("start", "Task received"),
      beat: beat("task", "Halve 14."),
    },
  },
  {
    seq: 2,
    rows: { "step:step/1": step },
    nodes: { "thought:step/1": { id: "thought:step/1", x: 0, y: 76 } },
    bars: { 1: { step: 1, row: "step:step/1" } },
    state: { now: now("thought", "Thinking"), elapsed: 0.5 },
  },
  { seq: 3, rows: { "step:step/1": { ...step, meta: "40 tokens" } }, state: { elapsed: 2 } },
  {
    seq: 4,
    rows: { "action:step/1/call/1": { kind: "action", parent: "step:step/1", label: "Action", code: "14 / 2" } },
    state: { now: now("action", "Using Calculator"), beat: beat("action", "14 / 2") },
  },
  { seq: 5, state: { now: now("answer", "Answered"), beat: beat("answer", "7"), ending: { title: "Answer" } } },
];

export function sceneAfter(patches, position = Infinity) {
  const scene = new Scene();
  scene.receive(patches);
  scene.seek(position);
  return scene;
}
