import { appendInChunks, ask, button, copyButton, element, keepEndDrawn, reveal, setText, showOnly } from "../dom.js";
import { attachments, drawTable } from "./results.js";

const LONG_TEXT = 600;
const STATUS_WORDS = { running: "Working…", done: "Done", failed: "Failed", skipped: "Skipped", unfinished: "Not finished" };

export class Timeline {
  #elements = new Map();
  #drafts = new Map();
  #pinned = true;

  constructor(list, foldAll, onSelect) {
    Object.assign(this, { list, foldAll });
    foldAll.onclick = () => {
      const folding = foldAll.textContent === "Fold all";
      for (const section of list.querySelectorAll(".section")) fold(section, folding);
      foldAll.textContent = folding ? "Unfold all" : "Fold all";
    };
    const choose = (event) => {
      const row = event.target.closest("[data-id]");
      if (row) onSelect(row.dataset.id);
    };
    list.addEventListener("click", choose);
    list.addEventListener("keydown", (event) => event.key === "Enter" && !event.target.closest("button, a") && choose(event));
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

  draw(rows, changed) {
    for (const id of changed) {
      const row = rows.get(id);
      if (row?.kind === "step") this.#drawStep(id, row);
      else if (row?.kind === "section") this.#drawSection(id, row);
      else if (row && !this.#elements.has(id)) this.#place(id, row, drawRow(row));
    }
    showOnly([...changed].flatMap((id) => this.#elements.get(id) ?? []), (drawn) => rows.has(drawn.rowId));
    if (changed.size) keepEndDrawn(this.list);
  }

  /** `drafts` maps a step's id to its [thought, answer, share read] so far. Unfinished text is never called an answer. */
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
      if (!this.#drafts.has(id)) this.#drafts.set(id, element("div", "draft", draftRow("thought", "Thought"), draftRow("task", "Writing")));
      const draft = this.#drafts.get(id);
      if (step.lastChild !== draft) step.append(draft);
      const [thoughtRow, answerRow] = draft.children;
      setText(thoughtRow.lastChild, thought || `Reading what it was sent… ${read}`);
      setText(answerRow.lastChild, answer);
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

  select(id) {
    this.list.querySelector(".selected")?.classList.remove("selected");
    const row = this.#elements.get(id);
    if (!row) return;
    for (let around = row.parentElement; around !== this.list; around = around.parentElement) {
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

  /** Selects a row and keeps it at the top, however the run goes on. */
  holdAt(id) {
    this.select(id);
    this.#pinned = false;
    const row = this.#elements.get(id);
    const shown = row?.closest(".step") ?? row;
    if (shown) this.list.scrollTop += shown.getBoundingClientRect().top - this.list.getBoundingClientRect().top - 8;
  }

  #drawStep(id, row) {
    if (!this.#elements.has(id)) {
      this.#place(id, row, element("section", "step", element("header", "", element("b", "", row.label), element("span", "model", row.text), whatIf(row), element("span", "meta"))));
    }
    setText(this.#elements.get(id).firstChild.lastChild, row.meta ?? "");
  }

  #drawSection(id, row) {
    if (!this.#elements.has(id)) {
      const toggle = element("button", "fold", row.label);
      const section = element("section", "section", element("header", "", toggle, element("span", "gist"), element("span", "meta")));
      toggle.nextSibling.onclick = () => fold(section, false);
      toggle.onclick = () => fold(section, !section.matches(".folded"));
      fold(section, row.folded);
      this.#place(id, row, section);
      this.foldAll.hidden = false;
    }
    const section = this.#elements.get(id);
    section.dataset.status = row.status;
    const [, gist, meta] = section.firstChild.children;
    gist.replaceChildren(element("span", "brief", row.text), element("span", "outcome", row.result?.slice(0, 300)));
    setText(meta, row.meta ?? STATUS_WORDS[row.status]);
  }

  #place(id, row, drawn) {
    drawn.rowId = drawn.dataset.id = id;
    this.#elements.set(id, drawn);
    const above = this.#elements.get(row.under);
    if (above) above.after(drawn);
    else if (this.#elements.has(row.parent)) this.#elements.get(row.parent).append(drawn);
    else appendInChunks(this.list, drawn);
  }
}

function fold(section, folded) {
  section.classList.toggle("folded", folded);
  section.querySelector(".fold").ariaExpanded = !folded;
}

function drawRow(row) {
  const lines = (row.lines ?? []).map(([mark, line]) => element("div", mark, element("span", "", line), mark && element("i", "", mark)));
  const text = element("div", "text", row.title && element("b", "", row.title, " "), row.code && element("code", "", row.code), row.text, ...lines);
  const content = row.text ?? row.code ?? "";
  const footer = element("div", "meta", row.meta && element("span", "", row.meta));
  const table = row.table && drawTable(row.table);
  if (table) {
    text.hidden = true;
    const swap = (pressed) => {
      [table.hidden, text.hidden] = [text.hidden, table.hidden];
      pressed.textContent = table.hidden ? "As a table" : "As the model got it";
    };
    footer.append(button("As the model got it", "link", swap));
  } else if (content.length > LONG_TEXT || content.split("\n").length > 8) {
    text.classList.add("clamped");
    footer.append(button("Show all", "link", (pressed) => (pressed.textContent = text.classList.toggle("clamped") ? "Show all" : "Show less")));
  }
  if (row.kind === "observation" && content) footer.append(copyButton(content));
  if (row.kind === "observation" && row.seq) footer.append(whatIf(row));
  const mark = row.mark && element("div", "mark", element("b", "", row.mark), row.was && element("span", "", `It was: ${row.was}`));
  const body = element("div", "body", row.failed && element("b", "failure", row.failed), text, table, attachments(row), mark, footer.firstChild && footer);
  const drawn = element("div", `row ${row.kind}`, element("span", "label", row.label), body, row.kind !== "observation" && row.seq && whatIf(row));
  if (row.failed) drawn.classList.add("failed");
  drawn.classList.toggle("absent", Boolean(row.absent));
  drawn.tabIndex = 0;
  return drawn;
}

function whatIf({ seq }) {
  return button("What if…", "link what-if", (pressed) => ask(pressed, "what-if", seq));
}

function draftRow(kind, label) {
  return element("div", `row ${kind} writing`, element("span", "label", label), element("div", "text"));
}
