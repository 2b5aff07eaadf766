// Keeps drafts in three places. The tab has its own copy, so that a reload never brings another tab's changes. The
// server has the latest, for any browser. Until the server has it, the browser does, in case both are closed first.

import { Draft } from "./draft.js";

/** @import { Server } from "./server.js" */
/** @import { Catalogue, Stored } from "./types.js" */

const PAUSE_MILLISECONDS = 300;
const RETRY_MILLISECONDS = 3000;

/** A part of a browser's storage. It may be full, or forbidden. */
export class Shelf {
  /**
   * @param {"sessionStorage" | "localStorage"} storage
   * @param {string} name
   */
  constructor(storage, name) {
    this.storage = storage;
    this.prefix = `loopglass ${name} `;
  }

  /** @param {string} key */
  get(key) {
    return this.#using((storage) => JSON.parse(storage.getItem(this.prefix + key) ?? "null"));
  }

  keys() {
    const all = this.#using((storage) => Object.keys(storage)) ?? [];
    return all.filter((key) => key.startsWith(this.prefix)).map((key) => key.slice(this.prefix.length));
  }

  /**
   * Returns whether it is kept.
   * @param {string} key
   * @param {unknown} value Undefined removes it.
   */
  put(key, value) {
    this.#using((storage) => storage.removeItem(this.prefix + key));
    return (
      value === undefined ||
      Boolean(this.#using((storage) => [storage.setItem(this.prefix + key, JSON.stringify(value))]))
    );
  }

  /**
   * @template Value
   * @param {(storage: Storage) => Value} use
   */
  #using(use) {
    try {
      return use(window[this.storage]);
    } catch {
      return undefined;
    }
  }
}

export class Keeper {
  /** Something is held nowhere but in this page. */
  isAtRisk = false;
  /** @type {Map<string, Draft>} */
  #opened = new Map();
  /** @type {Map<string, Stored & { isDiscarded: boolean }>} */
  #unsent = new Map();
  #sending = Promise.resolve();
  #timer = 0;

  /**
   * @param {string} name Whose drafts they are.
   * @param {Server} server
   */
  constructor(name, server) {
    this.server = server;
    this.tab = new Shelf("sessionStorage", `${name} draft`);
    this.browser = new Shelf("localStorage", `${name} draft`);
    for (const key of this.browser.keys()) this.#unsent.set(key, this.browser.get(key));
  }

  /**
   * @param {string} key
   * @param {Catalogue} catalogue
   * @returns {Draft | undefined}
   */
  recall(key, { drafts }) {
    const opened = this.#opened.get(key);
    if (opened && !opened.isBorrowed && (opened.isChanged || !drafts.some((one) => one.key === key))) return opened;
    const stored = this.tab.get(key) ?? this.#unsent.get(key) ?? drafts.find((one) => one.key === key);
    return stored ? new Draft(stored) : undefined;
  }

  /**
   * Those that have changes, wherever they are kept.
   * @param {Catalogue} catalogue
   */
  all(catalogue) {
    const keys = new Set([...this.tab.keys(), ...this.#unsent.keys(), ...catalogue.drafts.map((one) => one.key)]);
    return [...keys].flatMap((key) => this.recall(key, catalogue) ?? []).filter((draft) => draft.isChanged);
  }

  /**
   * @param {Draft} draft
   * @param {Catalogue} catalogue
   */
  keep(draft, catalogue) {
    if (draft.isBorrowed) return;
    this.#opened.set(draft.key, draft);
    this.#put(draft.stored, draft.isChanged, catalogue);
  }

  /**
   * @param {Stored} stored
   * @param {Catalogue} catalogue
   */
  forget(stored, catalogue) {
    this.#opened.delete(stored.key);
    this.#put({ ...stored, document: stored.base, members: {}, refused: {} }, false, catalogue);
  }

  /** Resolves once the server has everything, or could not be reached. */
  flush() {
    clearTimeout(this.#timer);
    this.#sending = this.#sending.then(async () => {
      for (const [key, draft] of this.#unsent) {
        const isSent = await this.server.call(draft.isDiscarded ? "discard" : "keep", { draft }).catch(() => false);
        if (!isSent) this.#flushIn(RETRY_MILLISECONDS);
        if (!isSent || this.#unsent.get(key) !== draft) continue;
        this.#unsent.delete(key);
        this.browser.put(key, undefined);
      }
      this.isAtRisk &&= this.#unsent.size > 0;
    });
    return this.#sending;
  }

  /**
   * @param {Stored} stored
   * @param {boolean} isChanged
   * @param {Catalogue} catalogue
   */
  #put(stored, isChanged, catalogue) {
    const unsent = { ...stored, isDiscarded: !isChanged };
    catalogue.drafts = catalogue.drafts.filter(({ key }) => key !== stored.key);
    this.tab.put(stored.key, isChanged ? stored : undefined);
    this.isAtRisk ||= !this.browser.put(stored.key, unsent);
    this.#unsent.set(stored.key, unsent);
    this.#flushIn(PAUSE_MILLISECONDS);
  }

  /** @param {number} milliseconds */
  #flushIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), milliseconds);
  }
}
