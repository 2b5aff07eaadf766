import { button, copyButton, element, reveal, setText } from "./dom.js";

const LONG_TEXT = 600;

export class Timeline {
  #elements = new Map();
  #drafts = new Map();
  #pinned = true;

  constructor(list, onSelect) {
    this.list = list;
    const choose = (event) => {
      const row = event.target.closest("[data-id]");
      if (row) onSelect(row.dataset.id);
    };
    list.addEventListener("click", choose);
    list.addEventListener("keydown", (event) => event.key === "Enter" && !event.target.closest("button") && choose(event));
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
  }

  draw(rows, changed) {
    for (const id of changed) {
      const row = rows.get(id);
      if (!row) {
        this.#elements.get(id)?.remove();
        this.#elements.delete(id);
      } else if (row.kind === "step") {
        this.#drawStep(id, row);
      } else if (!this.#elements.has(id)) {
        this.#place(id, row, drawRow(row));
      }
    }
  }

  /** `drafts` maps a step's id to the [thought, answer] written so far. Unfinished text is never called an answer. */
  drawDrafts(drafts) {
    for (const [id, draft] of this.#drafts) {
      if (!(id in drafts)) {
        draft.remove();
        this.#drafts.delete(id);
      }
    }
    for (const [id, [thought, answer]] of Object.entries(drafts)) {
      const step = this.#elements.get(id);
      if (!step) continue;
      if (!this.#drafts.has(id)) this.#drafts.set(id, element("div", "draft", draftRow("thought", "Thought"), draftRow("task", "Writing")));
      const draft = this.#drafts.get(id);
      if (step.lastChild !== draft) step.append(draft);
      const [thoughtRow, answerRow] = draft.children;
      setText(thoughtRow.lastChild, thought || "Reading the packet…");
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
    row.classList.add("selected");
    reveal(this.list, row);
  }

  #drawStep(id, row) {
    if (!this.#elements.has(id)) {
      this.#place(id, row, element("section", "step", element("header", "", element("b", "", row.label), element("span", "meta"))));
    }
    setText(this.#elements.get(id).querySelector(".meta"), row.meta ?? "");
  }

  #place(id, row, drawn) {
    drawn.dataset.id = id;
    this.#elements.set(id, drawn);
    const above = this.#elements.get(row.under);
    if (above) above.after(drawn);
    else (this.#elements.get(row.parent) ?? this.list).append(drawn);
  }
}

function drawRow(row) {
  const text = element("div", "text", row.title && element("b", "", row.title, " "), row.code && element("code", "", row.code), row.text);
  const content = row.text ?? row.code;
  const footer = element("div", "meta", row.meta && element("span", "", row.meta));
  if (content.length > LONG_TEXT || content.split("\n").length > 8) {
    text.classList.add("clamped");
    footer.append(button("Show all", "link", (pressed) => (pressed.textContent = text.classList.toggle("clamped") ? "Show all" : "Show less")));
  }
  if (row.kind === "observation") footer.append(copyButton(content));
  const body = element("div", "body", row.failed && element("b", "failure", "Failed"), text, footer.firstChild && footer);
  const drawn = element("div", `row ${row.kind}`, element("span", "label", row.label), body);
  drawn.classList.toggle("failed", Boolean(row.failed));
  drawn.classList.toggle("absent", Boolean(row.absent));
  drawn.tabIndex = 0;
  return drawn;
}

function draftRow(kind, label) {
  return element("div", `row ${kind} writing`, element("span", "label", label), element("div", "text"));
}

export function drawEnding(card, ending) {
  card.hidden = !ending;
  if (!ending) return card.replaceChildren();
  card.className = `ending ${ending.answered ? "answer" : ending.calm ? "notice" : "failed"}`;
  const heading = element("header", "", element("h3", "label", ending.title), ending.text && copyButton(ending.text));
  const body = element("div", "scroll");
  if (ending.answered) {
    body.innerHTML = ending.html; // Made by the server's Markdown renderer, which lets no HTML or image through.
  } else {
    body.append(element("p", "", ending.why), element("p", "", element("b", "", "What to do: "), ending.advice));
    if (ending.found?.length) {
      const findings = ending.found.map((finding) => element("li", "", finding));
      body.append(element("p", "", element("b", "", "Found so far")), element("ul", "", ...findings));
    }
  }
  card.replaceChildren(heading, body);
}
