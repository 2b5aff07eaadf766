// One agent's unsaved changes, with Undo and Redo.

import { same } from "./document.js";

/** @import { Agent, Catalogue, Entry, State, Stored } from "./types.js" */

const MOST_UNDONE = 200;

export class Draft {
  /** It shows a run's settings, which are not worth keeping unless the person changes them. */
  isBorrowed = false;
  /** @type {Record<string, Agent["strategy"]>} The options of strategies that were tried and left. */
  shelved = {};
  /** @type {State[]} */
  undos = [];
  /** @type {State[]} */
  redos = [];
  #lastField = "";

  /** @param {Pick<Stored, "key" | "version" | "base"> & Partial<State>} stored */
  constructor({ key, version, base, document = base, members = {}, refused = {} }) {
    this.key = key;
    this.version = version ?? undefined;
    this.base = base;
    /** @type {State} It is never changed, only replaced. */
    this.state = { document, members, refused };
  }

  get isChanged() {
    const { document, members, refused } = this.state;
    return !same(document, this.base) || Object.keys({ ...members, ...refused }).length > 0;
  }

  /** @returns {Stored} */
  get stored() {
    return { key: this.key, version: this.version, base: this.base, ...this.state };
  }

  /**
   * @param {(state: State) => void} change
   * @param {string} field What is typed in one field at a stretch is undone together.
   */
  change(change, field = "") {
    const next = structuredClone(this.state);
    change(next);
    if (same(next, this.state)) return;
    if (!field || field !== this.#lastField) this.undos = [...this.undos.slice(1 - MOST_UNDONE), this.state];
    [this.state, this.redos, this.#lastField, this.isBorrowed] = [next, [], field, false];
  }

  endTyping() {
    this.#lastField = "";
  }

  undo() {
    this.#move(this.undos, this.redos);
  }

  redo() {
    this.#move(this.redos, this.undos);
  }

  /**
   * @param {State[]} from
   * @param {State[]} to
   */
  #move(from, to) {
    const state = from.pop();
    if (!state) return;
    to.push(this.state);
    [this.state, this.#lastField] = [state, ""];
  }

  /**
   * From here on, changes count against this version.
   * @param {Entry} entry
   */
  rebase({ key, version, document }) {
    Object.assign(this, { key, version, base: document });
  }

  /**
   * The agents that were saved or deleted somewhere else after these changes to them began.
   * @param {Catalogue} catalogue
   * @returns {Entry[]}
   */
  outdated({ agents }) {
    return agents.filter(({ key, kind, version }) => {
      const ours = key === this.key ? this : this.state.members[key];
      return (
        ours?.version &&
        version &&
        (kind === "deleted" || ours.version < version || (kind === "handout" && ours.version !== version))
      );
    });
  }
}
