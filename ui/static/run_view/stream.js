// Server-sent events for one run or several. Browsers allow six open streams, so only a visible, running run holds one.

/** @import { Update } from "./types.js" */

export class Stream {
  /** @type {EventSource | null} */
  #source = null;
  #wanted = false;

  /**
   * `address` gives the URL to open, from wherever the view has got to.
   * @param {() => string} address
   * @param {(...updates: Update[]) => void} onUpdate
   * @param {() => void} onRefused
   */
  constructor(address, onUpdate, onRefused) {
    this.address = address;
    this.onUpdate = onUpdate;
    this.onRefused = onRefused;
    document.addEventListener("visibilitychange", this.#adjust);
  }

  open() {
    this.#wanted = true;
    this.#adjust();
  }

  close() {
    this.#wanted = false;
    this.#adjust();
  }

  destroy() {
    this.close();
    document.removeEventListener("visibilitychange", this.#adjust);
  }

  #adjust = () => {
    if (!this.#wanted || document.hidden) {
      this.#source?.close();
      this.#source = null;
    } else if (!this.#source) {
      this.#connect();
    }
  };

  #connect() {
    const source = new EventSource(this.address());
    this.#source = source;
    let heard = false;
    source.onmessage = (message) => {
      heard = true;
      /** @type {Update[]} */
      const updates = JSON.parse(message.data);
      if (!updates.some((update) => update.going)) this.close();
      this.onUpdate(...updates);
    };
    // The server ends every stream after a moment. One that said nothing means that it is down, or the ticket is old.
    source.onerror = () => {
      const refused = source.readyState === EventSource.CLOSED;
      source.close();
      this.#source = null;
      if (heard) return this.#adjust();
      if (refused) this.onRefused();
      setTimeout(this.#adjust, 1000);
    };
  }
}
