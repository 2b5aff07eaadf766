// What the editor hears from the whole page: keys, Back, leaving, and the sizes of its own bars.

import { find } from "../dom.js";

/** @import { View } from "./editor.js" */

/**
 * @param {View} editor
 * @param {AbortSignal} signal
 */
export function listenToThePage(editor, signal) {
  const { root } = editor;
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const target = /** @type {HTMLElement} */ (event.composedPath()[0]);
    const [key, isField] = [
      event.key?.toLowerCase(),
      target.matches("input:not([type=checkbox], [type=radio]), textarea, select"),
    ];
    if (!editor.isReady || target.closest("dialog, [role=dialog]")) return;
    if (!event.ctrlKey && !event.metaKey) return void (isField || event.altKey || editor.taskBar.press(key));
    // A field that is no part of the agent has an Undo of its own.
    const isDraft =
      !isField ||
      (root.contains(target) && Boolean(target.closest("[data-path]:not([data-path=search]), .agent-name")));
    if (key === "s") editor.saver.save();
    else if ((key === "z" || key === "y") && isDraft && editor.tab === "build")
      editor.undo(key === "y" || event.shiftKey);
    else return;
    event.preventDefault();
  };
  window.addEventListener("keydown", onKey, { capture: true, signal });
  // From outside the component, a key seems to be pressed in no field, and Streamlit would take it for a shortcut.
  for (const type of ["keydown", "keyup"]) root.addEventListener(type, (event) => event.stopPropagation());
  root.addEventListener("focusout", () => editor.session.draft?.endTyping());

  window.addEventListener("focus", () => editor.reload(), { signal });
  window.addEventListener(
    "beforeunload",
    (event) => (editor.keeper.isAtRisk || editor.files.isBusy) && event.preventDefault(),
    { signal },
  );
  /** @param {PopStateEvent} event */
  const onBack = ({ isTrusted }) => {
    // Streamlit sends one of its own on each change of page.
    const address = Object.fromEntries(new URLSearchParams(location.search));
    if (isTrusted && location.pathname === "/") setTimeout(() => editor.ask({ address }));
  };
  window.addEventListener("popstate", onBack, { signal });

  // The page puts its own parts between the two bars.
  const bars = new ResizeObserver((changes) => {
    for (const { target } of changes)
      document.body.style.setProperty(`--${target.className}`, `${target.getBoundingClientRect().height}px`);
  });
  for (const name of ["agent-bar", "task-bar"]) bars.observe(find(root, `.${name}`));
  signal.addEventListener("abort", () => bars.disconnect());
}
