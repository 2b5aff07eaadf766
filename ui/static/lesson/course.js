// The course as one web page. Python has worked out what each answer leads to, as it does for the app.

import { button, element, find, findAll, present, setText } from "../dom.js";
import { View as Talk } from "../run_view/talk.js";
import { View as RunView } from "../run_view/view.js";
import { View as ActivityView } from "./activity.js";
import { Progress } from "./progress.js";

/** @import { ViewUpdate } from "../types.js" */
/** @import { Course, Lesson, OnShow, Verdict } from "./types.js" */

const NEEDS_MODEL =
  "This challenge needs a model, so do it in Loopglass itself. The lesson counts as finished without it.";
const setTriggerValue = () => {};

/** @type {(label: string, className: string, lesson?: Lesson, number?: number) => HTMLElement} */
const link = (label, className, lesson, number = 0) =>
  Object.assign(element("a", className, label), { href: lesson ? `#${lesson.id}/${number + 1}` : "#" });

export class View {
  progress = new Progress();
  /** @type {Lesson[]} */
  lessons = [];

  /** @param {ParentNode} host */
  constructor(host) {
    /** @param {string} name */
    this.part = (name) => find(host, `.course .${name}`);
    this.runView = new RunView(this.part("lesson-run"));
    this.activity = new ActivityView(host);
    addEventListener("hashchange", () => this.#follow());
  }

  /** @param {ViewUpdate<Course>} component */
  update({ data }) {
    this.lessons = data.lessons;
    new Talk(this.part("talk-host")).update({ data, setTriggerValue });
    this.part("speaker-notes").innerHTML = data.notes;
    this.part("glossary").innerHTML = data.glossary;
    this.#follow();
  }

  #follow() {
    const [id, place] = location.hash.slice(1).split("/");
    const lesson = this.lessons.find((one) => one.id === id);
    [this.part("contents").hidden, this.part("lesson").hidden] = [Boolean(lesson), !lesson];
    for (const name of ["choices", "verdict"]) this.part(name).replaceChildren();
    this.activity.destroy();
    this.#showRun(null);
    const number = Math.max(0, Number.parseInt(place, 10) - 1 || 0);
    if (!lesson) this.#list();
    else if (number < lesson.screens.length) this.#screen(lesson, number);
    else this.#end(lesson);
    scrollTo(0, 0);
    findAll(this.part("said"), ".lesson-title").at(0)?.focus({ preventScroll: true });
  }

  #list() {
    const { lessons, progress } = this;
    const unfinished = lessons.filter((lesson) => progress.left(lesson).length);
    const standing = `You have finished ${lessons.length - unfinished.length} of ${lessons.length}.`;
    setText(
      this.part("standing-in-course"),
      `Short lessons, by doing. ${standing} Your progress stays in this browser.`,
    );
    const rows = lessons.map((lesson) => {
      const number = Number(/^(\d\d)-/.exec(lesson.id)?.[1]); // The teacher's guide goes by these.
      const [left, isBegun] = [progress.left(lesson), progress.isBegun(lesson)];
      const about = element(
        "div",
        "",
        element("b", "", number ? `${number}. ${lesson.title}` : lesson.title),
        element("p", "hint", lesson.summary),
      );
      const go = link(
        !left.length ? "Again" : isBegun ? "Go on" : "Start",
        lesson === unfinished[0] ? "go" : "plain",
        lesson,
        left[0],
      );
      go.ariaLabel = `${go.textContent}: ${lesson.title}`;
      return element(
        "li",
        "",
        about,
        isBegun && element("span", "hint", left.length ? `${left.length} to go` : "✓ Finished"),
        go,
      );
    });
    this.part("lessons").replaceChildren(...rows);
  }

  /**
   * @param {Lesson} lesson
   * @param {number} number
   */
  #screen(lesson, number) {
    const screen = lesson.screens[number];
    const isOnlyToRead =
      !screen.choices.length && !screen.needsModel && !["build", "play"].includes(screen.activity?.kind ?? "");
    const moveOn = () => {
      const isDone = !this.progress.left(lesson).includes(number) && !screen.needsModel;
      const onward = link(isDone ? "Next" : "Skip", isDone ? "go" : "", lesson, number + 1);
      this.part("moving-on").replaceChildren(
        number ? link("Back", "plain", lesson, number - 1) : element("span"),
        onward,
      );
    };
    /** @param {Verdict} verdict */
    const tell = ({ isRight, why }) => {
      if (isRight) this.progress.pass(lesson, screen);
      const verdict = Object.assign(this.part("verdict"), { className: `verdict ${isRight ? "right" : "wrong"}` });
      verdict.replaceChildren(element("b", "", isRight ? "✓ Yes." : "✕ Not quite."), ` ${why}`);
      verdict.scrollIntoView({ block: "nearest" });
      moveOn();
    };
    const choices = screen.choices.map((choice) =>
      button(choice.text, "plain", (pressed) => {
        for (const one of choices) one.dataset.mark = one !== pressed ? "" : choice.isRight ? "✓" : "✕";
        this.#showRun(choice.view);
        tell(choice);
      }),
    );
    if (isOnlyToRead) this.progress.pass(lesson, screen);
    setText(this.part("where"), `${number + 1} of ${lesson.screens.length}`);
    this.part("said").innerHTML = screen.words;
    this.part("choices").replaceChildren(
      ...choices,
      ...present([screen.needsModel && element("p", "hint", NEEDS_MODEL)]),
    );
    if (screen.activity)
      this.activity.update({
        data: { activity: JSON.stringify(screen.activity) },
        setTriggerValue: (_, verdict) => tell(/** @type {Verdict} */ (verdict)),
      });
    this.#showRun(screen.view);
    moveOn();
  }

  /** @param {Lesson} lesson */
  #end(lesson) {
    const [[skipped], next] = [this.progress.left(lesson), this.lessons[this.lessons.indexOf(lesson) + 1]];
    const title = Object.assign(
      element("h1", "lesson-title", skipped === undefined ? "✓ Lesson finished" : "Nearly there"),
      { tabIndex: -1 },
    );
    setText(this.part("where"), "");
    this.part("said").replaceChildren(title, element("b", "", lesson.title), element("p", "", lesson.summary));
    const ways = [
      skipped !== undefined && link("Do what you skipped", "plain", lesson, skipped),
      next && link("Next lesson", "go", next),
    ];
    this.part("moving-on").replaceChildren(...present(ways));
  }

  /** @param {OnShow | null} shown */
  #showRun(shown) {
    this.part("lesson-run").hidden = !shown;
    if (shown) Object.assign(saved, saved.runs?.[shown.run]);
    const data = shown ? { ...shown, status: saved.data.status, question: 0, recording: true } : { run: null };
    this.runView.update({ data: { ...data, setting: "lesson" }, setTriggerValue });
  }
}
