// The box above a new agent's picture, where one sentence drafts it.

import { find } from "../dom.js";
import { isEnter } from "./form.js";

/** @import { View } from "./editor.js" */

export class Describing {
  /** @param {View} editor */
  constructor(editor) {
    this.editor = editor;
    this.box = find(editor.root, ".describe");
    this.sentence = find(this.box, "textarea", HTMLTextAreaElement);
    this.sentence.onkeydown = (event) => {
      if (!isEnter(event)) return;
      event.preventDefault();
      this.#send();
    };
    find(this.box, ".primary").onclick = () => this.#send();
    find(this.box, ".plain").onclick = () => editor.chooseFiles();
  }

  draw() {
    const { draft, trail } = this.editor.session;
    const { instructions, description } = draft.state.document;
    this.box.hidden = !draft.key.startsWith("new:") || trail.length > 0 || Boolean(instructions || description);
  }

  /** Files that are on their way are part of the description. */
  async #send() {
    const { editor } = this;
    if (await editor.isFitToSend()) editor.ask({ describe: this.sentence.value, draft: editor.session.draft.stored });
  }
}
