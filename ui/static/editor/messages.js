// What the editor has to say, under its top bar. Each topic has one message at a time.

import { button, element } from "../dom.js";

/** @import { Message } from "./types.js" */

const GOOD_NEWS_MILLISECONDS = 8000;

export class Messages {
  /** @type {Map<string, { words: string, drawn: HTMLElement }>} */
  #shown = new Map();

  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.holder = holder;
  }

  /**
   * @param {string} topic
   * @param {Message} [message] Without one, the topic is closed.
   */
  say(topic, message) {
    const [before, words] = [this.#shown.get(topic), JSON.stringify(message)];
    if (before?.words === words) return;
    before?.drawn.remove();
    this.#shown.delete(topic);
    if (!message) return;
    const { tone, lines, detail, buttons = [] } = message;
    const close = () => drawn.isConnected && this.say(topic);
    const drawn = element(
      "div",
      `message is-${tone}`,
      element("div", "lines", ...(tone === "done" ? [lines.join(" ")] : lines).map((line) => element("p", "", line))),
      ...buttons.map(({ label, act, isOff }) => !isOff && button(label, "plain", act)),
      !buttons.length && tone !== "busy" && Object.assign(button("✕", "quiet", close), { ariaLabel: "Dismiss" }),
      detail && Object.assign(element("pre", "", detail), { tabIndex: 0 }),
    );
    if (tone === "done") setTimeout(close, GOOD_NEWS_MILLISECONDS);
    this.#shown.set(topic, { words, drawn });
    this.holder.append(drawn);
  }

  clear() {
    this.#shown.clear();
    this.holder.replaceChildren();
  }
}
