// The ready-made talk: one button, which opens the stage.

import { beatsOf, Stage } from "./stage.js";

export class View {
  constructor(host) {
    const root = host.querySelector(".talk");
    this.stage = new Stage(root, () => ({ beats: this.beats, going: false }));
    Object.assign(root.querySelector("button"), { onclick: () => this.stage.open(), disabled: false });
  }

  update({ data }) {
    this.beats = JSON.parse(data.slides).flatMap(({ patches, ...slide }) => [slide, ...(patches ? beatsOf(patches) : [])]);
  }

  destroy() {
    this.stage.close();
  }
}
