// The draft that is being edited, which of its agents and parts are on show, and what the server has found in it.

import { follow, lookUp, pruneMembers, same, setAt, strategyOf, valueAt } from "./document.js";

/** @import { Draft } from "./draft.js" */
/** @import { Server } from "./server.js" */
/** @import { Agent, Bound, Catalogue, Checked, Field, Message, Model, Request, State, ToolFacts, ToolUse, Wording } from "./types.js" */
/**
 * What a session needs of the editor round it.
 * @typedef {object} Host
 * @property {HTMLElement} root
 * @property {Server} server
 * @property {() => void} onChange
 * @property {() => void} draw
 * @property {(topic: string, message?: Message) => void} say
 * @property {(request: Request) => void} ask
 * @property {() => Promise<void>} reload
 * @property {() => void} chooseFiles
 * @property {(part: string) => void} use
 */

const CHECK_PAUSE_MILLISECONDS = 300;

/**
 * What a tool reads and calls, whatever it is named.
 * @param {ToolUse} use
 */
export const identityOf = ({ use, tool, agent, url, method, files, collections }) =>
  JSON.stringify([use, tool, agent, url, method, files, collections]);

export class Session {
  /** @type {string[]} The references that lead to the agent on show. */
  trail = [];
  /** The id of the part whose panel is open. Empty is whichever has the instructions. */
  part = "";
  /** The path of a field that is to get the focus. */
  focus = "";
  /** @type {Checked} */
  checked = { problems: [] };
  /** @type {Map<string, ToolFacts>} */
  facts = new Map();
  /** @type {Map<string, Wording[]>} */
  wordings = new Map();
  #timer = 0;
  #checks = 0;

  /**
   * @param {Draft} draft
   * @param {Catalogue} catalogue
   * @param {Host} host
   */
  constructor(draft, catalogue, host) {
    this.draft = draft;
    this.catalogue = catalogue;
    this.host = host;
  }

  get chain() {
    return follow(this.trail, this.draft.state, this.catalogue);
  }

  get shown() {
    const { chain } = this;
    return chain[chain.length - 1];
  }

  get agent() {
    return this.shown.document;
  }

  get strategy() {
    return strategyOf(this.agent, this.catalogue);
  }

  get entry() {
    return this.catalogue.agents.find(({ key }) => key === this.draft.key);
  }

  /** An agent that names no model has that of the agent above it. */
  get model() {
    return this.modelCalled(
      this.chain.findLast(({ document }) => document.model)?.document.model ?? this.catalogue.defaultModel,
    );
  }

  /**
   * @param {string} id
   * @returns {Model}
   */
  modelCalled(id) {
    const known = [...this.catalogue.models, ...(this.checked.models ?? [])];
    return known.find((model) => model.id === id) ?? { id, label: id, leaves: "", needsKey: false };
  }

  /** @param {string} reference */
  lookUp(reference) {
    return lookUp(reference, this.shown.scope, this.draft.state, this.catalogue);
  }

  /** @param {string} path */
  isLocked(path) {
    return Boolean(this.entry?.locked?.includes(this.trail.length ? "agents" : path.split(".")[0]));
  }

  /**
   * @param {(agent: Agent, state: State) => void} change It gets the agent on show.
   * @param {string} [field] The key of the field that is being typed in.
   */
  edit(change, field) {
    this.draft.change((state) => {
      const chain = follow(this.trail, state, this.catalogue, true);
      change(chain[chain.length - 1].document, state);
      pruneMembers(state, this.catalogue);
    }, field);
    this.changed(Boolean(field));
  }

  /**
   * For a change after which the paths under this one mean other things.
   * @param {string} path
   * @param {(agent: Agent, state: State) => void} change
   */
  restructure(path, change) {
    this.checked = { ...this.checked, problems: this.checked.problems.filter((one) => !one.path.startsWith(path)) };
    this.edit((agent, state) => {
      for (const key of Object.keys(state.refused)) if (key.startsWith(this.keyOf(path))) delete state.refused[key];
      change(agent, state);
    });
  }

  changed(isTyping = false) {
    this.trail = this.trail.slice(0, this.chain.length - 1); // Undo may have taken a sub-agent away.
    this.host.onChange();
    this.check(isTyping ? CHECK_PAUSE_MILLISECONDS : 0);
  }

  /**
   * @param {string} part
   * @param {string} focus
   */
  select(part, focus = "") {
    Object.assign(this, { part, focus });
    this.draft.endTyping();
    this.host.draw();
  }

  /**
   * Shows a sub-agent, or one further out.
   * @param {string[]} trail
   */
  enter(trail, part = "", focus = "") {
    this.trail = trail;
    this.checked = { problems: [] };
    this.select(part, focus);
    this.check();
  }

  /** @param {string} path */
  keyOf(path) {
    return `${JSON.stringify(this.trail)} ${path}`;
  }

  /**
   * Ties a field to its place in the agent on show.
   * @param {Field} field
   * @param {string} prefix
   * @param {Partial<Bound> & { put?: (agent: Agent, value: unknown, state: State) => void }} more `put` replaces the plain storing.
   * @returns {Bound}
   */
  bind(field, prefix = "", { put, ...more } = {}) {
    const [path, key] = [prefix + field.path, this.keyOf(prefix + field.path)];
    const isTyped = ["line", "text", "lines", "json", "whole", "number"].includes(field.type);
    /** @type {(agent: Agent, value: unknown) => void} */
    const store = (agent, value) => {
      const isUnset = value === undefined || same(value, field.default);
      const isGroupGone = isUnset && field.needs === field.path;
      setAt(agent, isGroupGone ? path.replace(/\.[^.]+$/, "") : path, isUnset ? undefined : value);
    };
    return {
      is: "field",
      key,
      path,
      field,
      value: valueAt(this.agent, path) ?? field.default,
      refusal: this.draft.state.refused[key],
      problem: this.checked.problems.find((one) => one.path === path),
      isLocked: this.isLocked(path) || (field.type === "model" && Boolean(this.entry?.locked?.includes("model"))),
      set: (value) =>
        this.edit(
          (agent, state) => {
            delete state.refused[key];
            (put ?? store)(agent, value, state);
          },
          isTyped ? key : undefined,
        ),
      refuse: (refusal) => this.edit((_, { refused }) => Object.assign(refused, { [key]: refusal }), key),
      ...more,
    };
  }

  /**
   * Leaves out those whose group is not there.
   * @param {Field[]} fields
   * @param {string} prefix
   */
  bindAll(fields, prefix = "") {
    const shown = fields.filter(({ needs, path }) => !needs || needs === path || valueAt(this.agent, prefix + needs));
    return shown.map((field) => this.bind(field, prefix));
  }

  /**
   * The agent at the end of a trail, as a draft of its own.
   * @param {string[]} trail
   */
  draftAt(trail) {
    const { stored } = this.draft;
    if (!trail.length) return stored;
    const [{ document, entry, scope }] = follow(trail, stored, this.catalogue).slice(-1);
    const nearby = scope.flatMap((agent) => agent.agents ?? []).filter((agent) => agent !== document);
    const members = {
      ...stored.members,
      ...(stored.version && { [stored.key]: { version: stored.version, document: stored.document } }),
    };
    const version = entry && (stored.members[entry.key]?.version ?? entry.version);
    const whole = { ...document, model: this.model.id, agents: nearby };
    return { key: entry?.key ?? "new:", version, base: document, document: whole, members, refused: {} };
  }

  /** Asks the server what it makes of the agent. Nothing waits for the answer. */
  check(pause = 0) {
    const number = ++this.#checks;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      const { tools } = this.agent;
      /** @type {Checked | undefined} */
      const checked = await this.host.server.call("check", { draft: this.draftAt(this.trail) }).catch(() => undefined);
      if (!checked || number !== this.#checks) return;
      for (const [index, facts] of (checked.tools ?? []).entries()) this.facts.set(identityOf(tools[index]), facts);
      this.checked = checked;
      this.host.draw();
    }, pause);
  }
}
