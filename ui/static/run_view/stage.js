// Present: a run, or the talk, in large type. It is handed beats, and knows nothing else of them.

import { button, element, setText } from "../dom.js";
import { addLoop, lightLoop } from "./loop.js";

const FORWARD = ["ArrowRight", "ArrowDown", "PageDown", " ", "Enter"];
const BACK = ["ArrowLeft", "ArrowUp", "PageUp"];
const SPEEDS = { "Half speed": 0.5, "Normal speed": 1, "Double speed": 2 };
const GUESS = { phase: "notice", tone: "guess", lead: "Your guess:", text: "What will it do next?" };

/** Each beat of a run, with the task and the words that say what the run is. */
export function beatsOf(patches) {
  const { origin, agent, model } = patches[0].state.about;
  const [about, task] = [origin || `${agent} · ${model}`, patches[0].state.beat.text];
  return patches.flatMap(({ state }) => (state.beat ? { about, task, ...state.beat } : []));
}

/** Gives a box the largest `--fit`, up to 1, at which it fits. Fonts differ too much for any fixed size to be safe. */
function shrink(box, least, fits = () => box.scrollHeight <= box.clientHeight + 1) {
  const fitsAt = (scale) => (box.style.setProperty("--fit", scale), fits());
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
  #timer = null;

  /** `show` gives the present { beats, going }. */
  constructor(holder, show) {
    Object.assign(this, { holder, show });
  }

  async open() {
    this.dialog ??= this.holder.appendChild(this.#build());
    await document.documentElement.requestFullscreen?.().catch(() => {}); // Phones may refuse, and it works anyway.
    const { beats, going } = this.show();
    this.dialog.showModal();
    document.fonts.addEventListener("loadingdone", this.#fit);
    this.dialog.focus();
    this.#go(going ? beats.length - 1 : beats[0].notes ? this.#place : 0); // A talk goes on from where it was left.
    this.#setPlaying(going);
  }

  close() {
    this.dialog?.close();
  }

  /** For when a live run has more to show. */
  refresh() {
    if (this.dialog?.open) this.#draw();
  }

  #build() {
    const part = (tag, name, ...children) => (this[name] = element(tag, name, ...children));
    const toggle = (label, name) => (this[name] = button(label, "", (pressed) => {
      pressed.ariaPressed = pressed.ariaPressed !== "true";
      this.#go(this.#place);
    }));
    this.speed = Object.assign(element("select", "", ...Object.entries(SPEEDS).map(([name, speed]) => new Option(name, speed, false, speed === 1))), { ariaLabel: "Speed" });
    const controls = [
      (this.back = button("‹ Back", "", () => this.#byHand(-1))),
      (this.next = button("Next ›", "", () => this.#byHand(+1))),
      part("span", "progress"),
      (this.play = button("Autoplay", "", () => this.#setPlaying(!this.#timer))),
      this.speed,
      toggle("Let the room guess", "guess"),
      toggle("Speaker notes", "withNotes"),
      button("Exit", "", () => this.close()),
    ];
    this.guess.ariaPressed = this.withNotes.ariaPressed = false;
    const words = part("div", "words", part("p", "lead"), part("p", "sentence"), part("p", "aside"));
    words.ariaLive = "polite";
    const middle = element("div", "scene", part("div", "loop"), words);
    const dialog = element("dialog", "stage", part("p", "asked"), middle, part("p", "notes"), part("p", "origin"), element("div", "controls", ...controls));
    addLoop(this.loop);
    new ResizeObserver(() => requestAnimationFrame(this.#fit)).observe(middle);
    dialog.addEventListener("keydown", (event) => this.#key(event));
    // A clicker's keys must still work after a button was clicked, or has been disabled under the pointer.
    dialog.addEventListener("click", (event) => event.detail && event.target !== this.speed && dialog.focus(), { capture: true });
    dialog.addEventListener("close", () => {
      this.#setPlaying(false);
      document.fonts.removeEventListener("loadingdone", this.#fit);
      if (document.fullscreenElement) document.exitFullscreen();
    });
    return Object.assign(dialog, { ariaLabel: "Presentation", tabIndex: -1 });
  }

  #key(event) {
    event.stopPropagation(); // The page has shortcuts of its own.
    const { key, target } = event;
    if (([" ", "Enter"].includes(key) && target !== this.dialog) || (target === this.speed && key.startsWith("Arrow"))) return;
    const part = this.show().beats.findIndex((beat) => beat.lead.startsWith(`${key}. `));
    if (FORWARD.includes(key) || BACK.includes(key)) this.#byHand(FORWARD.includes(key) ? +1 : -1);
    else if (key === "Home" || key === "End") this.#go(key === "Home" ? 0 : this.show().beats.length - 1);
    else if (/^\d$/.test(key) && part >= 0) this.#go(part);
    else return;
    event.preventDefault();
  }

  #byHand(direction) {
    this.#setPlaying(false);
    if (direction > 0) this.#advance();
    else this.#go(this.#place - !this.#guessing);
  }

  #advance() {
    const { beats } = this.show();
    const [now, coming] = [beats[this.#place], beats[this.#place + 1]];
    const isChoice = ["thought", "action", "answer"].includes(coming?.phase) && now.phase !== "thought";
    if (this.guess.ariaPressed === "true" && isChoice && !this.#guessing) this.#go(this.#place, true);
    else this.#go(this.#place + 1);
  }

  #go(place, guessing = false) {
    this.#place = Math.max(0, Math.min(place, this.show().beats.length - 1));
    this.#guessing = guessing;
    this.#draw();
  }

  /** Each beat stays up for about as long as it takes to read aloud. */
  #setPlaying(playing) {
    clearTimeout(this.#timer);
    this.#timer = null;
    if (playing && this.#isOver) this.#go(0);
    const wait = () => {
      const letters = this.#place === this.waitedAt ? -20 : this.sentence.textContent.length;
      this.waitedAt = this.#place;
      this.#timer = setTimeout(() => {
        this.#advance();
        if (this.#guessing || this.#isOver) this.#setPlaying(false);
        else wait();
      }, (1400 + 45 * letters) / this.speed.value);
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
    const beat = beats[this.#place];
    const shown = this.#guessing ? { ...GUESS, aside: beat.task === beat.text ? "" : `${beat.lead} ${beat.text}` } : beat;
    this.dialog.dataset.phase = shown.phase;
    this.dialog.classList.toggle("no-loop", Boolean(beat.alone) || beat.phase === "slide");
    this.words.className = `words ${shown.tone ?? shown.phase}`;
    lightLoop(this.loop, shown);
    const texts = { lead: shown.lead, sentence: shown.text, aside: shown.aside, origin: beat.about, notes: beat.notes };
    for (const [name, text] of Object.entries({ ...texts, asked: beat.task !== shown.text && beat.task })) setText(this[name], text || "");
    this.sentence.classList.toggle("long", shown.text.length > 100);
    this.withNotes.hidden = !beats[0].notes;
    this.notes.hidden = this.withNotes.ariaPressed !== "true";
    setText(this.progress, `${this.#place + 1} of ${beats.length}${going ? ", live" : ""}`);
    const focused = this.dialog.getRootNode().activeElement;
    this.back.disabled = this.#place === 0 && !this.#guessing;
    this.next.disabled = this.#place === beats.length - 1;
    if (focused?.disabled) this.dialog.focus();
    this.#fit();
  }

  #fit = () => {
    const inside = (node) => node.lastChild.getComputedTextLength() <= 0.92 * node.firstChild.width.baseVal.value;
    shrink(this.asked, 0.7); // A longer task ends in an ellipsis.
    shrink(this.words, 0.2);
    this.loop.style.fontWeight = "bold"; // As when lit, so that the labels keep one size from beat to beat.
    shrink(this.loop, 0.2, () => [...this.loop.querySelectorAll("g")].every(inside));
    this.loop.style.fontWeight = "";
  };
}
