// One row of the timeline: a Thought, an Action, an Observation or a notice.

import { ask, button, copyButton, element, setText } from "../dom.js";
import { chips, drawTable, tableButton } from "./results.js";

/** @import { Row } from "./types.js" */

const LONG_TEXT = 600;

/** @param {Row} row */
export function drawRow(row) {
  const lines = (row.lines ?? []).map(([mark, line]) =>
    element("div", mark, element("span", "", line), mark && element("i", "", mark)),
  );
  const text = element(
    "div",
    "text",
    row.title && element("b", "", row.title, " "),
    row.code && element("code", "", row.code),
    row.text,
    ...lines,
  );
  if (row.html) {
    text.innerHTML = row.html; // Made by the server's Markdown renderer, which lets no HTML or image through.
    text.classList.add("rendered");
  }
  const content = row.text ?? row.code ?? "";
  const footer = element("div", "meta", row.meta && element("span", "", row.meta));
  const table = row.table && drawTable(row.table);
  if (table) {
    text.hidden = true;
    /** @param {HTMLElement} pressed */
    const swap = (pressed) => {
      [table.hidden, text.hidden] = [text.hidden, table.hidden];
      pressed.textContent = table.hidden ? "As a table" : "As the model got it";
    };
    footer.append(button("As the model got it", "link", swap));
    if (row.table && row.table.rows.length > 1) footer.append(tableButton("XLSX", "link", row.table.place));
  } else if (content.length > LONG_TEXT || content.split("\n").length > 8) {
    text.classList.add("clamped");
    footer.append(
      button("Show all", "link", (pressed) =>
        setText(pressed, text.classList.toggle("clamped") ? "Show all" : "Show less"),
      ),
    );
  }
  if (row.kind === "observation" && content) footer.append(copyButton(content));
  if (row.kind === "observation" && row.seq) footer.append(whatIf(row));
  const told = row.told && Object.assign(element("pre", "told", row.told), { hidden: true, tabIndex: 0 });
  if (told) {
    /** @param {HTMLElement} pressed */
    const toggle = (pressed) => {
      told.hidden = !told.hidden;
      pressed.ariaExpanded = String(!told.hidden);
    };
    footer.append(Object.assign(button("What the model was told", "link", toggle), { ariaExpanded: "false" }));
  }
  const mark =
    row.mark &&
    element("div", "mark", element("b", "", row.mark), row.was && element("span", "", `It was: ${row.was}`));
  const body = element(
    "div",
    "body",
    row.failed && element("b", "failure", row.failed),
    text,
    table,
    chips(row),
    row.chooser && element("div", "chooser", row.chooser),
    row.caution && element("p", "caution", row.caution),
    mark,
    footer.firstChild && footer,
    told,
  );
  const drawn = element(
    "div",
    `row ${row.kind}`,
    element("span", "label", row.label),
    body,
    row.kind !== "observation" && row.seq && whatIf(row),
  );
  if (row.failed) drawn.classList.add("failed");
  drawn.classList.toggle("absent", Boolean(row.absent));
  drawn.tabIndex = 0;
  return drawn;
}

/** @param {Row} row */
export function whatIf({ seq }) {
  return button("What if…", "link what-if", (pressed) => seq && ask(pressed, "what-if", seq));
}

/**
 * @param {string} kind
 * @param {string} label
 */
export function draftRow(kind, label) {
  return element("div", `row ${kind} writing`, element("span", "label", label), element("div", "text"));
}
