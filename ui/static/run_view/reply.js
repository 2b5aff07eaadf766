// One answer of a chat on the Ask page, drawn as the run view draws it.

import { find } from "../dom.js";
import { drawEnding } from "./ending.js";
import { Links } from "./links.js";

/** @import { ViewUpdate } from "../types.js" */
/** @import { RunData } from "./types.js" */

export class View {
  /** @type {RunData & { ending?: string }} */
  data = {};
  renew = () => {};

  /** @param {ParentNode} host */
  constructor(host) {
    this.root = find(host, ".reply");
    const links = new Links(
      () => this.data,
      () => this.renew(),
    );
    links.serve(this.root, find(this.root, ".source", HTMLDialogElement));
  }

  /** @param {ViewUpdate<RunData & { ending: string }>} component */
  update({ data, setTriggerValue }) {
    if (data.ending !== this.data.ending) drawEnding(find(this.root, "div"), JSON.parse(data.ending));
    this.data = data;
    this.renew = () => setTriggerValue("request", "refresh");
  }

  destroy() {}
}
