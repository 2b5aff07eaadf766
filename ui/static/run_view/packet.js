// "What the model sees": a bar for each step's packet, and the chosen step's text.

import { copyButton, element, find, fixed, reveal, setText, tabs } from "../dom.js";
import { appendInChunks, keepEndDrawn, showOnly } from "./chunks.js";

/** @import { Bar, Fetched, Packet } from "./types.js" */

/**
 * The tokens that a bar of full width stands for. It grows in jumps, so that old bars seldom need laying out again.
 * @param {Pick<Bar, "total" | "saved">[]} bars
 */
export function fullScale(bars) {
  const largest = Math.max(100, ...bars.map((bar) => bar.total + bar.saved));
  return 1.25 ** Math.ceil(Math.log(largest) / Math.log(1.25));
}

export class PacketPanel {
  /** @type {Map<string, HTMLElement>} */
  #bars = new Map();
  /** @type {WeakMap<Element, Bar>} */
  #drawnFrom = new WeakMap();
  /** @type {Bar | null} */
  #bar = null;
  #tab = "parts";
  #footnote = element("p", "hint");
  /** @type {Set<string>} */
  #openParts = new Set();
  /** @type {(Partial<Packet> & { error?: string, bar: Bar | null }) | null} */
  #details = null;
  /** @type {number | undefined} */
  #timer;

  /**
   * @param {HTMLElement} panel
   * @param {(step: number) => Promise<Fetched<Packet>>} fetchDetails
   * @param {(row: string) => void} onSelect
   * @param {(path: string) => string} address Empty where the run's files cannot be had.
   */
  constructor(panel, fetchDetails, onSelect, address) {
    this.address = address;
    this.panel = panel;
    this.fetchDetails = fetchDetails;
    this.onSelect = onSelect;
    this.bars = find(panel, ".bars");
    this.news = find(panel, ".news");
    this.parts = find(panel, ".parts");
    this.raw = find(panel, ".raw");
    this.#makeParts();
    tabs(panel, (name) => {
      this.#tab = name;
      this.#drawDetails();
    })("parts");
    const enlarge = find(panel, ".enlarge");
    enlarge.onclick = () => {
      enlarge.textContent = panel.parentElement?.classList.toggle("packet-large") ? "Shrink" : "Enlarge";
    };
  }

  clear() {
    this.bars.replaceChildren();
    this.#bars.clear();
    this.show(null);
  }

  /**
   * @param {Map<string, Bar>} bars
   * @param {Set<string>} changed
   */
  draw(bars, changed) {
    if (!changed.size) return;
    for (const id of changed) {
      const [old, bar] = [this.#bars.get(id), bars.get(id)];
      if (!bar || (old && this.#drawnFrom.get(old) === bar)) continue;
      const drawn = this.#drawBar(bar);
      this.#drawnFrom.set(drawn, bar);
      this.#bars.set(id, drawn);
      if (old) old.replaceWith(drawn);
      else appendInChunks(this.bars, drawn);
    }
    const touched = [...changed].flatMap((id) => this.#bars.get(id) ?? []);
    showOnly(touched, (drawn) => bars.has(String(this.#drawnFrom.get(drawn)?.step)));
    keepEndDrawn(this.bars);
    fixed(this.panel, ".legend .saved")[0].hidden = ![...bars.values()].some((bar) => bar.saved);
    const hasDocuments = [...bars.values()].some((bar) => bar.parts.documents);
    for (const part of fixed(this.panel, ".legend .documents, details.documents")) part.hidden = !hasDocuments;
    const scale = String(fullScale([...bars.values()]));
    if (this.bars.style.getPropertyValue("--largest") !== scale) this.bars.style.setProperty("--largest", scale);
  }

  /** @param {Bar | null} bar */
  show(bar) {
    if (bar && bar === this.#bar) return;
    const sameStep = bar?.step === this.#bar?.step;
    this.#bars.get(String(this.#bar?.step))?.classList.remove("chosen");
    this.#bar = bar;
    this.news.hidden = !bar;
    fixed(this.panel, ".narrowed")[0].hidden = !bar?.narrowed;
    if (!sameStep || !bar) this.#details = null;
    if (!bar) return this.#drawDetails();
    const drawn = this.#bars.get(String(bar.step));
    drawn?.classList.add("chosen");
    if (drawn) reveal(this.bars, drawn);
    this.news.replaceChildren(
      element("b", "", bar.unsent ? `Step ${bar.step} is not sent yet. New:` : `New in step ${bar.step}:`),
      " ",
      bar.new,
    );
    this.#drawDetails();
  }

  /** @param {Bar} bar */
  #drawBar(bar) {
    const segments = Object.entries(bar.parts).map(([part, tokens]) => {
      const segment = element("i", part);
      segment.style.flexGrow = String(tokens);
      return tokens > 0 && segment;
    });
    const ghost = bar.saved > 0 && Object.assign(element("i", "saved"), { style: `flex-grow: ${bar.saved}` });
    const track = element("span", "track", ...segments, ghost);
    track.style.setProperty("--total", String(bar.total + bar.saved));
    const total = `${bar.counted ? "" : "about "}${bar.total.toLocaleString("en")} tokens`;
    const drawn = element(
      "button",
      bar.unsent ? "bar unsent" : "bar",
      element("span", "name", `Step ${bar.step}`),
      track,
      element("span", "", total),
    );
    drawn.onclick = () => this.onSelect(bar.row);
    return drawn;
  }

  #drawDetails() {
    const bar = this.#bar;
    this.parts.hidden = !bar;
    if (!bar)
      return this.raw.replaceChildren(element("p", "hint", "The exact request and reply of each step appear here."));
    // A packet holds the whole run so far, so it is fetched only when its text is on show.
    const needed = this.#tab === "raw" || this.#openParts.size > 0;
    if (needed && this.#details?.bar !== bar) this.#timer ??= setTimeout(() => this.#load(), 60);
    if (this.#tab === "raw") this.#drawRaw(bar);
    else this.#drawParts(bar);
  }

  async #load() {
    const bar = this.#bar;
    const details = bar && (await this.fetchDetails(bar.step));
    this.#timer = undefined;
    if (bar === this.#bar) this.#details = { ...details, bar };
    this.#drawDetails();
  }

  /** Made once, since adding a <details> takes longer the more rows the page has. */
  #makeParts() {
    const sections = fixed(this.panel, ".legend span").map(({ className: id, textContent: name }) => {
      const section = element(
        "details",
        id,
        element("summary", "", element("b", "", name), element("span", "meta")),
        element("div"),
      );
      section.ontoggle = () => {
        this.#openParts[section.open ? "add" : "delete"](id);
        this.#drawDetails();
      };
      return section;
    });
    this.parts.append(...sections, this.#footnote);
  }

  /** @param {Bar} bar */
  #drawParts(bar) {
    for (const section of fixed(this.parts, "details")) {
      const [id, [summary, pieces]] = [section.className, section.children];
      setText(
        find(summary, ".meta"),
        bar.parts[id] ? `about ${bar.parts[id].toLocaleString("en")} tokens` : "none yet",
      );
      pieces.replaceChildren(...(this.#openParts.has(id) ? this.#pieces(id) : []));
    }
    const cached = bar.cached ? ` ${bar.cached.toLocaleString("en")} tokens were read from the model's cache.` : "";
    const saved = bar.saved ? ` Forgetting saved about ${bar.saved.toLocaleString("en")} tokens here.` : "";
    setText(this.#footnote, `The split between the parts is an estimate.${cached}${saved}`);
  }

  /** @param {string} id */
  #pieces(id) {
    if (!this.#details?.parts) return [element("p", "hint", this.#details?.error ?? "Loading…")];
    const pieces = this.#details.parts.find((part) => part.id === id)?.pieces ?? [];
    return pieces.map((piece) => {
      const heading = element("div", "meta", piece.from, piece.new && element("b", "", "New"));
      const pictures = (piece.pictures ?? []).map(({ title, sha256 }) => {
        const src = this.address(`files/${sha256}`);
        return src && Object.assign(element("img"), { src, alt: title });
      });
      return element("div", piece.new ? "piece new" : "piece", heading, element("pre", "", piece.text), ...pictures);
    });
  }

  /** @param {Bar} bar */
  #drawRaw(bar) {
    if (!this.#details?.request)
      return this.raw.replaceChildren(element("p", "hint", this.#details?.error ?? "Loading…"));
    /** @type {(title: string, value: object) => HTMLElement[]} */
    const block = (title, value) => {
      const text = JSON.stringify(value, null, 2);
      return [element("header", "", element("b", "", title), copyButton(text)), element("pre", "", text)];
    };
    const reply = bar.answered && this.#details.reply;
    this.raw.replaceChildren(
      ...block(`Request for step ${bar.step}`, this.#details.request),
      ...(reply ? block("Reply, put together from its stream", reply) : [element("p", "hint", "No reply yet.")]),
    );
  }
}
