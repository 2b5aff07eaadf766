// The ready-made talk: one button, which opens the stage.

import { find } from "../dom.js";
import { beatsOf } from "./beats.js";
import { Stage } from "./stage.js";

/** @import { ViewUpdate } from "../types.js" */
/** @import { Beat, Slide } from "./types.js" */

export class View {
  /** @type {Beat[]} */
  beats = [];

  /** @param {ParentNode} host */
  constructor(host) {
    const root = find(host, ".talk");
    this.stage = new Stage(root, () => ({ beats: this.beats, going: false }));
    Object.assign(find(root, "button"), { onclick: () => this.stage.open(), disabled: false });
  }

  /** @param {ViewUpdate<{ slides: string }>} component */
  update({ data }) {
    /** @type {Slide[]} */
    const slides = JSON.parse(data.slides);
    this.beats = slides.flatMap(({ patches = [], ...slide }) => [slide, ...beatsOf(patches)]);
  }

  destroy() {
    this.stage.close();
  }
}
