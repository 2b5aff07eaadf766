// A press that the server must answer gets the browser to itself. Words in the making, clocks and glides give way to it.

const ANSWER_MS = 250;
let until = 0;

/**
 * @param {HTMLElement} view
 * @param {AbortSignal} signal
 */
export function giveWayToPresses(view, signal) {
  addEventListener(
    "pointerup",
    (event) => {
      const pressed = /** @type {Element} */ (event.composedPath()[0]);
      if (!view.contains(pressed) || pressed.closest("[data-request], .what-if")) until = performance.now() + ANSWER_MS;
    },
    { capture: true, signal },
  );
}

export const isGivingWay = () => performance.now() < until;
