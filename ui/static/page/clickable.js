// A long list or grid as one element, since hundreds of Streamlit's widgets would be slow.

import { closestTo, find, findAll, focusedElement } from "../dom.js";

/** @import { ViewUpdate } from "../types.js" */

export class View {
  /** @type {string | undefined} */
  html;
  /** @type {(name: string, value: string) => void} */
  send = () => {};

  /** @param {ParentNode} host */
  constructor(host) {
    this.root = find(host, ".clickable");
    this.root.onclick = (event) => {
      const request = closestTo(event, "[data-request]")?.dataset.request;
      if (request) this.send("request", request);
    };
  }

  /** @param {ViewUpdate<{ html: string }>} component */
  update({ data, setTriggerValue }) {
    this.send = setTriggerValue;
    if (data.html === this.html) return;
    const focused = focusedElement(this.root)?.getAttribute("data-request");
    this.root.innerHTML = this.html = data.html; // Made by ui/widgets/clickable.py, which escapes every text.
    const controls = findAll(this.root, "[data-request]");
    controls.find((control) => control.dataset.request === focused)?.focus();
  }

  destroy() {}
}
