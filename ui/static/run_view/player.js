// Play, pause and the slider. It only ever asks the view to move to a position.

import { setText } from "../dom.js";

export class Player {
  #timer = null;

  constructor(bar, seek) {
    Object.assign(this, { bar, seek });
    for (const name of ["play", "back", "forward", "live"]) this[`${name}Button`] = bar.querySelector(`.${name}`);
    this.slider = bar.querySelector("input");
    this.playButton.onclick = () => (this.playing ? this.pause() : this.play());
    this.backButton.onclick = () => this.#jump(this.#neighbour(-1));
    this.forwardButton.onclick = () => this.#jump(this.#neighbour(+1));
    this.liveButton.onclick = () => this.#jump(Infinity);
    this.slider.oninput = () => {
      const { classList } = bar.closest(".view");
      classList.add("seeking");
      clearTimeout(this.settling);
      this.settling = setTimeout(() => classList.remove("seeking"), 400);
      this.#jump(Number(this.slider.value));
    };
  }

  get playing() {
    return this.#timer !== null;
  }

  draw(scene, running) {
    Object.assign(this, { scene, running });
    this.bar.hidden = !scene.patches.length;
    this.slider.max = scene.patches.length;
    this.slider.value = scene.position;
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
    this.#timer = null;
    if (this.scene) this.draw(this.scene, this.running);
  }

  /** Each event stays up for about as long as it takes to read. */
  #step(position) {
    clearTimeout(this.#timer);
    const rows = Object.values(this.scene.patches[position - 1].rows ?? {});
    const letters = rows.reduce((sum, row) => sum + (row.text ?? row.code ?? "").length, 0);
    const more = position < this.scene.patches.length;
    this.#timer = more ? setTimeout(() => this.#step(this.#neighbour(+1)), Math.min(500 + 14 * letters, 1800)) : null;
    this.seek(position);
  }

  /** The next position at which the status moves on. A reply alone is not worth a stop. */
  #neighbour(direction) {
    const { patches } = this.scene;
    let position = this.scene.position + direction;
    const dull = (patch) => !patch.state.now && Object.values(patch.rows ?? {}).every((row) => row.kind === "step");
    while (position > 1 && position < patches.length && dull(patches[position - 1])) position += direction;
    return Math.max(1, Math.min(position, patches.length));
  }

  #jump(position) {
    this.pause();
    this.seek(position);
  }
}
