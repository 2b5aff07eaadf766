// A source, opened at its passage or its table.

import { button, element } from "../dom.js";

export class SourceDialog {
  /** `load` fetches one of the run's addresses, and `address` spells one out. */
  constructor(dialog, load, address) {
    Object.assign(this, { dialog, load, address });
    dialog.onclick = (event) => event.target === dialog && dialog.close();
  }

  async open(place, page) {
    const found = await this.load(`sources/${place}`, page ? { page } : {});
    const close = button("Close", "link", () => this.dialog.close());
    const notes = (found.notes ?? []).map((note) => element("p", "text caution", note));
    const text = element("div", "scroll", ...notes, ...(found.passages ?? []).map(passage), found.error && element("p", "", found.error));
    text.tabIndex = 0;
    const header = element("header", "", element("h3", "", found.file ?? "Source"), close);
    this.dialog.replaceChildren(element("div", "sheet", header, text, found.sha256 && this.#footer(place, found)));
    if (!this.dialog.open) this.dialog.showModal();
    const chosen = text.querySelector(".chosen");
    if (chosen) text.scrollTop = chosen.offsetTop - text.offsetTop - 60;
  }

  #footer(place, { file, sha256, page, pages, now }) {
    const turn = (label, to) => Object.assign(button(label, "link", () => this.open(place, to)), { disabled: !now && (to < 1 || to > pages) });
    const isPdf = /\.pdf$/i.test(file);
    const original = element("a", "link", isPdf ? "Open the PDF" : "Download the file");
    Object.assign(original, { href: this.address(`files/${sha256}`) + (isPdf ? `#page=${now ?? page}` : ""), rel: "noreferrer", target: isPdf ? "_blank" : "" });
    const paging = pages > 1 ? [turn("‹ Back", page - 1), element("span", "hint", `Page ${page} of ${pages}`), turn("Next ›", page + 1)] : [];
    return element("footer", "", ...(now ? [turn("See the page as it reads now", now)] : paging), original);
  }
}

function passage({ parts, level, found, chosen }) {
  return element(level ? "h4" : "div", `text ${found ? "found" : ""} ${chosen ? "chosen" : ""}`, ...parts.map(part));
}

function part({ text, header, rows }) {
  if (!rows) return Object.assign(element("div", "", text), { dir: "auto" });
  const row = (tag) => (cells) => element("tr", "", ...cells.map((cell) => Object.assign(element(tag, "", cell), { colSpan: cells.length > 1 ? 1 : 99 })));
  const table = element("table", "", header.length > 0 && element("thead", "", row("th")(header)), element("tbody", "", ...rows.map(row("td"))));
  return Object.assign(element("div", "grid", table), { tabIndex: 0 });
}
