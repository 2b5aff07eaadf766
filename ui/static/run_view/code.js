// "Show the code": the strategy's own file, with the line that the run is on.

import { element } from "../dom.js";

/** @import { Code } from "./types.js" */

export class CodePanel {
  /** @type {Code | undefined} */
  code;

  /** @param {HTMLElement} pane */
  constructor(pane) {
    this.pane = pane;
  }

  /**
   * @param {Code} [code]
   * @param {number} [line]
   */
  draw(code, line) {
    if (this.pane.hidden || !code || !line) return;
    if (code !== this.code) {
      const about = element("p", "hint", `${code.file}, as it really runs`);
      this.pane.replaceChildren(about, ...code.text.split("\n").map((text) => element("pre", "", text)));
      this.code = code;
    }
    const lit = this.pane.children[line];
    if (lit.matches(".lit")) return;
    this.pane.querySelector(".lit")?.classList.remove("lit");
    lit.classList.add("lit");
    this.pane.scrollTop +=
      lit.getBoundingClientRect().top - this.pane.getBoundingClientRect().top - this.pane.clientHeight / 2;
  }
}
