// The presenter's end of the room's vote: the code that lets phones in, and their counts.

import { element, setText } from "../dom.js";

/** @import { RoomScreen } from "./types.js" */

const POLL_MILLISECONDS = 500;

export class Room {
  isOpen = false;
  /** @type {number[]} For the options that are on the screen. */
  counts = [];
  code = Object.assign(element("img"), { alt: "The link for voting, as a QR code" });
  link = element("p", "address");
  standing = element("p");
  card = Object.assign(element("aside", "door", this.code, this.link, this.standing), { hidden: true });
  /** @type {RoomScreen} */
  #screen = {};
  #timer = 0;
  #sending = Promise.resolve();

  /** @param {() => void} onCounts */
  constructor(onCounts) {
    this.onCounts = onCounts;
  }

  /** Only a shared server has rooms. A saved page asks nothing. */
  static async isPossible() {
    if (!import.meta.url.startsWith("http")) return false;
    return Boolean((await call("GET").catch(() => ({}))).isShared);
  }

  open() {
    [this.isOpen, this.card.hidden] = [true, false];
    this.#send();
  }

  /** @param {boolean} isForGood The link stops working. */
  close(isForGood) {
    if (!this.isOpen) return;
    [this.isOpen, this.card.hidden, this.#screen, this.counts] = [false, true, {}, []];
    clearTimeout(this.#timer);
    this.#sending = this.#sending.then(() => (isForGood ? call("DELETE") : call("POST", {}))).catch(() => {});
  }

  /** @param {RoomScreen} screen */
  show(screen) {
    if (JSON.stringify(screen) === JSON.stringify(this.#screen)) return;
    if (screen.ballot !== this.#screen.ballot) this.counts = [];
    this.#screen = screen;
    if (this.isOpen) this.#send();
  }

  /** One at a time, so that an old screen never overtakes a new one. */
  #send() {
    this.#sending = this.#sending.then(async () => {
      if (!this.isOpen) return;
      const screen = this.#screen;
      const said = await call("POST", screen).catch(() => ({ error: "Loopglass is not answering." }));
      const warning = said.isLoopback ? ". Phones cannot reach this address. Start without --host, or with --url." : "";
      setText(this.standing, said.error ?? `${said.present} in the room${warning}`);
      if (!said.error) {
        if (this.code.src !== said.code) this.code.src = said.code;
        setText(this.link, said.link.replace(/^https?:\/\//, ""));
        if (screen.ballot === this.#screen.ballot) this.counts = said.counts;
        this.onCounts();
      }
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#send(), POLL_MILLISECONDS);
    });
  }
}

/** @type {(method: string, screen?: RoomScreen) => Promise<any>} */
const call = async (method, screen) =>
  (await fetch(new URL("../../room", import.meta.url), { method, body: screen && JSON.stringify(screen) })).json();
