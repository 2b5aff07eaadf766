// Files that are dropped on the page, or chosen with the File button, join the agent on show.

import { find } from "../dom.js";
import { follow, same, setAt } from "./document.js";
import { wordsOf } from "./server.js";
import { identityOf } from "./session.js";

/** @import { View } from "./editor.js" */
/** @import { Session } from "./session.js" */
/** @import { Agent, ToolUse } from "./types.js" */

const LARGEST_MB = 200;
const MOST_LINES = 8;
const PICTURE = /\.(png|jpe?g|jfif|gif|webp|bmp|tiff?|avif|hei[cf])$/i;

export class Files {
  /** Resolves once every file has been dealt with, to whether all of the last lot were taken. */
  taken = Promise.resolve(true);
  isBusy = false;

  /**
   * @param {View} editor
   * @param {AbortSignal} signal
   */
  constructor(editor, signal) {
    this.editor = editor;
    this.input = find(editor.root, "[type=file]", HTMLInputElement);
    find(editor.root, ".add-file").onclick = () => this.input.click();
    this.input.onchange = () => {
      this.add([...(this.input.files ?? [])]);
      this.input.value = "";
    };
    /** @type {(type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void) => void} */
    const on = (type, handle) => {
      /** @param {DragEvent} event */
      const ifFiles = (event) => {
        const isOurs = ["build", "watch"].includes(editor.tab) && !document.querySelector("[role=dialog]");
        if (!isOurs || !event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        handle(event);
      };
      document.addEventListener(type, ifFiles, { signal });
    };
    /** @param {boolean} isOver */
    const invite = (isOver) => editor.root.classList.toggle("dropping", isOver);
    on("dragover", () => invite(true));
    on("dragleave", ({ relatedTarget }) => relatedTarget || invite(false));
    on("drop", (event) => {
      invite(false);
      const [files, { bar, attachments }] = [[...(event.dataTransfer?.files ?? [])], editor.taskBar];
      if (event.composedPath().includes(bar)) attachments.add(files);
      else this.add(files);
    });
  }

  /**
   * No tool reads a picture, so one goes with the task.
   * @param {File[]} given
   */
  add(given) {
    const files = given.filter(({ name }) => !PICTURE.test(name));
    this.editor.taskBar.attachments.add(given.filter((file) => !files.includes(file)));
    if (!files.length) return;
    const { session } = this.editor;
    const { trail } = session;
    this.isBusy = true;
    const mine = this.taken.then(() => this.#addEach(files, session, trail));
    this.taken = mine;
    mine.then(() => (this.isBusy = this.taken !== mine));
  }

  /**
   * One that cannot be read does not hold the others back.
   * @param {File[]} files
   * @param {Session} session
   * @param {string[]} trail
   */
  async #addEach(files, session, trail) {
    const { editor } = this;
    /** @type {Record<"done" | "caution" | "failed", string[]>} */
    const said = { done: [], caution: [], failed: [] };
    for (const tone of Object.keys(said)) editor.say(`files ${tone}`);
    for (const [index, file] of files.entries()) {
      try {
        if (session.isLocked("tools"))
          throw new Error("Your teacher has locked this agent's tools, so it takes no files.");
        if (file.size > LARGEST_MB * 2 ** 20)
          throw new Error(`“${file.name}” is over ${LARGEST_MB} MB. Split it, or make it smaller.`);
        if (files.slice(0, index).some(({ name }) => name.toLowerCase() === file.name.toLowerCase()))
          throw new Error(`Two of these files are called “${file.name}”. Rename the second, and add it again.`);
        const { news, warnings } = await this.#addOne(file, session, trail);
        said.done.push(...news);
        said.caution.push(...warnings);
      } catch (error) {
        said.failed.push(wordsOf(error));
      }
    }
    editor.say("reading");
    for (const tone of /** @type {const} */ (["done", "caution", "failed"])) {
      const lines = [...new Set(said[tone])];
      const more =
        lines.length > MOST_LINES ? [`And ${lines.length - MOST_LINES} more. The Library lists your files.`] : [];
      if (lines.length) editor.say(`files ${tone}`, { tone, lines: [...lines.slice(0, MOST_LINES), ...more] });
    }
    editor.reload();
    editor.keeper.flush().then(() => editor.report()); // The page may now offer search by meaning.
    return !said.failed.length;
  }

  /**
   * @param {File} file
   * @param {Session} session
   * @param {string[]} trail
   */
  async #addOne(file, session, trail) {
    const { editor } = this;
    const { draft, catalogue } = session;
    /** @param {string} text */
    const onProgress = (text) => editor.say("reading", { tone: "busy", lines: [text] });
    onProgress(`Reading ${file.name}…`);
    await editor.keeper.flush(); // The server must know which files the other drafts read.
    const sent = session.draftAt(trail);
    /** @type {{ tools: (ToolUse | string)[], news: string[], warnings: string[] }} */
    const reply = await editor.server.upload(file, { draft: sent }, onProgress);
    const tools = reply.tools.map((use) => (typeof use === "string" ? { use } : use));
    draft.change((state) => merge(follow(trail, state, catalogue, true).at(-1)?.document, sent.document.tools, tools));
    editor.keeper.keep(draft, editor.session.catalogue);
    session.changed();
    return reply;
  }
}

/**
 * The person may have changed the tools meanwhile, so only what the file changed is taken over.
 * @param {Agent | undefined} agent
 * @param {ToolUse[]} before
 * @param {ToolUse[]} after
 */
function merge(agent, before, after) {
  for (const [index, use] of after.entries()) {
    const old = before[index];
    if (old && same([old.files, old.collections], [use.files, use.collections])) continue;
    const alike = agent?.tools.filter((one) => old && identityOf(one) === identityOf(old)) ?? [];
    const ours = alike.find((one) => same(one, old)) ?? alike.at(0);
    if (ours) for (const name of ["files", "collections"]) setAt(ours, name, use[name]);
    else agent?.tools.push(use);
  }
}
