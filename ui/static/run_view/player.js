// Play, pause and the slider. It only ever asks the view to move to a position.

import { find, setText } from "../dom.js";
import { Scene } from "./scene.js";

/** @import { Patch } from "./types.js" */

/**
 * The next position at which the status moves on. A reply alone is not worth a stop.
 * @param {Patch[]} patches
 * @param {number} from
 * @param {number} direction 1 or -1.
 */
export function nextStop(patches, from, direction) {
  let position = from + direction;
  /** @param {Patch} patch */
  const dull = (patch) => !patch.state.now && Object.values(patch.rows ?? {}).every((row) => row.kind === "step");
  while (position > 1 && position < patches.length && dull(patches[position - 1])) position += direction;
  return Math.max(1, Math.min(position, patches.length));
}

/**
 * Each event stays up for about as long as it takes to read.
 * @param {Patch} patch
 */
export function millisecondsToRead({ rows = {} }) {
  const letters = Object.values(rows).reduce((sum, row) => sum + (row.text ?? row.code ?? "").length, 0);
  return Math.min(500 + 14 * letters, 1800);
}

export class Player {
  scene = new Scene();
  running = false;
  /** @type {number | undefined} */
  #timer;
  /** @type {number | undefined} */
  #settling;

  /**
   * @param {HTMLElement} bar
   * @param {(position: number) => void} seek
   */
  constructor(bar, seek) {
    this.bar = bar;
    this.seek = seek;
    this.playButton = find(bar, ".play", HTMLButtonElement);
    this.backButton = find(bar, ".back", HTMLButtonElement);
    this.forwardButton = find(bar, ".forward", HTMLButtonElement);
    this.liveButton = find(bar, ".live", HTMLButtonElement);
    this.slider = find(bar, "input", HTMLInputElement);
    this.playButton.onclick = () => (this.playing ? this.pause() : this.play());
    this.backButton.onclick = () => this.#jump(this.#neighbour(-1));
    this.forwardButton.onclick = () => this.#jump(this.#neighbour(+1));
    this.liveButton.onclick = () => this.#jump(Infinity);
    this.slider.oninput = () => {
      const view = bar.closest(".view");
      view?.classList.add("seeking");
      clearTimeout(this.#settling);
      this.#settling = setTimeout(() => view?.classList.remove("seeking"), 400);
      this.#jump(Number(this.slider.value));
    };
  }

  get playing() {
    return this.#timer !== undefined;
  }

  /**
   * @param {Scene} scene
   * @param {boolean} running
   */
  draw(scene, running) {
    this.scene = scene;
    this.running = running;
    this.bar.hidden = !scene.patches.length;
    this.slider.max = String(scene.patches.length);
    this.slider.value = String(scene.position);
    this.slider.ariaValueText = scene.state.get("now")?.status ?? "";
    this.backButton.disabled = scene.position <= 1;
    this.forwardButton.disabled = scene.atEnd;
    this.playButton.hidden = running;
    this.liveButton.hidden = !running;
    this.liveButton.disabled = scene.atEnd;
    this.playButton.classList.toggle("playing", this.playing);
    setText(this.playButton, this.playing ? "Pause" : "Play");
    setText(this.liveButton, scene.atEnd ? "Live" : "Back to live");
  }

  play() {
    this.#step(this.scene.atEnd ? 1 : this.#neighbour(+1));
  }

  pause() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.draw(this.scene, this.running);
  }

  /** @param {number} position */
  #step(position) {
    clearTimeout(this.#timer);
    const { patches } = this.scene;
    const onward = () => this.#step(this.#neighbour(+1));
    this.#timer = position < patches.length ? setTimeout(onward, millisecondsToRead(patches[position - 1])) : undefined;
    this.seek(position);
  }

  /** @param {number} direction */
  #neighbour(direction) {
    return nextStop(this.scene.patches, this.scene.position, direction);
  }

  /** @param {number} position */
  #jump(position) {
    this.pause();
    this.seek(position);
  }
}
