// What the Library's widgets cannot do alone: start each screen at its top, and guard a tool that is being edited.

/** @import { Component, ListeningHost } from "../types.js" */
/** @typedef {{ isEditor: boolean, isDraft: boolean, screen: string }} Data */

/** @param {Component<Data, ListeningHost<{ field: Element | null, screen: string }>>} component */
export default function ({ data, parentElement: host }) {
  host.listeners?.abort();
  host.listeners = new AbortController();
  const { signal } = host.listeners;
  // The server has not heard of text in a field that has not been left yet, and takes a moment to answer once it is.
  if (!host.field?.matches(":focus")) host.field = null;
  document.addEventListener(
    "input",
    ({ target }) => {
      if (target instanceof Element && target.closest('[class*="st-key-form_"]') && target.role !== "combobox")
        host.field = target;
    },
    { signal },
  );
  window.addEventListener(
    "beforeunload",
    (event) => {
      if (data.isDraft || (data.isEditor && host.field)) event.preventDefault();
    },
    { signal },
  );
  if (host.screen !== undefined && host.screen !== data.screen)
    for (let outer = host.parentElement; outer; outer = outer.parentElement) outer.scrollTop = 0;
  host.screen = data.screen;
  return () => host.listeners.abort();
}
