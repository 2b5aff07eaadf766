// After a quick answer, the second half of a double click would press whatever has taken the first button's place.

const MEANT_TO_REPEAT = /^(Next step|Next ›|‹ Back|Newer|Older|Undo|Redo|Add a |[‹›+−]$)/;
const DOUBLE_TAP = { milliseconds: 350, pixels: 30 };

export default function () {
  /** @type {PointerEvent | undefined} */
  let first;
  /** @param {PointerEvent} event */
  const dropIfSecond = (event) => {
    if (!event.isTrusted) return;
    if (first && (event.detail > 1 || isSecondTap(first, event))) {
      event.preventDefault();
      return event.stopImmediatePropagation();
    }
    const pressed = /** @type {Element} */ (event.composedPath()[0]).closest?.("button:not([role], [aria-pressed])");
    first = pressed && !MEANT_TO_REPEAT.test(pressed.textContent.trim()) ? event : undefined;
  };
  const listeners = new AbortController();
  window.addEventListener("click", dropIfSecond, { capture: true, signal: listeners.signal });
  return () => listeners.abort();
}

/**
 * Not every phone counts taps.
 * @param {PointerEvent} first
 * @param {PointerEvent} event
 */
function isSecondTap(first, event) {
  const isNear = Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < DOUBLE_TAP.pixels;
  return event.pointerType === "touch" && isNear && event.timeStamp - first.timeStamp < DOUBLE_TAP.milliseconds;
}
