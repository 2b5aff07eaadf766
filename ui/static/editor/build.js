// The Build tab: the picture with the chosen part's panel beside it, or every panel in a list.

import { button, closestTo, element, find, findAll, setText } from "../dom.js";
import { layout } from "../picture/layout.js";
import { Picture, UNLIT } from "../picture/picture.js";
import { assignmentsOf } from "./document.js";
import { Form } from "./form.js";
import { buttons, fieldsIn, fold, given, note } from "./items.js";
import { addMember, moveMember, opener } from "./members.js";
import { outlineOf } from "./outline.js";
import { panelsOf } from "./panels.js";
import { problemsAt } from "./problems.js";
import { allowReordering } from "./reordering.js";

/** @import { Lighting, Outline } from "../picture/types.js" */
/** @import { Session } from "./session.js" */
/** @import { Item, Panel } from "./types.js" */

export const NARROW = "(max-width: 820px)";

export class Build {
  isList = matchMedia(NARROW).matches;
  /** @type {Panel[]} */
  panels = [];
  /** @type {Outline | undefined} */
  outline;
  /** @type {{ outline?: Outline, titles: Map<string, string> }} */
  #ofRun = { titles: new Map() };
  #trail = "";

  /**
   * @param {HTMLElement} root
   * @param {() => Session} session
   * @param {() => void} onChoose A part has been pressed.
   */
  constructor(root, session, onChoose) {
    this.root = root;
    this.session = session;
    this.board = find(root, ".board");
    this.picture = new Picture(this.board, { isEditable: true });
    this.inspector = new Form(find(root, ".inspector .fields"));
    this.list = new Form(find(root, ".listing"));
    this.board.addEventListener("click", (event) => {
      const part = closestTo(event, ".part")?.dataset.opens;
      if (!part) return;
      onChoose();
      if (part === "add-member") addMember(session());
      else session().select(part, part === "add-tool" ? "search" : "");
      if (part.startsWith("add-")) session().host.reload();
      if (!event.detail && !part.startsWith("add-")) this.#focus(""); // By the keyboard, the panel is many stops away.
      if (matchMedia(NARROW).matches) this.inspector.holder.scrollIntoView({ block: "nearest" });
    });
    this.board.addEventListener("dblclick", (event) => this.#open(closestTo(event, ".part")?.dataset.opens ?? ""));
    this.inspector.holder.addEventListener("keydown", ({ key, isComposing }) => {
      if (key === "Escape" && !isComposing) this.picture.elements.get(this.#chosen().id)?.focus();
    });
    allowReordering(this.board, this.picture, (from, to) => moveMember(session(), from, to));
    for (const choice of findAll(root, "button[data-layout]"))
      choice.onclick = () => {
        this.isList = choice.dataset.layout === "list";
        session().host.draw();
      };
  }

  /** @param {boolean} showsRun Then no part is chosen. */
  draw(showsRun) {
    const session = this.session();
    this.panels = panelsOf(session, this.isList);
    this.outline = outlineOf(session);
    const chosen = this.#chosen();
    this.root.dataset.layout = this.isList ? "list" : "picture";
    for (const choice of findAll(this.root, "button[data-layout]"))
      choice.ariaPressed = String(choice.dataset.layout === this.root.dataset.layout);
    [this.board.hidden, this.list.holder.hidden] = [this.isList, !this.isList];
    this.list.draw(this.isList ? this.#listed() : []);
    this.inspector.draw(this.isList ? [] : [this.#section(chosen)]);
    this.picture.draw(this.outline);
    for (const [id, drawn] of this.picture.elements) {
      const panel = this.panels.find((one) => one.id === id);
      const problems = panel ? problemsAt(session, panel, this.panels) : [];
      drawn.dataset.problem = problems.length ? (problems.every(({ isMild }) => isMild) ? "mild" : "wrong") : "";
      drawn.ariaDescription = problems.map(({ text }) => text).join(" ") || null;
      drawn.ariaCurrent = id === chosen.id && !showsRun ? "true" : null;
    }
    const canMove = this.outline.members.length > 1 ? " Drag one to move it, or press Alt and an arrow key." : "";
    setText(find(this.root, ".tip"), this.isList ? "" : `Drop files anywhere. Press any part to change it.${canMove}`);
    this.#drawTrail();
    if (session.focus) this.#focus(session.focus);
    session.focus = "";
  }

  /**
   * The agent may have been changed since the run began, so only the parts that are still the same are lit.
   * @param {Outline | undefined} outline The run's.
   * @param {Lighting} lighting
   */
  light(outline, lighting) {
    if (!outline || this.session().trail.length || outline.diagram.title !== this.outline?.diagram.title)
      return this.picture.light(UNLIT);
    if (outline !== this.#ofRun.outline)
      this.#ofRun = { outline, titles: new Map(layout(outline).parts.map(({ id, title }) => [id, title])) };
    /** @param {string} id */
    const isSame = (id) => {
      const whole = id.replace(/:tool:.*/, "");
      return this.#ofRun.titles.get(whole) === this.picture.plan.parts.find((part) => part.id === whole)?.title;
    };
    this.picture.light({
      ...lighting,
      lit: lighting.lit.filter(isSame),
      stateOf: (id) => (isSame(id) ? lighting.stateOf(id) : undefined),
    });
  }

  /**
   * Leads the person to a field.
   * @param {string} path
   */
  pointOut(path) {
    const session = this.session();
    const panel = panelsOf(session, this.isList).find(({ items }) => fieldsIn(items).some((one) => one.path === path));
    session.select(panel?.id ?? "", path);
    return Boolean(panel);
  }

  #chosen() {
    const { part } = this.session();
    const withInstructions = () =>
      this.panels.find(({ items }) => fieldsIn(items).some(({ path }) => path === "instructions"));
    return this.panels.find(({ id }) => id === part) ?? withInstructions() ?? this.panels[0];
  }

  /**
   * @param {Panel} panel
   * @returns {Item}
   */
  #section({ id, title, look, about, items }) {
    return {
      is: "section",
      key: `${id} ${this.session().trail.length}`,
      title,
      look,
      items: given([note("about", about), ...items]),
    };
  }

  /** @returns {Item[]} */
  #listed() {
    const session = this.session();
    const noun = session.strategy.diagram.boxes.find((box) => box.each)?.label.toLowerCase();
    const last = `member:${assignmentsOf(session.agent, session.catalogue).length - 1}`;
    const add = this.outline?.editing?.canAddMember && { label: `Add a ${noun}`, act: () => addMember(session) };
    const listed = this.panels.flatMap((panel) => {
      if (!/tool/.test(panel.id))
        return [panel.items.length && this.#section(panel), panel.id === last && buttons("add", add)];
      const isWrong = problemsAt(session, panel, this.panels).length > 0;
      const folded = fold(`${panel.title}${isWrong ? " (needs a look)" : ""}`, [
        note("about", panel.about),
        ...panel.items,
      ]);
      return folded && { ...folded, key: panel.id };
    });
    return given(listed);
  }

  /** @param {string} id */
  #open(id) {
    const session = this.session();
    const [kind, index] = id.split(":");
    const listed =
      kind === "tool" ? session.agent.tools : kind === "member" ? assignmentsOf(session.agent, session.catalogue) : [];
    opener(session, listed[Number(index)]?.agent)?.act();
  }

  #drawTrail() {
    const session = this.session();
    const { chain, trail, shown } = session;
    const holder = find(this.root, ".trail");
    const names = chain.map(({ document }) => document.name);
    holder.hidden = !trail.length;
    if (JSON.stringify([names, trail]) === this.#trail) return;
    this.#trail = JSON.stringify([names, trail]);
    const links = names
      .slice(0, -1)
      .map((name, depth) => button(`‹ ${name}`, "plain", () => this.session().enter(trail.slice(0, depth))));
    const about =
      shown.entry?.kind === "saved"
        ? "Save gives it a new version, for every agent that uses it."
        : "It is saved with the agent that uses it.";
    holder.replaceChildren(...links, element("b", "", shown.document.name), element("span", "", about));
  }

  /** @param {string} path Empty is the panel's first field. */
  #focus(path) {
    const { holder } = this.isList ? this.list : this.inspector;
    const field = path ? findAll(holder, "[data-path]").find((one) => one.dataset.path === path) : holder;
    for (let outer = field?.closest("details"); outer; outer = outer.parentElement?.closest("details"))
      outer.open = true;
    const control = field?.querySelector(
      ":is(input:not([type=radio]), input:checked, textarea, select, button):enabled",
    );
    if (control instanceof HTMLElement) control.focus();
    if (control instanceof HTMLInputElement && path) control.select();
  }
}
