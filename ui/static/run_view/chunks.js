// A long list is kept in chunks, and those in volumes, so that the browser can skip all that is out of sight.

import { element } from "../dom.js";

const CHUNK = 5;
const VOLUME = 12;

/**
 * For each chunk, the items that may be wrongly shown or hidden.
 * @type {WeakMap<Element, Set<HTMLElement>>}
 */
const unsettled = new WeakMap();
/** @type {WeakMap<Element, Element>} */
const chunkOf = new WeakMap();
/** @type {WeakMap<Element, Element[]>} */
const keptDrawn = new WeakMap();

/**
 * @param {Element} list
 * @param {Element} item
 */
export function appendInChunks(list, item) {
  const lastVolume = list.lastElementChild;
  let chunk = lastVolume?.lastElementChild;
  if (!chunk || chunk.children.length >= CHUNK) {
    const hasRoom = lastVolume && lastVolume.children.length < VOLUME;
    const volume = hasRoom ? lastVolume : list.appendChild(element("div", "volume"));
    chunk = volume.appendChild(element("div", "chunk"));
  }
  chunk.append(item);
}

/**
 * Rewinding hides, since making thousands of rows again would be slow. A chunk that is out goes as a whole, untouched.
 * @param {HTMLElement[]} items Those that may have changed.
 * @param {(item: Element) => boolean} isShown
 */
export function showOnly(items, isShown) {
  /** @type {Set<Element>} */
  const chunks = new Set();
  for (const item of items) {
    const chunk = chunkOf.get(item) ?? item.closest(".chunk");
    if (!chunk) continue;
    chunkOf.set(item, chunk);
    unsettled.set(chunk, (unsettled.get(chunk) ?? new Set()).add(item));
    chunks.add(chunk);
  }
  for (const chunk of chunks) {
    const isOut = !isShown(chunk.children[0]);
    chunk.classList.toggle("out", isOut);
    if (!chunk.previousSibling) chunk.parentElement?.classList.toggle("out", isOut);
    if (isOut) continue;
    for (const item of unsettled.get(chunk) ?? []) if (item.hidden === isShown(item)) item.hidden = !item.hidden;
    unsettled.delete(chunk);
  }
}

/**
 * The last chunks on show are always laid out, so that following them lands exactly.
 * @param {Element} list
 */
export function keepEndDrawn(list) {
  const latest = lastTwoIn(lastTwoIn([list])).flatMap((chunk) => [chunk, chunk.parentElement ?? chunk]);
  for (const part of [...(keptDrawn.get(list) ?? []), ...latest])
    part.classList.toggle("latest", latest.includes(part));
  keptDrawn.set(list, latest);
}

/** @param {Element[]} holders */
function lastTwoIn(holders) {
  return holders
    .flatMap((holder) => [...holder.children])
    .filter((part) => !part.matches(".out"))
    .slice(-2);
}
