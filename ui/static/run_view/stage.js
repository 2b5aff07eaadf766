// Present: a run, or the talk, in large type. It is handed beats, and knows nothing else of them.

import { button, closestTo, element, focusedElement, setText } from "../dom.js";
import { Picture } from "../picture/picture.js";
import { Ballot } from "./ballot.js";
import { decisionAt, isBeforeChoice, numberedSlide, resultsBefore } from "./beats.js";
import { packetsUpTo, tableOf } from "./exhibits.js";
import { Room } from "./room.js";
import { countOf } from "./standing.js";

/** @import { Beat, Reply } from "./types.js" */

const FORWARD = ["ArrowRight", "ArrowDown", "PageDown", " ", "Enter"];
const BACK = ["ArrowLeft", "ArrowUp", "PageUp"];
const SPEEDS = { "Half speed": 0.5, "Normal speed": 1, "Double speed": 2 };
/** @type {Beat} */
const GUESS = { phase: "notice", tone: "guess", lead: "Your guess:", text: "What will it do next?" };

/**
 * Gives a box the largest `--fit`, up to 1, at which it fits. Fonts differ too much for any fixed size to be safe.
 * @param {HTMLElement} box
 * @param {number} least
 */
function shrink(box, least) {
  /** @param {number} scale */
  const fitsAt = (scale) => {
    box.style.setProperty("--fit", String(scale));
    return box.scrollHeight <= box.clientHeight + 1;
  };
  if (fitsAt(1)) return;
  let [low, high] = [least, 1];
  while (high - low > 0.01) {
    const middle = (low + high) / 2;
    [low, high] = fitsAt(middle) ? [middle, high] : [low, middle];
  }
  fitsAt(low);
}

export class Stage {
  #place = 0;
  #guessing = false;
  /** The vote is over, and its outcome is on show. */
  #isClosed = false;
  /** Where a turn was taken. Its beat may go before its result arrives, and the stage's own place then moves back. */
  #turnTakenAt = Infinity;
  #hasAskedOfRooms = false;
  /** @type {number | undefined} */
  #timer;
  /** @type {number | undefined} */
  #waitedAt;

  dialog = Object.assign(element("dialog", "stage"), { ariaLabel: "Presentation", tabIndex: -1 });
  asked = element("p", "asked");
  easel = element("div", "easel");
  picture = new Picture(this.easel, { largest: 3 });
  lead = element("p", "lead");
  sentence = element("p", "sentence");
  aside = element("p", "aside");
  caution = element("p", "caution");
  rows = element("div", "rows");
  ballot = new Ballot((reply) => this.#takeTurn(reply));
  words = element("div", "words", this.lead, this.sentence, this.rows, this.aside, this.ballot.element, this.caution);
  packets = element("p", "packets");
  room = new Room(() => this.#drawBallot());
  notes = element("p", "notes");
  origin = element("p", "origin");
  back = button("‹ Back", "", () => this.#byHand(-1));
  next = button("Next ›", "", () => this.#byHand(+1));
  progress = element("span", "progress");
  play = button("Autoplay", "", () => this.#setPlaying(!this.#timer));
  speed = Object.assign(element("select"), { ariaLabel: "Speed" });
  guess = this.#toggle("Let the room guess");
  withPhones = Object.assign(
    button("Vote by phone", "", () => this.#letIn(!this.room.isOpen)),
    { hidden: true, ariaPressed: "false" },
  );
  withNotes = this.#toggle("Speaker notes");

  /**
   * @param {HTMLElement} holder
   * @param {() => { beats: Beat[], going: boolean }} show Gives what there is to show at this moment.
   * @param {(reply: Reply) => Promise<string | undefined>} [reply] Takes a turn, and gives what is wrong, if anything.
   */
  constructor(holder, show, reply) {
    this.reply = reply;
    this.holder = holder;
    this.show = show;
  }

  async open() {
    if (!this.show().beats.length) return; // The run has not arrived yet.
    if (!this.dialog.parentElement) this.#assemble();
    await document.documentElement.requestFullscreen?.().catch(() => {}); // Phones may refuse, and it works anyway.
    const { beats, going } = this.show();
    this.dialog.showModal();
    document.fonts.addEventListener("loadingdone", this.#fit);
    this.dialog.focus();
    this.#go(going ? beats.length - 1 : beats[0].notes ? this.#place : 0); // A talk goes on from where it was left.
    this.#setPlaying(going && !beats.at(-1)?.turn);
    if (this.withPhones.ariaPressed === "true") this.#letIn(true);
    if (!this.#hasAskedOfRooms) this.withPhones.hidden = !(await Room.isPossible());
    this.#hasAskedOfRooms = true;
  }

  close() {
    this.dialog.close();
  }

  /** For when a live run has more to show. */
  refresh() {
    if (!this.dialog.open) return;
    const { beats } = this.show();
    const result = beats.findIndex(({ phase }, at) => at >= this.#turnTakenAt && !["turn", "action"].includes(phase));
    if (result >= 0) this.#go(result);
    else this.#draw();
  }

  /** @param {boolean} isOn */
  #letIn(isOn) {
    this.withPhones.ariaPressed = String(isOn);
    if (isOn) this.guess.ariaPressed = "true";
    if (isOn) this.room.open();
    else this.room.close(true);
    this.#draw();
  }

  /** @param {Reply} reply */
  async #takeTurn(reply) {
    this.#turnTakenAt = this.#place;
    const problem = await this.reply?.(reply);
    if (problem) this.#turnTakenAt = Infinity;
    else this.dialog.focus();
    return problem;
  }

  get #decision() {
    const { beats } = this.show();
    return beats[this.#place]?.turn || (this.#guessing && this.room.isOpen)
      ? decisionAt(beats, this.#place)
      : undefined;
  }

  /** @param {string} label */
  #toggle(label) {
    const toggle = button(label, "", () => {
      toggle.ariaPressed = String(toggle.ariaPressed !== "true");
      this.#go(this.#place);
    });
    toggle.ariaPressed = "false";
    return toggle;
  }

  #assemble() {
    const { dialog } = this;
    for (const [name, speed] of Object.entries(SPEEDS))
      this.speed.add(new Option(name, String(speed), false, speed === 1));
    this.words.ariaLive = "polite";
    const middle = element("div", "scene", this.easel, this.words);
    const controls = [
      this.back,
      this.next,
      this.progress,
      this.play,
      this.speed,
      this.guess,
      this.withPhones,
      this.withNotes,
    ];
    const exit = button("Exit", "", () => this.close());
    const foot = element("div", "foot", this.origin, this.packets);
    dialog.append(
      this.asked,
      element("div", "floor", middle, this.room.card),
      this.notes,
      foot,
      element("div", "controls", ...controls, exit),
    );
    new ResizeObserver(() => requestAnimationFrame(this.#fit)).observe(middle);
    dialog.addEventListener("keydown", (event) => this.#key(event));
    // A clicker's keys must still work after a button was clicked, or has been disabled under the pointer.
    dialog.addEventListener(
      "click",
      (event) => event.detail && !closestTo(event, "select, form") && dialog.focus(),
      true,
    );
    dialog.addEventListener("close", () => {
      this.#setPlaying(false);
      this.room.close(false);
      document.fonts.removeEventListener("loadingdone", this.#fit);
      if (document.fullscreenElement) document.exitFullscreen();
    });
    this.holder.append(dialog);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    event.stopPropagation(); // The page has shortcuts of its own.
    const { key, target } = event;
    if ([" ", "Enter"].includes(key) && target !== this.dialog) return;
    if (target === this.speed && key.startsWith("Arrow")) return;
    const slide = numberedSlide(this.show().beats, key);
    if (FORWARD.includes(key) || BACK.includes(key)) this.#byHand(FORWARD.includes(key) ? +1 : -1);
    else if (key === "Home" || key === "End") this.#go(key === "Home" ? 0 : this.show().beats.length - 1);
    else if (slide >= 0) this.#go(slide);
    else return;
    event.preventDefault();
  }

  /** @param {number} direction */
  #byHand(direction) {
    this.#setPlaying(false);
    if (direction > 0) this.#advance();
    else this.#go(this.#guessing ? this.#place : this.#place - 1);
  }

  #advance() {
    const { beats } = this.show();
    const decision = this.#decision;
    const isChoice = isBeforeChoice(beats, this.#place) && (!this.room.isOpen || decisionAt(beats, this.#place));
    if (decision && (!this.#isClosed || decision.turn)) {
      this.#isClosed = true;
      this.#draw();
    } else if (this.guess.ariaPressed === "true" && isChoice && !this.#guessing) this.#go(this.#place, true);
    else this.#go(this.#place + 1);
  }

  /** @param {number} place */
  #go(place, guessing = false) {
    this.#place = Math.max(0, Math.min(place, this.show().beats.length - 1));
    [this.#guessing, this.#isClosed, this.#turnTakenAt] = [guessing, false, Infinity];
    this.#draw();
  }

  /**
   * Each beat stays up for about as long as it takes to read aloud.
   * @param {boolean} playing
   */
  #setPlaying(playing) {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (playing && this.#isOver) this.#go(0);
    const wait = () => {
      const letters = this.#place === this.#waitedAt ? -20 : this.sentence.textContent.length;
      this.#waitedAt = this.#place;
      this.#timer = setTimeout(
        () => {
          this.#advance();
          if (this.#guessing || this.#decision || this.#isOver) this.#setPlaying(false);
          else wait();
        },
        (1400 + 45 * letters) / Number(this.speed.value),
      );
    };
    if (playing) wait();
    setText(this.play, playing ? "Pause" : "Autoplay");
  }

  get #isOver() {
    const { beats, going } = this.show();
    return !going && this.#place === beats.length - 1;
  }

  #draw() {
    const { beats, going } = this.show();
    this.#place = Math.min(this.#place, beats.length - 1); // A turn goes once it is taken.
    const beat = beats[this.#place];
    /** @type {Beat} */
    const shown = this.#guessing
      ? { ...GUESS, aside: beat.task === beat.text ? "" : `${beat.lead} ${beat.text}` }
      : beat;
    this.dialog.dataset.phase = shown.phase;
    this.dialog.classList.toggle("no-loop", !beat.outline);
    this.words.className = `words ${shown.turn ? "guess" : (shown.tone ?? shown.phase)}`;
    this.picture.draw(beat.outline);
    this.dialog.classList.toggle("wide-loop", this.picture.plan.width > 3 * this.picture.plan.height);
    this.picture.light({ lit: shown.lit ?? [], stateOf: () => undefined, count: countOf(shown) });
    setText(this.asked, beat.task === shown.text ? "" : (beat.task ?? ""));
    setText(this.lead, shown.lead);
    setText(this.sentence, shown.text);
    setText(this.aside, shown.turn ? resultsBefore(beats, this.#place) : (shown.aside ?? ""));
    this.rows.replaceChildren(...(shown.table ? [tableOf(shown.table)] : []));
    this.packets.replaceChildren(...packetsUpTo(beats, this.#place));
    setText(this.caution, shown.caution ?? "");
    setText(this.origin, beat.about ?? "");
    setText(this.notes, beat.notes ?? "");
    this.sentence.classList.toggle("long", shown.text.length > 100);
    this.withNotes.hidden = !beats[0].notes;
    this.notes.hidden = this.withNotes.ariaPressed !== "true";
    setText(this.progress, `${this.#place + 1} of ${beats.length}${going ? ", live" : ""}`);
    const focused = focusedElement(this.dialog);
    this.back.disabled = this.#place === 0 && !this.#guessing;
    this.next.disabled = this.#place === beats.length - 1 && !(beat.turn && this.room.isOpen && !this.#isClosed);
    if (focused?.matches(":disabled")) this.dialog.focus();
    this.#drawBallot();
  }

  /** The phones are told what the screen says, and no more. */
  #drawBallot() {
    const [beat, decision] = [this.show().beats[this.#place], this.#decision];
    if (!beat) return;
    const said = beat.task === beat.text ? "" : `${this.lead.textContent} ${this.sentence.textContent}`;
    const text = decision ? this.aside.textContent.slice(-600) : said.slice(0, 500);
    const screen = { task: beat.task, text, ballot: decision?.id, options: decision?.options };
    if (!this.#isClosed) this.room.show(screen);
    const outcome = this.ballot.draw(decision, this.room.counts, this.#isClosed);
    if (outcome) {
      setText(this.lead, "The vote is closed:");
      setText(this.sentence, outcome);
      this.sentence.classList.add("long");
    }
    if (outcome) this.room.show({ ...screen, text: "", is_closed: true, outcome });
    this.#fit();
  }

  #fit = () => {
    shrink(this.asked, 0.7); // A longer task ends in an ellipsis.
    shrink(this.words, 0.2);
  };
}
