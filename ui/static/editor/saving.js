// Saving a draft, and what to do when its agent was saved somewhere else first.

import { pruneMembers, same } from "./document.js";
import { wordsOf } from "./server.js";

/** @import { View } from "./editor.js" */
/** @import { Entry, Press, State } from "./types.js" */

export class Saver {
  #isSaving = false;
  #difference = "";
  #otherTabs = new BroadcastChannel("loopglass saves");

  /** @param {View} editor */
  constructor(editor) {
    this.editor = editor;
    this.#otherTabs.onmessage = () => editor.reload();
  }

  close() {
    this.#otherTabs.close();
  }

  async save(asCopy = false) {
    const { editor } = this;
    if (this.#isSaving) return;
    this.#isSaving = true;
    try {
      if (await editor.isFitToSend()) await this.#send(asCopy);
    } catch (error) {
      editor.say("saving", { tone: "failed", lines: [wordsOf(error)] });
    } finally {
      this.#isSaving = false;
    }
  }

  /** It can be undone. */
  discard() {
    const { session } = this.editor;
    session.draft.change((state) => Object.assign(state, { document: session.draft.base, members: {}, refused: {} }));
    session.changed();
    this.catchUp();
  }

  /** A draft with no changes follows its agent. One that has changes says that it is out of date. */
  catchUp() {
    const { editor } = this;
    const { session } = editor;
    const { draft, entry, catalogue } = session;
    if (this.#isSaving) return; // The new version may be this tab's own.
    if (
      entry &&
      entry.kind !== "deleted" &&
      (!draft.isChanged || same(draft.state.document, entry.document)) &&
      (entry.version ?? 0) >= (draft.version ?? 0)
    ) {
      const wasChanged = draft.isChanged;
      draft.rebase(entry);
      draft.state = { ...draft.state, document: entry.document };
      if (wasChanged) editor.keeper.keep(draft, catalogue);
    }
    // The teacher may have locked a setting since it was changed.
    const locked = (entry?.locked ?? []).filter((name) => !same(draft.state.document[name], entry?.document[name]));
    draft.state = {
      ...draft.state,
      document: { ...draft.state.document, ...Object.fromEntries(locked.map((name) => [name, entry?.document[name]])) },
    };
    const outdated = draft.outdated(catalogue);
    if (!outdated.length) this.#difference = "";
    editor.say("outdated", outdated.length ? { tone: "caution", ...this.#about(outdated) } : undefined);
  }

  /** @param {boolean} asCopy */
  async #send(asCopy) {
    const { editor } = this;
    const { session } = editor;
    const { draft } = session;
    const [sent, before, task] = [draft.state, draft.stored, editor.taskBar.task.value];
    await editor.keeper.flush(); // Or it could arrive after the save, and be taken for a new change.
    /** @type {{ saved?: Entry, team?: string[], conflict?: string }} */
    const { saved, team = [], conflict } = await editor.server.call("save", { draft: before, task, as_copy: asCopy });
    await editor.reload();
    this.#isSaving = false;
    if (!saved) {
      const isExplained = draft.outdated(session.catalogue).length;
      editor.say("saving", {
        tone: "failed",
        lines: [isExplained ? "Not saved. Choose what to keep." : `${conflict}`],
      });
      return this.catchUp();
    }
    const state = draft.state === sent ? { document: saved.document, members: {}, refused: {} } : draft.state;
    editor.keeper.forget(before, session.catalogue);
    draft.rebase(saved);
    Object.assign(draft, { state, isBorrowed: false });
    for (const old of [draft.state, ...draft.undos, ...draft.redos]) upToDate(old, session.catalogue.agents);
    editor.keeper.keep(draft, session.catalogue);
    this.#otherTabs.postMessage("saved");
    if (session !== editor.session) return;
    editor.memory.put("rest for", saved.key);
    if (task.trim() === (before.base.example_task ?? "")) editor.taskBar.setTask(saved.document.example_task ?? "");
    const names = team.map((name) => `“${name}”`).join(", ");
    const changed = session.catalogue.agents.filter(({ key }) => key in sent.members);
    const lines = [...(changed.length && saved.version === before.version ? [] : [saved]), ...changed].map(
      ({ document, version }) => `Saved “${document.name}” as version ${version}.`,
    );
    if (sent.document.agents?.length && names) lines.push(`It works with ${names}, on the Agents page.`);
    editor.say("saving", { tone: "done", lines });
    this.catchUp();
    session.changed();
    editor.report();
  }

  /** @param {Entry[]} outdated */
  #about(outdated) {
    const { editor } = this;
    const lines = outdated.map(({ kind, version, document }) => {
      const what = {
        deleted: "deleted",
        handout: "changed by your teacher",
        example: "",
        saved: `saved as version ${version} somewhere else`,
      }[kind];
      return `“${document.name}” was ${what} after you opened it.`;
    });
    const isHandout = editor.session.entry?.kind === "handout";
    const copy = { label: "Save mine as a copy", act: () => this.save(true) };
    /** @type {Press[]} */
    const buttons = outdated.some(({ kind }) => kind === "deleted")
      ? [copy]
      : [
          { label: "Use the newer one", act: () => this.#settle(outdated, false) },
          { label: "Keep mine", act: () => this.#settle(outdated, true) },
          ...(isHandout || outdated.some(({ key }) => key !== editor.session.draft.key) ? [] : [copy]),
          { label: "Show the difference", act: () => this.#showDifference(), isOff: Boolean(this.#difference) },
        ];
    return { lines, buttons, detail: this.#difference };
  }

  async #showDifference() {
    const { server, session } = this.editor;
    /** @type {{ text: string }} */
    const { text } = await server
      .call("difference", { draft: session.draft.stored })
      .catch((error) => ({ text: wordsOf(error) }));
    this.#difference = `Lines with - are in the newer one. Lines with + are yours.\n\n${text}`;
    this.catchUp();
  }

  /**
   * @param {Entry[]} outdated
   * @param {boolean} keepsMine
   */
  #settle(outdated, keepsMine) {
    const { session } = this.editor;
    const { draft, catalogue } = session;
    const own = outdated.find(({ key }) => key === draft.key);
    if (own) draft.rebase(own);
    draft.change((state) => {
      upToDate(state, outdated);
      if (keepsMine) return;
      for (const { key } of outdated) delete state.members[key];
      if (own) Object.assign(state, { document: own.document, refused: {} });
      pruneMembers(state, catalogue);
    });
    this.editor.say("saving");
    this.catchUp();
    session.changed();
  }
}

/**
 * From here on, its changes to these sub-agents count against their newest versions.
 * @param {State} state
 * @param {Entry[]} entries
 */
function upToDate({ members }, entries) {
  for (const { key, version } of entries) if (members[key]) members[key].version = version;
}
