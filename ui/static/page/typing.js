// Keeps Streamlit's fields from losing a character as it is typed.

/** @import { Component, ListeningHost } from "../types.js" */

/** @param {Component<null, ListeningHost>} component */
export default function ({ parentElement: host }) {
  host.listeners?.abort();
  host.listeners = new AbortController();
  const { signal } = host.listeners;

  // A number field drops a comma, which would make 5 of "0,05". It is a decimal point until three digits follow it.
  let withComma;
  const insert = (text) => document.execCommand("insertText", false, text);
  document.addEventListener(
    "beforeinput",
    (event) => {
      if (
        !(event.target instanceof HTMLInputElement) ||
        event.target.type !== "number" ||
        !/[.,]/.test(event.data ?? "")
      )
        return;
      withComma = event.data.includes(",") ? event.target : null;
      if (!withComma) return;
      event.preventDefault();
      const text = event.data.replace(/(?<=[1-9][\d,]*),(?=\d{3})/g, "");
      if (!text.includes(",")) withComma = null;
      insert(text.replace(",", "."));
    },
    { signal },
  );
  document.addEventListener(
    "input",
    ({ target: field }) => {
      if (!(field instanceof HTMLInputElement) || field !== withComma || !/^-?[1-9]\d*\.\d{3}$/.test(field.value))
        return;
      withComma = null;
      field.select();
      insert(field.value.replace(".", ""));
    },
    { signal },
  );

  // Typing scrolls a hidden caret into sight. A list closes at any scrolling, and clears what was typed.
  let filteredAt = -Infinity;
  document.addEventListener(
    "input",
    ({ target }) => {
      if (target instanceof Element && target.role === "combobox") filteredAt = performance.now();
    },
    { signal },
  );
  const isFromTyping = () => performance.now() - filteredAt < 300;
  window.addEventListener("scroll", (event) => isFromTyping() && event.stopImmediatePropagation(), {
    capture: true,
    signal,
  });
  return () => host.listeners.abort();
}
