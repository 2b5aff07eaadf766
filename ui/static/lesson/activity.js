// What a lesson shows in a run's place, in the app and on the course's web page.

import { element, find } from "../dom.js";
import { buildTheLoop } from "./build.js";
import { costExplorer } from "./costs.js";
import { beTheModel } from "./play.js";
import { row } from "./rows.js";

/** @import { ViewUpdate } from "../types.js" */
/** @import { Activity, Scored, Verdict } from "./types.js" */

export class View {
  #drawn = "";
  /** @type {(verdict: Verdict) => void} */
  #tell = () => {};

  /** @param {ParentNode} host */
  constructor(host) {
    this.root = find(host, ".activity");
    this.root.onkeydown = (event) => event.stopPropagation(); // Streamlit would take a key for a shortcut.
  }

  /** @param {ViewUpdate<{ activity: string }>} component */
  update({ data, setTriggerValue }) {
    this.#tell = (verdict) => setTriggerValue("request", verdict);
    if (data.activity !== this.#drawn) this.root.replaceChildren(...this.#parts(JSON.parse(data.activity)));
    this.#drawn = data.activity;
  }

  destroy() {
    this.#drawn = "";
    this.root.replaceChildren();
  }

  /** @param {Activity} activity */
  #parts(activity) {
    /** @param {Verdict} verdict */
    const tell = (verdict) => this.#tell(verdict);
    if (activity.kind === "build") return buildTheLoop(activity.replays, tell);
    if (activity.kind === "play") return beTheModel(activity, tell);
    return activity.kind === "costs" ? costExplorer(activity.models) : scores(activity.origin, activity.cases);
  }
}

/** @type {(origin: string, cases: Scored[]) => HTMLElement[]} */
function scores(origin, cases) {
  const rows = cases.map(({ task, expected, answer, passed }) => {
    const told = [
      element("b", "", task),
      element("p", "", `It said: ${answer}`),
      element("p", "hint", `Expected: ${expected}`),
    ];
    return row(passed ? "answer" : "failed", passed ? "Pass" : "Fail", ...told);
  });
  const passed = cases.filter((one) => one.passed).length;
  return [element("h2", "", `The test set: ${passed} of ${cases.length} pass`), element("p", "hint", origin), ...rows];
}
