// The Diagnosis tab: what seems to be going wrong, the steps that show it, and what might help.

import { button, element, find, present, setText } from "../dom.js";

/** @import { Finding } from "./types.js" */

export class FindingsPanel {
  /** @type {{ findings: Finding[] | null, canFix: boolean } | undefined} */
  #shown;

  /**
   * @param {HTMLElement} panel
   * @param {(row: string) => void} onSelect
   * @param {(finding: string) => void} onFix
   */
  constructor(panel, onSelect, onFix) {
    this.onSelect = onSelect;
    this.onFix = onFix;
    this.list = find(panel, ".findings");
    this.count = find(panel, ".tally");
  }

  /**
   * `canFix` is false while the run is still going.
   * @param {Finding[] | null} findings
   * @param {boolean} canFix
   */
  draw(findings, canFix) {
    if (this.#shown?.findings === findings && this.#shown.canFix === canFix) return;
    this.#shown = { findings, canFix };
    const serious = (findings ?? []).filter((finding) => !finding.mild);
    setText(this.count, String(serious.length));
    this.count.hidden = !serious.length;
    const calm = !serious.length && element("p", "", "The log shows no fault.");
    const cards = [...serious, ...(findings ?? []).filter((finding) => finding.mild)].map((finding) =>
      this.#card(finding, canFix),
    );
    const hint = element(
      "p",
      "hint",
      `These checks read the run's log and ask no model, so they cannot tell whether an answer is true.${canFix ? " If it is not, press This is wrong, above the answer." : ""}`,
    );
    this.list.replaceChildren(...present([calm, ...cards, hint]));
  }

  /**
   * @param {Finding} finding
   * @param {boolean} canFix
   */
  #card({ id, title, text, steps, fix, mild }, canFix) {
    const chips = steps.map(([step, row]) => button(`Step ${step}`, "chip", () => this.onSelect(row)));
    const offer =
      fix &&
      canFix &&
      element(
        "p",
        "hint",
        button("Fix and run again", "link", () => this.onFix(id)),
        " ",
        fix,
      );
    return element(
      "article",
      `finding ${mild ? "notice" : "failed"}`,
      element("header", "chips", element("b", "", title), ...chips),
      element("p", "", text),
      offer,
    );
  }
}
