// The addresses of a run, which its ticket opens: its stream, packets, sources and files.

import { setText } from "../dom.js";
import { SourceDialog } from "./source.js";

export class Links {
  /** `pass` gives the present { run, ticket }, and `renew` asks the page for a new one. */
  constructor(pass, renew) {
    Object.assign(this, { pass, renew });
  }

  /** Opens the sources and files that are asked for inside `root`. */
  serve(root, dialog) {
    const source = new SourceDialog(dialog, (path, query) => this.json(path, query), (path) => this.address(path));
    root.addEventListener("open-source", ({ detail }) => source.open(detail));
    root.addEventListener("download-file", ({ detail, target }) => this.#download(detail, target));
  }

  address(path, query = {}) {
    const { run, ticket } = this.pass();
    return new URL(`../../runs/${encodeURIComponent(run)}/${path}?${new URLSearchParams({ ticket, ...query })}`, import.meta.url).href;
  }

  async json(path, query) {
    try {
      return await (await this.#fetch(path, query)).json();
    } catch {
      return { error: "Loopglass is not answering. Start it again, then reload this page." };
    }
  }

  /** A ticket that has expired is renewed once. */
  async #fetch(path, query) {
    const response = await fetch(this.address(path, query));
    if (response.status !== 401) return response;
    this.renew();
    await new Promise((renewed) => setTimeout(renewed, 1000));
    return fetch(this.address(path, query));
  }

  async #download({ name, sha256 }, chip) {
    const response = await this.#fetch(`files/${sha256}`).catch(() => null);
    if (!response?.ok) return setText(chip, `${name} could not be fetched. Reload the page.`);
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: name.split("/").at(-1) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  }
}
