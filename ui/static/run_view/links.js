// The addresses of a run, which its ticket opens: its stream, packets, sources and files.

import { setText } from "../dom.js";
import { SourceDialog } from "./source.js";

/** @import { Fetched, Packet, Query, Reply, RunData, SourcePage } from "./types.js" */

export class Links {
  /** @type {Record<string, string>} */
  headers = {};

  /**
   * `pass` gives the present run and ticket, and `renew` asks the page for a new one.
   * @param {() => RunData} pass
   * @param {() => void} renew
   */
  constructor(pass, renew) {
    this.pass = pass;
    this.renew = renew;
  }

  /**
   * Opens the sources and files that are asked for inside `root`.
   * @param {HTMLElement} root
   * @param {HTMLDialogElement} dialog
   */
  serve(root, dialog) {
    const source = new SourceDialog(
      dialog,
      (place, page) => this.#source(place, page),
      (path) => this.address(path),
    );
    root.addEventListener("open-source", ({ detail }) => source.open(detail));
    root.addEventListener("preview-file", async ({ detail }) =>
      source.show(await this.#json(`previews/${detail.sha256}`)),
    );
    root.addEventListener("download-file", ({ detail, target }) =>
      this.#download(`files/${detail.sha256}`, detail.name, target),
    );
    root.addEventListener("download-table", ({ detail, target }) =>
      this.#download(`tables/${detail}`, "table.xlsx", target),
    );
  }

  /**
   * @param {string} path
   * @param {Query} query
   */
  address(path, query = {}) {
    const { run, ticket = "" } = this.pass();
    const search = new URLSearchParams({ ticket, ...query });
    return new URL(`../../runs/${encodeURIComponent(run ?? "")}/${path}?${search}`, import.meta.url).href;
  }

  /**
   * @param {number} step
   * @returns {Promise<Fetched<Packet>>}
   */
  packet(step) {
    return this.#json(`packets/${step}`);
  }

  /**
   * Returns what is wrong, if anything.
   * @param {Reply} reply
   * @returns {Promise<string | undefined>}
   */
  async reply(reply) {
    return (await this.#json("reply", {}, JSON.stringify(reply))).error;
  }

  /**
   * @param {string} place
   * @param {number} [page]
   * @returns {Promise<Fetched<SourcePage>>}
   */
  #source(place, page) {
    return this.#json(`sources/${place}`, page ? { page: String(page) } : {});
  }

  /**
   * @param {string} path
   * @param {Query} [query]
   * @param {string} [body]
   */
  async #json(path, query, body) {
    try {
      return await (await this.#fetch(path, query, body)).json();
    } catch {
      return { error: "Loopglass is not answering. Start it again, then reload this page." };
    }
  }

  /**
   * A ticket that has expired is renewed once.
   * @param {string} path
   * @param {Query} [query]
   * @param {string} [body]
   */
  async #fetch(path, query, body) {
    const how = { headers: this.headers, method: body ? "POST" : "GET", body };
    const response = await fetch(this.address(path, query), how);
    if (response.status !== 401) return response;
    this.renew();
    await new Promise((renewed) => setTimeout(renewed, 1000));
    return fetch(this.address(path, query), how);
  }

  /**
   * @param {string} path
   * @param {string} name
   * @param {HTMLElement} chip
   */
  async #download(path, name, chip) {
    const response = await this.#fetch(path).catch(() => null);
    if (!response?.ok) return setText(chip, `${name} could not be fetched. Reload the page.`);
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: name.split("/").at(-1) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  }
}
