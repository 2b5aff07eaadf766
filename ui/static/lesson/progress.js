// Which screens of the course's web page are done. It never leaves the browser.

/** @import { Lesson, Screen } from "./types.js" */

const PLACE = "loopglass course";

export class Progress {
  /** @type {Set<string>} */
  #passed = new Set(stored());

  /** @type {(lesson: Lesson, screen: Screen) => void} */
  pass(lesson, screen) {
    this.#passed = new Set([...stored(), ...this.#passed, `${lesson.id} ${screen.key}`]); // Another tab may have added some.
    try {
      localStorage.setItem(PLACE, JSON.stringify([...this.#passed]));
    } catch {
      // Where storage is refused, progress lasts as long as the page.
    }
  }

  /**
   * The numbers of the screens that are still to do.
   * @param {Lesson} lesson
   */
  left({ id, screens }) {
    return [...screens.keys()].filter((n) => !screens[n].needsModel && !this.#passed.has(`${id} ${screens[n].key}`));
  }

  /** @param {Lesson} lesson */
  isBegun({ id, screens }) {
    return screens.some(({ key }) => this.#passed.has(`${id} ${key}`));
  }
}

/** @returns {string[]} */
function stored() {
  try {
    return [...JSON.parse(localStorage.getItem(PLACE) ?? "[]")];
  } catch {
    return [];
  }
}
