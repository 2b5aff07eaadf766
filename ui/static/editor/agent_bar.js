// The bar at the top: the agent's name and version, the menu of agents, the four tabs, Undo, Redo and Save.

import { button, element, find, findAll, setText } from "../dom.js";
import { typed } from "./fields.js";
import { nameField } from "./panels.js";
import { Session } from "./session.js";

/** @import { View } from "./editor.js" */
/** @import { Bound } from "./types.js" */

const GROUPS = {
  saved: "Your agents",
  handout: "From your teacher",
  work: "Examples from real work",
  example: "Simple examples",
};

export class AgentBar {
  /** @param {View} editor */
  constructor(editor) {
    const bar = find(editor.root, ".agent-bar");
    this.editor = editor;
    this.bar = bar;
    this.input = find(bar, ".agent-name input", HTMLInputElement);
    this.name = typed(() => this.#nameField(), this.input);
    this.menu = find(bar, ".agent-menu");
    this.tabs = findAll(bar, "[role=tab]");
    find(bar, ".choose-agent", HTMLButtonElement).popoverTargetElement = this.menu;
    this.menu.addEventListener("beforetoggle", ({ newState }) => {
      if (newState !== "open") return;
      this.#drawMenu();
      editor.reload().then(() => this.#drawMenu());
    });
    for (const [index, tab] of this.tabs.entries()) {
      tab.onclick = () => editor.showTab(tab.dataset.shows ?? "");
      tab.onkeydown = ({ key }) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        if (step) this.tabs.at((index + step) % this.tabs.length)?.focus();
      };
    }
    find(bar, ".undo").onclick = () => editor.undo();
    find(bar, ".redo").onclick = () => editor.undo(true);
    find(bar, ".save").onclick = () => editor.saver.save();
  }

  draw() {
    const { session, tab } = this.editor;
    const bound = this.#nameField();
    this.name.show(bound);
    this.input.ariaInvalid = String(Boolean(bound.refusal));
    find(this.bar, ".agent-name").dataset.text = this.input.value;
    const version = find(this.bar, ".version");
    setText(version, bound.refusal ? `Name: ${bound.refusal.why}` : standingOf(session));
    version.classList.toggle("problem", Boolean(bound.refusal));
    for (const one of this.tabs)
      one.ariaSelected = String(one.dataset.shows === ({ tool: "build", wrong: "watch" }[tab] ?? tab));
    find(this.bar, ".undo", HTMLButtonElement).disabled = !session.draft.undos.length;
    find(this.bar, ".redo", HTMLButtonElement).disabled = !session.draft.redos.length;
    find(this.bar, ".save").hidden = session.entry?.kind === "handout";
  }

  /**
   * The top agent's, whichever is on show.
   * @returns {Bound}
   */
  #nameField() {
    const { session } = this.editor;
    if (!this.editor.isReady) return /** @type {Bound} */ ({ field: { type: "line" } });
    const top = session.trail.length ? new Session(session.draft, session.catalogue, session.host) : session;
    return { ...nameField(top), isLocked: session.entry?.kind === "handout" };
  }

  #drawMenu() {
    const { editor, menu } = this;
    const { catalogue, draft } = editor.session;
    const changed = editor.keeper.all(catalogue);
    /** @type {(label: string, act: () => void, note?: string | false) => HTMLElement} */
    const choice = (label, act, note) => {
      const made = button(label, "", () => {
        menu.hidePopover();
        act();
      });
      if (note) made.append(element("small", "", note));
      return made;
    };
    /** @type {(key: string, name: string) => HTMLElement} */
    const agent = (key, name) => {
      const made = choice(name, () => editor.choose(key), changed.some((one) => one.key === key) && "unsaved changes");
      return Object.assign(made, { ariaCurrent: key === draft.key ? "true" : null });
    };
    /** @type {(title: string, rows: HTMLElement[]) => HTMLElement[]} */
    const group = (title, rows) => (rows.length ? [element("h2", "group-title", title), ...rows] : []);
    const unsaved = changed.filter(
      ({ key }) => !catalogue.agents.some((one) => one.key === key && one.kind !== "deleted"),
    );
    const rows = [
      choice("New agent", () => editor.newAgent()),
      ...(draft.isChanged ? [choice("Discard my changes", () => editor.saver.discard())] : []),
      ...group(
        "Not saved yet",
        unsaved.map(({ key, state }) => agent(key, state.document.name)),
      ),
      ...Object.entries(GROUPS).flatMap(([kind, title]) =>
        group(
          title,
          catalogue.agents
            .filter((one) => (one.isForWork ? "work" : one.kind) === kind)
            .map(({ key, document }) => agent(key, document.name)),
        ),
      ),
    ];
    const words = draft.key + rows.map((row) => row.textContent).join("\n");
    if (words !== menu.dataset.words) menu.replaceChildren(...rows);
    menu.dataset.words = words;
  }
}

/** @param {Session} session */
function standingOf({ draft, entry }) {
  const { isChanged, isBorrowed, version } = draft;
  if (entry?.kind === "handout") return isChanged ? "Your teacher's agent, with your changes" : "Your teacher's agent";
  if (isBorrowed && isChanged)
    return version ? `Version ${version}, with this run's settings` : "With this run's settings";
  if (version) return `Version ${version} · ${isChanged ? "" : "no "}unsaved changes`;
  return entry && !isChanged ? "An example. Save makes it yours." : "Not saved yet";
}
