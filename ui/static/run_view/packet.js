// "What the model sees": a bar for each step's packet, and the chosen step's text.

import { appendInChunks, copyButton, element, fixed, keepEndDrawn, reveal, setText, showOnly, tabs } from "../dom.js";

export class PacketPanel {
  #bars = new Map();
  #bar = null;
  #tab = "parts";
  #openParts = new Set();
  #details = null;
  #timer = null;

  constructor(panel, fetchDetails, onSelect) {
    Object.assign(this, { panel, fetchDetails, onSelect });
    for (const name of ["bars", "news", "parts", "raw"]) this[name] = panel.querySelector(`.${name}`);
    this.#makeParts();
    tabs(panel, (name) => {
      this.#tab = name;
      this.#drawDetails();
    })("parts");
    panel.querySelector(".enlarge").onclick = ({ target }) => {
      target.textContent = panel.parentElement.classList.toggle("packet-large") ? "Shrink" : "Enlarge";
    };
  }

  clear() {
    this.bars.replaceChildren();
    this.#bars.clear();
    this.show(null);
  }

  draw(bars, changed) {
    if (!changed.size) return;
    for (const id of changed) {
      const [old, bar] = [this.#bars.get(id), bars.get(id)];
      if (!bar || old?.bar === bar) continue;
      const drawn = Object.assign(this.#drawBar(bar), { bar });
      this.#bars.set(id, drawn);
      if (old) old.replaceWith(drawn);
      else appendInChunks(this.bars, drawn);
    }
    showOnly([...changed].flatMap((id) => this.#bars.get(id) ?? []), (drawn) => bars.has(String(drawn.bar.step)));
    keepEndDrawn(this.bars);
    // The scale grows in jumps, so that old bars seldom move or need laying out again.
    const largest = Math.max(100, ...[...bars.values()].map((bar) => bar.total + bar.saved));
    fixed(this.panel, ".legend .saved")[0].hidden = ![...bars.values()].some((bar) => bar.saved);
    const scale = String(1.25 ** Math.ceil(Math.log(largest) / Math.log(1.25)));
    if (this.bars.style.getPropertyValue("--largest") !== scale) this.bars.style.setProperty("--largest", scale);
  }

  show(bar) {
    if (bar && bar === this.#bar) return;
    const sameStep = bar?.step === this.#bar?.step;
    this.#bars.get(String(this.#bar?.step))?.classList.remove("chosen");
    this.#bar = bar;
    this.news.hidden = !bar;
    if (!sameStep || !bar) this.#details = null;
    if (!bar) return this.#drawDetails();
    const drawn = this.#bars.get(String(bar.step));
    drawn.classList.add("chosen");
    reveal(this.bars, drawn);
    this.news.replaceChildren(element("b", "", bar.unsent ? `Step ${bar.step} is not sent yet. New:` : `New in step ${bar.step}:`), " ", bar.new);
    this.#drawDetails();
  }

  #drawBar(bar) {
    const segments = Object.entries(bar.parts).map(([part, tokens]) => {
      const segment = element("i", part);
      segment.style.flexGrow = tokens;
      return tokens > 0 && segment;
    });
    const ghost = bar.saved > 0 && Object.assign(element("i", "saved"), { style: `flex-grow: ${bar.saved}` });
    const track = element("span", "track", ...segments, ghost);
    track.style.setProperty("--total", bar.total + bar.saved);
    const total = `${bar.counted ? "" : "about "}${bar.total.toLocaleString("en")} tokens`;
    const drawn = element("button", bar.unsent ? "bar unsent" : "bar", element("span", "name", `Step ${bar.step}`), track, element("span", "", total));
    drawn.onclick = () => this.onSelect(bar.row);
    return drawn;
  }

  #drawDetails() {
    const bar = this.#bar;
    this.parts.hidden = !bar;
    if (!bar) return this.raw.replaceChildren(element("p", "hint", "The exact request and reply of each step appear here."));
    // A packet holds the whole run so far, so it is fetched only when its text is on show.
    const needed = this.#tab === "raw" || this.#openParts.size > 0;
    if (needed && this.#details?.bar !== bar) this.#timer ??= setTimeout(() => this.#load(), 60);
    if (this.#tab === "raw") this.#drawRaw(bar);
    else this.#drawParts(bar);
  }

  async #load() {
    const bar = this.#bar;
    const details = bar && (await this.fetchDetails(bar.step));
    this.#timer = null;
    if (bar === this.#bar) this.#details = { ...details, bar };
    this.#drawDetails();
  }

  /** Made once, since adding a <details> takes longer the more rows the page has. */
  #makeParts() {
    const sections = fixed(this.panel, ".legend span").map(({ className: id, textContent: name }) => {
      const section = element("details", id, element("summary", "", element("b", "", name), element("span", "meta")), element("div"));
      section.ontoggle = () => {
        this.#openParts[section.open ? "add" : "delete"](id);
        this.#drawDetails();
      };
      return section;
    });
    this.parts.append(...sections, element("p", "hint"));
  }

  #drawParts(bar) {
    for (const { className: id, firstChild: summary, lastChild: pieces } of fixed(this.parts, "details")) {
      setText(summary.lastChild, bar.parts[id] ? `about ${bar.parts[id].toLocaleString("en")} tokens` : "none yet");
      pieces.replaceChildren(...(this.#openParts.has(id) ? this.#pieces(id) : []));
    }
    const cached = bar.cached ? ` ${bar.cached.toLocaleString("en")} tokens were read from the model's cache.` : "";
    const saved = bar.saved ? ` Forgetting saved about ${bar.saved.toLocaleString("en")} tokens here.` : "";
    setText(this.parts.lastChild, `The split between the parts is an estimate.${cached}${saved}`);
  }

  #pieces(id) {
    if (!this.#details?.parts) return [element("p", "hint", this.#details?.error ?? "Loading…")];
    return this.#details.parts.find((part) => part.id === id).pieces.map((piece) => {
      const heading = element("div", "meta", piece.from, piece.new && element("b", "", "New"));
      return element("div", piece.new ? "piece new" : "piece", heading, element("pre", "", piece.text));
    });
  }

  #drawRaw(bar) {
    if (!this.#details?.request) return this.raw.replaceChildren(element("p", "hint", this.#details?.error ?? "Loading…"));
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
