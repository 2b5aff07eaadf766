// The files that go with the task in the task bar. They join no collection, and leave the agent as it is.

import { find, setText } from "../dom.js";
import { checkSize, drawChips, pastedFiles } from "../task/attaching.js";
import { wordsOf } from "./server.js";

/** @import { View } from "./editor.js" */
/** @import { Attached } from "./types.js" */

export class Attachments {
  /** @type {Attached[]} */
  files = [];
  /** Resolves once every file has been dealt with, to whether all of the last lot were taken. */
  taken = Promise.resolve(true);
  isBusy = false;

  /**
   * @param {View} editor
   * @param {HTMLElement} bar
   */
  constructor(editor, bar) {
    const input = find(bar, ".attach-input", HTMLInputElement);
    this.editor = editor;
    this.chips = find(bar, ".attachments");
    this.caution = find(bar, ".cannot-see");
    find(bar, ".attach").onclick = () => input.click();
    input.onchange = () => {
      this.add([...(input.files ?? [])]);
      input.value = "";
    };
    bar.onpaste = (event) => {
      const names = this.files.map(({ name }) => name);
      this.add(pastedFiles(event, names));
    };
  }

  /** @param {Attached[]} files */
  set(files) {
    this.files = files;
    this.editor.memory.put("attachments", files);
    drawChips(this.chips, files, (gone) => this.set(this.files.filter((file) => file !== gone)));
    this.draw();
  }

  draw() {
    const { checked, model, trail } = this.editor.session;
    const unseen = checked?.sees === false && !trail.length && this.files.find(({ isPicture }) => isPicture);
    const advice = "Choose a model that can, or attach a file that holds text.";
    this.caution.hidden = !unseen;
    setText(
      this.caution,
      unseen
        ? `“${unseen.name}” is a picture or a scan, and this model (${model.label}) cannot see pictures. ${advice}`
        : "",
    );
  }

  /** @param {File[]} files */
  add(files) {
    if (!files.length) return;
    this.isBusy = true;
    const mine = this.taken.then(() => this.#addEach(files));
    this.taken = mine;
    mine.then(() => (this.isBusy = this.taken !== mine));
  }

  /** @param {File[]} files */
  async #addEach(files) {
    const { editor } = this;
    /** @param {string} text */
    const onProgress = (text) => editor.say("reading", { tone: "busy", lines: [text] });
    const lines = [];
    for (const file of files) {
      try {
        checkSize(file);
        onProgress(`Reading ${file.name}…`);
        /** @type {Attached} */
        const kept = await editor.server.upload(file, { isAttachment: true }, onProgress);
        this.set([...this.files.filter(({ name }) => name.toLowerCase() !== kept.name.toLowerCase()), kept]);
      } catch (error) {
        lines.push(wordsOf(error));
      }
    }
    editor.say("reading");
    editor.say("attaching", lines.length ? { tone: "failed", lines } : undefined);
    return !lines.length;
  }
}
