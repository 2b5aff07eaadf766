// What the task bar and the chat share for attachments: their chips, and taking files from a paste.

import { button, element } from "../dom.js";

export const LARGEST_MB = 25;

/**
 * @template {{ name: string }} Attached
 * @param {HTMLElement} holder
 * @param {Attached[]} files
 * @param {(file: Attached) => void} remove
 */
export function drawChips(holder, files, remove) {
  const chips = files.map((file) => {
    const cross = Object.assign(
      button("✕", "", () => remove(file)),
      { ariaLabel: `Remove ${file.name}`, type: "button" },
    );
    return element("span", "attached", element("span", "", file.name), cross);
  });
  holder.replaceChildren(...chips);
  holder.hidden = !chips.length;
}

/**
 * Cells that are copied from a spreadsheet come with a picture of themselves. There, the text is what is meant.
 * @param {ClipboardEvent} event
 * @param {string[]} taken The names of those that are attached already.
 * @returns {File[]}
 */
export function pastedFiles(event, taken) {
  const { files, types } = event.clipboardData ?? new DataTransfer();
  const isText = types.includes("text/plain") && types.includes("text/html");
  if (isText || !files.length) return [];
  event.preventDefault();
  // Browsers give every pasted picture the same name.
  const free = (/** @type {File} */ file) =>
    /^image\.\w+$/.test(file.name) && taken.includes(file.name)
      ? new File([file], file.name.replace(".", ` ${Date.now() % 1e6}.`))
      : file;
  return [...files].map(free);
}

/** @param {File} file */
export function checkSize({ name, size }) {
  if (size > LARGEST_MB * 1e6)
    throw new Error(`“${name}” is over ${LARGEST_MB} MB, the most for an attachment. Make it smaller.`);
}
