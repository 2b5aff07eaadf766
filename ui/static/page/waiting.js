// The "Waiting for you" button. It asks the server by itself, so that no page has to be drawn again for it.

/** @import { Component } from "../types.js" */
/** @typedef {HTMLElement & { button?: HTMLButtonElement, count?: number, leave?: () => void }} Host */

const EVERY = 3000;

/** @param {Component<{ isOnShow: boolean }, Host>} component */
export default function ({ data, parentElement: host, setTriggerValue }) {
  host.leave?.();
  host.button ??= Object.assign(document.createElement("button"), { className: "waiting", hidden: true });
  const { button } = host;
  const [label, number] = ["label", "number"].map((className) =>
    Object.assign(document.createElement("span"), { className }),
  );
  label.textContent = "Waiting for you";
  button.replaceChildren(label, number);
  button.onclick = () => setTriggerValue("open", true);
  // Outside the page's own layers, which lie under the navigation.
  document.body.append(button);

  /** @param {number} count */
  function show(count) {
    host.count = count;
    number.textContent = String(count);
    button.ariaLabel = `Waiting for you: ${count}`;
    button.hidden = !count || data.isOnShow;
  }

  async function look() {
    if (document.hidden) return;
    const reply = await fetch(new URL("view/waiting", document.baseURI)).catch(() => null);
    if (reply?.ok) show((await reply.json()).count);
  }

  show(host.count ?? 0);
  look();
  const timer = setInterval(look, EVERY);
  document.addEventListener("visibilitychange", look);
  host.leave = () => {
    clearInterval(timer);
    document.removeEventListener("visibilitychange", look);
    button.remove();
  };
  return host.leave;
}
