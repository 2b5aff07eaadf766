// In a saved file, this stands in for stream.js and links.js, and answers from what the file holds.

import { setText } from "../dom.js";
import { SourceDialog } from "./source.js";

/** @import { Links as LiveLinks } from "./links.js" */
/** @import { Stream as LiveStream } from "./stream.js" */
/** @import { Packet, PackedList, Piece, Update } from "./types.js" */

const NOT_HERE = "This saved run does not hold the documents and files that it used.";

/** @implements {Pick<LiveStream, "open" | "close" | "destroy">} */
export class Stream {
  /**
   * @param {unknown} _address
   * @param {(update: Update) => void} onUpdate
   */
  constructor(_address, onUpdate) {
    this.onUpdate = onUpdate;
  }

  open() {
    this.onUpdate({ patches: saved.patches, status: saved.data.status, question: 0, going: false });
  }

  close() {}

  destroy() {}
}

/** @implements {Pick<LiveLinks, "serve" | "packet" | "address">} */
export class Links {
  /**
   * @param {HTMLElement} root
   * @param {HTMLDialogElement} dialog
   */
  serve(root, dialog) {
    const source = new SourceDialog(
      dialog,
      async () => ({ error: NOT_HERE }),
      () => "",
    );
    root.addEventListener("open-source", ({ detail }) => source.open(detail));
    for (const type of /** @type {const} */ (["download-file", "preview-file", "download-table"]))
      root.addEventListener(type, ({ target }) => setText(target, NOT_HERE));
  }

  address() {
    return "";
  }

  /**
   * @param {number} step
   * @returns {Promise<Packet>}
   */
  async packet(step) {
    const { parts, request, reply } = saved.packets[step];
    return {
      parts: parts.map((part) => ({ ...part, pieces: /** @type {Piece[]} */ (unpack(saved.lists, part.pieces)) })),
      request: { ...request, messages: unpack(saved.lists, request.messages) },
      reply,
    };
  }
}

/**
 * Each list is kept as how much of an earlier one it starts with, and what follows.
 * @param {PackedList[]} lists
 * @param {number | null} number
 */
export function unpack(lists, number) {
  const chain = [];
  for (let link = number; link !== null; link = lists[link][0]) chain.unshift(lists[link]);
  /** @type {unknown[]} */
  let whole = [];
  for (const [, shared, rest] of chain) whole = whole.slice(0, shared).concat(rest);
  return whole;
}
