// An agent's picture on its card.

import { find } from "../dom.js";
import { Picture } from "./picture.js";

/** @import { ViewUpdate } from "../types.js" */

export class View {
  /** @param {ParentNode} host */
  constructor(host) {
    this.picture = new Picture(find(host, ".card"), { largest: 0.85 });
  }

  /** @param {ViewUpdate<{ outline: string }>} component */
  update({ data }) {
    this.picture.draw(JSON.parse(data.outline));
  }

  destroy() {}
}
