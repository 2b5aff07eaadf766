// The list of what happened: sections hold steps, and steps hold rows.

import { closestTo, element, find, findAll, reveal, setText } from "../dom.js";
import { appendInChunks, keepEndDrawn, showOnly } from "./chunks.js";
import { draftRow, drawRow, whatIf } from "./rows.js";

/** @import { Drafts, Row } from "./types.js" */

const STATUS_WORDS = {
  running: "Working…",
  done: "Done",
  failed: "Failed",
  skipped: "Skipped",
  unfinished: "Not finished",
};

export class Timeline {
  /** @type {Map<string, HTMLElement>} */
  #elements = new Map();
  /** @type {Map<string, HTMLElement>} */
  #drafts = new Map();
  /** @type {WeakMap<Element, string>} */
  #ids = new WeakMap();
  #pinned = true;

  /**
   * @param {HTMLElement} list
   * @param {HTMLElement} foldAll
   * @param {(id: string) => void} onSelect
   */
  constructor(list, foldAll, onSelect) {
    this.list = list;
    this.foldAll = foldAll;
    foldAll.onclick = () => {
      const folding = foldAll.textContent === "Fold all";
      for (const section of list.querySelectorAll(".section")) fold(section, folding);
      foldAll.textContent = folding ? "Unfold all" : "Fold all";
    };
    /** @param {Event} event */
    const choose = (event) => {
      const id = closestTo(event, "[data-id]")?.dataset.id;
      if (id) onSelect(id);
    };
    list.addEventListener("click", choose);
    list.addEventListener(
      "keydown",
      (event) => event.key === "Enter" && !closestTo(event, "button, a") && choose(event),
    );
    let lastTop = 0;
    list.addEventListener("scroll", () => {
      const atBottom = list.scrollHeight - list.scrollTop - list.clientHeight < 24;
      if (atBottom || list.scrollTop < lastTop) this.#pinned = atBottom;
      lastTop = list.scrollTop;
    });
  }

  clear() {
    this.list.replaceChildren();
    this.#elements.clear();
    this.#drafts.clear();
    this.#pinned = true;
    Object.assign(this.foldAll, { hidden: true, textContent: "Fold all" });
  }

  /**
   * @param {Map<string, Row>} rows
   * @param {Set<string>} changed
   */
  draw(rows, changed) {
    for (const id of changed) {
      const row = rows.get(id);
      if (row?.kind === "step") this.#drawStep(id, row);
      else if (row?.kind === "section") this.#drawSection(id, row);
      else if (row && !this.#elements.has(id)) this.#place(id, row, drawRow(row));
    }
    const touched = [...changed].flatMap((id) => this.#elements.get(id) ?? []);
    showOnly(touched, (drawn) => rows.has(this.#ids.get(drawn) ?? ""));
    if (changed.size) keepEndDrawn(this.list);
  }

  /**
   * Unfinished text is never called an answer.
   * @param {Drafts} drafts
   */
  drawDrafts(drafts) {
    for (const [id, draft] of this.#drafts) {
      if (!(id in drafts)) {
        draft.remove();
        this.#drafts.delete(id);
      }
    }
    for (const [id, [thought, answer, read]] of Object.entries(drafts)) {
      const step = this.#elements.get(id);
      if (!step) continue;
      const draft =
        this.#drafts.get(id) ?? element("div", "draft", draftRow("thought", "Thought"), draftRow("task", "Writing"));
      this.#drafts.set(id, draft);
      if (step.lastChild !== draft) step.append(draft);
      const [thoughtRow, answerRow] = findAll(draft, ".row");
      setText(find(thoughtRow, ".text"), thought || read || "Reading what it was sent…");
      setText(find(answerRow, ".text"), answer);
      thoughtRow.classList.toggle("absent", !thought);
      thoughtRow.classList.toggle("writing", !answer);
      thoughtRow.hidden = !thought && Boolean(answer);
      answerRow.hidden = !answer;
    }
  }

  /** Keeps the newest row in sight, unless the person has scrolled up to read. */
  follow(force = false) {
    this.#pinned ||= force;
    if (this.#pinned) this.list.scrollTop = this.list.scrollHeight;
  }

  /** @param {string | null} id */
  select(id) {
    this.list.querySelector(".selected")?.classList.remove("selected");
    const row = id && this.#elements.get(id);
    if (!row) return;
    for (let around = row.parentElement; around && around !== this.list; around = around.parentElement) {
      if (around.matches(".folded")) fold(around, false);
    }
    row.classList.add("selected");
    reveal(this.list, row);
  }

  /** With every part unfolded. */
  readFromTop() {
    for (const section of this.list.querySelectorAll(".folded")) fold(section, false);
    this.#pinned = false;
    this.list.scrollTop = 0;
  }

  /**
   * Selects a row and keeps it at the top, however the run goes on.
   * @param {string} id
   */
  holdAt(id) {
    this.select(id);
    this.#pinned = false;
    const row = this.#elements.get(id);
    const shown = row?.closest(".step") ?? row;
    if (shown) this.list.scrollTop += shown.getBoundingClientRect().top - this.list.getBoundingClientRect().top - 8;
  }

  /**
   * @param {string} id
   * @param {Row} row
   */
  #drawStep(id, row) {
    let step = this.#elements.get(id);
    if (!step) {
      const parts = [
        element("b", "", row.label),
        element("span", "model", row.text),
        row.seq && whatIf(row),
        element("span", "meta"),
      ];
      step = element("section", "step", element("header", "", ...parts));
      this.#place(id, row, step);
    }
    setText(find(step.children[0], ".meta"), row.meta ?? "");
  }

  /**
   * @param {string} id
   * @param {Row} row
   */
  #drawSection(id, row) {
    const section = this.#elements.get(id) ?? this.#addSection(id, row);
    const { status = "running" } = row;
    section.dataset.status = status;
    const [, gist, meta] = section.children[0].children;
    gist.replaceChildren(element("span", "brief", row.text), element("span", "outcome", row.result?.slice(0, 300)));
    setText(meta, row.meta ?? STATUS_WORDS[status]);
  }

  /**
   * @param {string} id
   * @param {Row} row
   */
  #addSection(id, row) {
    const [toggle, gist] = [element("button", "fold", row.label), element("span", "gist")];
    const section = element("section", "section", element("header", "", toggle, gist, element("span", "meta")));
    gist.onclick = () => fold(section, false);
    toggle.onclick = () => fold(section, !section.matches(".folded"));
    fold(section, Boolean(row.folded));
    this.#place(id, row, section);
    this.foldAll.hidden = false;
    return section;
  }

  /**
   * @param {string} id
   * @param {Row} row
   * @param {HTMLElement} drawn
   */
  #place(id, row, drawn) {
    drawn.dataset.id = id;
    this.#ids.set(drawn, id);
    this.#elements.set(id, drawn);
    const above = row.under && this.#elements.get(row.under);
    const holder = row.parent && this.#elements.get(row.parent);
    if (above) above.after(drawn);
    else if (holder) holder.append(drawn);
    else appendInChunks(this.list, drawn);
  }
}

/**
 * @param {Element} section
 * @param {boolean} folded
 */
function fold(section, folded) {
  section.classList.toggle("folded", folded);
  find(section, ".fold").ariaExpanded = String(!folded);
}
