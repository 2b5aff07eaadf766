// A source, opened at its passage or its table.

import { ask, button, element } from "../dom.js";

/** @import { Fetched, Passage, PassagePart, SourcePage } from "./types.js" */

export class SourceDialog {
  /**
   * `load` fetches a page of a source, and `address` spells out one of the run's addresses.
   * @param {HTMLDialogElement} dialog
   * @param {(place: string, page?: number) => Promise<Fetched<SourcePage>>} load
   * @param {(path: string) => string} address
   */
  constructor(dialog, load, address) {
    this.dialog = dialog;
    this.load = load;
    this.address = address;
    dialog.onclick = (event) => event.target === dialog && dialog.close();
  }

  /**
   * @param {string} place
   * @param {number} [page]
   */
  async open(place, page) {
    this.show(await this.load(place, page), place);
  }

  /**
   * With no place, it is a file that the run wrote.
   * @param {Fetched<SourcePage>} answer
   */
  show(answer, place = "") {
    const found = "error" in answer ? null : answer;
    const close = button("Close", "link", () => this.dialog.close());
    const notes = (found?.notes ?? []).map((note) => element("p", "text caution", note));
    const error = "error" in answer && element("p", "", answer.error);
    const text = element("div", "scroll", ...notes, ...(found?.passages ?? []).map(passage), error);
    text.tabIndex = 0;
    // Made by the server, which lets none of the file's own HTML through.
    if (found?.html) text.append(Object.assign(element("div", "rendered"), { innerHTML: found.html }));
    const header = element("header", "", element("h3", "", found?.file ?? "Source"), close);
    this.dialog.replaceChildren(element("div", "sheet", header, text, found?.sha256 && this.#footer(place, found)));
    if (!this.dialog.open) this.dialog.showModal();
    const chosen = text.querySelector(".chosen");
    if (chosen instanceof HTMLElement) text.scrollTop = chosen.offsetTop - text.offsetTop - 60;
  }

  /**
   * @param {string} place
   * @param {SourcePage} found
   */
  #footer(place, { file, sha256 = "", page, pages, now }) {
    const download = button("Download the file", "link", (pressed) =>
      ask(pressed, "download-file", { name: file, sha256 }),
    );
    if (!place) return element("footer", "", download);
    /** @type {(label: string, to: number) => HTMLElement} */
    const turn = (label, to) =>
      Object.assign(
        button(label, "link", () => this.open(place, to)),
        { disabled: !now && (to < 1 || to > pages) },
      );
    const isPdf = /\.pdf$/i.test(file);
    const original = element("a", "link", isPdf ? "Open the PDF" : "Download the file");
    Object.assign(original, {
      href: this.address(`files/${sha256}`) + (isPdf ? `#page=${now ?? page}` : ""),
      rel: "noreferrer",
      target: isPdf ? "_blank" : "",
    });
    const paging =
      pages > 1
        ? [turn("‹ Back", page - 1), element("span", "hint", `Page ${page} of ${pages}`), turn("Next ›", page + 1)]
        : [];
    return element("footer", "", ...(now ? [turn("See the page as it reads now", now)] : paging), original);
  }
}

/** @param {Passage} passage */
function passage({ parts, level, found, chosen }) {
  return element(level ? "h4" : "div", `text ${found ? "found" : ""} ${chosen ? "chosen" : ""}`, ...parts.map(part));
}

/** @param {PassagePart} content */
function part(content) {
  if ("text" in content) return Object.assign(element("div", "", content.text), { dir: "auto" });
  const { header, rows } = content;
  /** @type {(tag: "th" | "td") => (cells: string[]) => HTMLElement} */
  const row = (tag) => (cells) =>
    element(
      "tr",
      "",
      ...cells.map((cell) => Object.assign(element(tag, "", cell), { colSpan: cells.length > 1 ? 1 : 99 })),
    );
  const table = element(
    "table",
    "",
    header.length > 0 && element("thead", "", row("th")(header)),
    element("tbody", "", ...rows.map(row("td"))),
  );
  return Object.assign(element("div", "grid", table), { tabIndex: 0 });
}
