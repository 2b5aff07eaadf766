// The card under the timeline: the answer, or why there is none.

import { ask, button, copyButton, element, present } from "../dom.js";
import { drawChart } from "./charts.js";
import { chips, drawFields } from "./results.js";

/** @import { Ending } from "./types.js" */

const LONG_ANSWER = 240;

/**
 * @param {HTMLElement} card
 * @param {Ending | null} ending
 * @param {((request: "wrong" | { followUp: string }) => void) | null} [request] Without it, the card is only to read.
 */
export function drawEnding(card, ending, request) {
  card.hidden = !ending;
  if (!ending) return card.replaceChildren();
  card.className = `ending ${ending.answered ? "answer" : ending.calm ? "notice" : "failed"}`;
  const hasMore = Boolean(ending.charts?.length || ending.fields);
  const isLong = hasMore || (ending.text?.length ?? 0) > LONG_ANSWER || /\n.*\n/s.test(ending.text ?? "");
  const resize =
    card instanceof HTMLDialogElement
      ? button("Close", "link", () => card.close())
      : isLong && button("Full size", "link full-size", () => showFullSize(card, ending));
  const title = element("h2", "label", ending.title);
  const wrong =
    request && !ending.calm && button(ending.answered ? "This is wrong" : "Find a fix", "link", () => request("wrong"));
  const heading = element("header", "", title, wrong, ending.text && copyButton(ending.text), resize);
  const body = Object.assign(element("div", isLong ? "scroll lengthy" : "scroll"), { tabIndex: 0 });
  /** @param {string} text */
  const subheading = (text) => element("p", "", element("b", "", text));
  if (ending.answered) {
    // Made by the server's Markdown renderer, which lets no HTML or image through.
    body.innerHTML = ending.html ?? "";
    if (ending.figures) linkFigures(body, ending.figures);
    body.append(...present([ending.fields && drawFields(ending.fields)]), ...(ending.charts ?? []).map(drawChart));
  } else {
    body.append(element("p", "", ending.why), element("p", "advice", element("b", "", "What to do: "), ending.advice));
  }
  if (ending.found?.length) {
    body.append(
      subheading("Found so far"),
      element("ul", "", ...ending.found.map((finding) => element("li", "", finding))),
    );
  }
  if (ending.notAccepted)
    body.append(subheading("Last attempt (not accepted)"), element("p", "text", ending.notAccepted));
  const below = [
    chips(ending, "Sources"),
    ending.answered && request && followUpForm((followUp) => request({ followUp })),
  ];
  // Outside the part that scrolls, so that a long answer cannot hide it.
  const caution = ending.caution && element("p", "caution", ending.caution);
  card.replaceChildren(heading, body, ...present([caution, ...below]));
}

/**
 * @param {HTMLElement} card
 * @param {Ending} ending
 */
function showFullSize(card, ending) {
  const dialog = Object.assign(element("dialog"), { ariaLabel: ending.title });
  drawEnding(dialog, ending);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("trace", () => dialog.close()); // The row that a figure leads to is behind it.
  card.after(dialog);
  dialog.showModal();
}

/**
 * Each figure leads to the row that it came from.
 * @param {HTMLElement} body
 * @param {NonNullable<Ending["figures"]>} figures
 */
function linkFigures(body, { pattern, rows }) {
  const walker = document.createTreeWalker(body, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode())
    if (!walker.currentNode.parentElement?.closest("a")) texts.push(/** @type {Text} */ (walker.currentNode));
  for (const text of texts) {
    const pieces = text.data.split(new RegExp(`(${pattern})`)).map((piece, place) => {
      if (place % 2 === 0 || !(piece in rows)) return piece;
      const figure = button(piece, rows[piece] ? "traced" : "traced unsourced", (pressed) =>
        ask(pressed, "trace", rows[piece]),
      );
      return Object.assign(figure, {
        title: rows[piece] ? "Show where this came from" : "Neither the task nor any Observation holds this",
      });
    });
    text.replaceWith(...pieces);
  }
}

/** @param {(text: string) => void} onFollowUp */
function followUpForm(onFollowUp) {
  const field = Object.assign(element("input"), {
    placeholder: "Ask a follow-up",
    ariaLabel: "Follow-up",
    required: true,
  });
  const form = element("form", "follow-up", field, element("button", "", "Ask"));
  // Outside the component, a key press seems to come from no field, and Streamlit would take it for a shortcut.
  field.onkeydown = (event) => event.stopPropagation();
  form.onsubmit = (event) => {
    event.preventDefault();
    onFollowUp(field.value);
  };
  return form;
}
