// Moving a stage or a route in the picture, by dragging it or with Alt and an arrow key.

import { closestTo } from "../dom.js";

/** @import { Picture } from "../picture/picture.js" */

const PIXELS_TO_START = 6;
/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** @param {HTMLElement} part */
const indexOf = (part) => Number(part.dataset.part?.split(":")[1]);

/**
 * @param {HTMLElement} board
 * @param {Picture} picture
 * @param {(from: number, to: number) => void} move
 */
export function allowReordering(board, picture, move) {
  /** @type {(from: number, to: number) => void} */
  const moveWithFocus = (from, to) => {
    move(from, to);
    picture.elements.get(`member:${to}`)?.focus();
  };
  board.addEventListener("keydown", (event) => {
    const part = closestTo(event, ".member");
    if (!part || !event.altKey || !(event.key in ARROWS)) return;
    event.preventDefault();
    moveWithFocus(indexOf(part), indexOf(part) + ARROWS[event.key]);
  });
  board.addEventListener("pointerdown", (down) => {
    const part = closestTo(down, ".member");
    if (part && !down.button) follow(part, down, picture, moveWithFocus);
  });
}

/** @type {(part: HTMLElement, down: PointerEvent, picture: Picture, move: (from: number, to: number) => void) => void} */
function follow(part, down, picture, move) {
  const members = [...picture.elements.values()].filter((one) => one.matches(".member"));
  const places = members.map((one) => ({ one, box: one.getBoundingClientRect() }));
  const listeners = new AbortController();
  const { signal } = listeners;
  /** @type {HTMLElement | undefined} */
  let target;
  /** @param {PointerEvent} event */
  const drag = ({ clientX, clientY }) => {
    const [across, along] = [clientX - down.clientX, clientY - down.clientY];
    if (!target && Math.hypot(across, along) < PIXELS_TO_START) return;
    /** @param {DOMRect} box */
    const distanceTo = ({ x, y, width, height }) => Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    target = places.toSorted((a, b) => distanceTo(a.box) - distanceTo(b.box))[0].one;
    part.classList.add("dragged");
    part.style.translate = `${across / picture.scale}px ${along / picture.scale}px`;
    for (const one of members) one.classList.toggle("landing", one === target && one !== part);
  };
  /** @param {PointerEvent} event */
  const drop = ({ type }) => {
    listeners.abort();
    part.style.translate = "";
    for (const one of members) one.classList.remove("dragged", "landing");
    if (!target || type !== "pointerup") return;
    // The click that ends a drag would choose whichever stage has taken the first one's place.
    window.addEventListener("click", (click) => click.stopPropagation(), {
      capture: true,
      signal: AbortSignal.timeout(50),
    });
    move(indexOf(part), indexOf(target));
  };
  window.addEventListener("pointermove", drag, { signal });
  window.addEventListener("pointerup", drop, { signal });
  window.addEventListener("pointercancel", drop, { signal });
}
