// The Diagnosis tab: what seems to be going wrong, the steps that show it, and what might help.

import { button, element, setText } from "../dom.js";

export class FindingsPanel {
  #shown;

  constructor(panel, onSelect, onFix) {
    Object.assign(this, { onSelect, onFix, list: panel.querySelector(".findings"), count: panel.querySelector(".tally") });
  }

  /** `canFix` is false while the run is still going. */
  draw(findings = null, canFix) {
    if (this.#shown?.findings === findings && this.#shown.canFix === canFix) return;
    this.#shown = { findings, canFix };
    const serious = (findings ?? []).filter((finding) => !finding.mild);
    setText(this.count, String(serious.length));
    this.count.hidden = !serious.length;
    const calm = !serious.length && element("p", "", "Nothing looks wrong so far.");
    const cards = [...serious, ...(findings ?? []).filter((finding) => finding.mild)].map((finding) => this.#card(finding, canFix));
    const hint = element("p", "hint", "These checks read the run's log and ask no model. They cannot tell whether an answer is true.");
    this.list.replaceChildren(...[calm, ...cards, hint].filter(Boolean));
  }

  #card({ id, title, text, steps, fix, mild }, canFix) {
    const chips = steps.map(([step, row]) => button(`Step ${step}`, "chip", () => this.onSelect(row)));
    const offer = fix && canFix && element("p", "hint", button("Fix and run again", "link", () => this.onFix(id)), " ", fix);
    return element("article", `finding ${mild ? "notice" : "failed"}`, element("header", "chips", element("b", "", title), ...chips), element("p", "", text), offer);
  }
}
