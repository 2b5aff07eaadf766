// Draws an agent's picture, and lights it while a run goes on. In the editor, its parts are buttons.

import { element, setText } from "../dom.js";
import { layout, pathOf } from "./layout.js";

/** @import { Lighting, Outline, Part, Plan } from "./types.js" */

const SVG = "http://www.w3.org/2000/svg";
/** @type {Lighting} */
export const UNLIT = { lit: [], stateOf: () => undefined };

export class Picture {
  /** @type {Map<string, HTMLElement>} */
  elements = new Map();
  /** @type {Plan} */
  plan = { width: 1, height: 1, parts: [], wires: [], frames: [] };
  scale = 1;
  /** @type {Outline | undefined} */
  #outline;
  #lighting = UNLIT;
  #drawn = "";
  #room = { width: 0, height: 0 };
  #wires = document.createElementNS(SVG, "svg");
  #sheet = element("div", "drawing", this.#wires);
  #mount = element("div", "mount", this.#sheet);

  /**
   * It fits itself into `holder`, whose size must not depend on it.
   * @param {HTMLElement} holder
   * @param {{ isEditable?: boolean, largest?: number }} how
   */
  constructor(holder, { isEditable = false, largest = 1 } = {}) {
    this.holder = holder;
    this.isEditable = isEditable;
    this.largest = largest;
    this.#wires.ariaHidden = "true";
    this.#sheet.role = isEditable ? "group" : "img";
    this.#sheet.classList.toggle("compact", !isEditable);
    holder.append(this.#mount);
    new ResizeObserver(([{ contentRect }]) => {
      this.#room = contentRect;
      if (contentRect.width) this.draw(this.#outline);
    }).observe(holder);
  }

  /** @param {Outline | undefined} outline */
  draw(outline) {
    this.#outline = outline;
    this.#mount.hidden = !outline;
    if (!outline) return;
    if (!this.#room.width) this.#room = { width: this.holder.clientWidth, height: this.holder.clientHeight };
    const room = this.isEditable ? Math.floor(this.#room.width) || 960 : undefined;
    const wanted = JSON.stringify([outline, room]);
    if (wanted !== this.#drawn) {
      this.#drawn = wanted;
      this.plan = layout(outline, room);
      this.#drawWires();
      this.#drawParts();
      this.light(this.#lighting);
      const titles = this.plan.parts.map((part) => part.title).filter(Boolean);
      this.#sheet.ariaLabel = this.isEditable ? "The agent's picture" : `The agent's picture: ${titles.join(", ")}`;
    }
    this.#fit();
  }

  /** @param {Lighting} lighting */
  light(lighting) {
    this.#lighting = lighting;
    for (const part of this.plan.parts) {
      const drawn = /** @type {HTMLElement} */ (this.elements.get(part.id));
      const { note, status } = lighting.stateOf(part.id) ?? {};
      drawn.classList.toggle("lit", lighting.lit.includes(part.id));
      if ((drawn.dataset.status ?? "") !== (status ?? "")) drawn.dataset.status = status ?? "";
      write(drawn, part, part.id === "count" || part.id === "limits" ? lighting.count : note);
    }
    for (const wire of this.#wires.querySelectorAll("[data-to]"))
      wire.classList.toggle("lit", lighting.lit.includes(wire.getAttribute("data-to") ?? ""));
  }

  /** In the editor it scrolls rather than become too small to read. */
  #fit() {
    const { width, height } = this.plan;
    const [across, down] = [this.#room.width / width, this.#room.height / height];
    const fitting = this.isEditable ? Math.max(0.62, Math.min(across, Math.max(down, 0.9))) : Math.min(across, down);
    this.scale = Math.min(fitting || 1, this.largest);
    Object.assign(this.#sheet.style, { width: `${width}px`, height: `${height}px`, scale: String(this.scale) });
    Object.assign(this.#mount.style, {
      width: `${Math.floor(width * this.scale)}px`,
      height: `${Math.floor(height * this.scale)}px`,
    });
  }

  #drawWires() {
    /** @type {(tag: string, attributes: Record<string, string | number | undefined>) => SVGElement} */
    const shape = (tag, attributes) => {
      const made = /** @type {SVGElement} */ (document.createElementNS(SVG, tag));
      for (const [name, value] of Object.entries(attributes)) if (value) made.setAttribute(name, String(value));
      return made;
    };
    const frames = this.plan.frames.map(({ x, y, w, h, look }) =>
      shape("rect", { x, y, width: w, height: h, rx: 16, class: `frame ${look}-frame` }),
    );
    const wires = this.plan.wires.map(({ points, look = "", hasArrow, to }) => {
      const wire = shape("g", { class: `wire ${look}`, "data-to": to });
      const [[fromX, fromY], [x, y]] = points.slice(-2);
      const turn = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
      wire.append(shape("path", { d: pathOf(points) }));
      if (hasArrow)
        wire.append(
          shape("polygon", { points: "0,0 -9,-4.5 -9,4.5", transform: `translate(${x} ${y}) rotate(${turn})` }),
        );
      return wire;
    });
    this.#wires.replaceChildren(...frames, ...wires);
  }

  /** A part keeps its element, and with that the focus. */
  #drawParts() {
    const ids = new Set(this.plan.parts.map((part) => part.id));
    for (const [id, drawn] of this.elements) {
      if (ids.has(id)) continue;
      drawn.remove();
      this.elements.delete(id);
    }
    /** @type {Element} */
    let last = this.#wires;
    for (const part of this.plan.parts) {
      const drawn =
        this.elements.get(part.id) ??
        element(this.isEditable ? "button" : "div", "", element("b"), element("span"), element("span"));
      const { x, y, w, h, keepsTo } = part;
      this.elements.set(part.id, drawn);
      drawn.className = `part ${part.look}${keepsTo ? ` keeps-${keepsTo}` : ""}${h < 40 ? " low" : ""}`;
      drawn.style.cssText = `--x:${x}px;--y:${y}px;--w:${w}px;--h:${h}px`;
      drawn.title = [part.title, ...(part.notes ?? [])].join("\n");
      Object.assign(drawn.dataset, { part: part.id, opens: part.opens ?? part.id });
      drawn.children[0].setAttribute("data-number", part.number ? String(part.number) : "");
      if (last.nextSibling !== drawn) last.after(drawn);
      last = drawn;
    }
  }
}

/**
 * @param {HTMLElement} drawn
 * @param {Part} part
 * @param {string} [news] From a run. It takes the place of the last line.
 */
function write(drawn, { id, title, notes = [], h, look }, news) {
  const isAllTitle = id === "count" || look.includes("sent-back");
  const room = look.includes("pill") ? 1 : h < 40 ? 0 : h < 60 ? 1 : 2;
  const lines = news && !isAllTitle ? [...notes.slice(0, Math.max(0, room - 1)), news] : notes;
  const texts = [(isAllTitle && news) || title, ...lines.slice(0, room)];
  for (const [index, line] of [...drawn.children].entries()) setText(line, texts[index] ?? "");
  drawn.hidden = !texts[0];
}
