// Telling the page what is on show, and asking it for things. ui/studio/editor.py is the other end.

/** @import { EditorData, Request } from "./types.js" */

export class Reports {
  /** The id of the opening that the editor has acted on. */
  opening = "";
  /** How often another agent has been chosen since. */
  visit = 0;
  /** @type {[number, Request][]} */
  pending = [];
  #asked = 0;
  #sent = 0;
  /** @type {(name: string, value: unknown) => void} */
  #setState = () => {};

  /**
   * Returns whether the page has a new opening.
   * @param {EditorData} data
   * @param {(name: string, value: unknown) => void} setState
   */
  hear({ opening, visit, heard }, setState) {
    const { id } = JSON.parse(opening);
    this.#setState = setState;
    this.pending = this.pending.filter(([number]) => id === this.opening && number > heard);
    if (id === this.opening) return false;
    [this.opening, this.visit, this.#asked] = [id, visit, heard];
    return true;
  }

  /** @param {Request} request */
  add(request) {
    this.pending.push([++this.#asked, request]);
  }

  /**
   * Each report differs from the last, so that it has the page drawn again even if there is no news.
   * @param {{ key: string, tab: string, task: string, isBorrowed: boolean }} shown
   */
  send(shown) {
    this.#setState("report", {
      ...shown,
      opening: this.opening,
      visit: this.visit,
      requests: this.pending,
      number: ++this.#sent,
    });
  }
}
