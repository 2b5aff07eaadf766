// The "Waiting for you" button. It asks the server by itself, so that no page has to be drawn again for it.
// That also shows when Loopglass has been closed.

/** @import { Component } from "../types.js" */
/** @typedef {HTMLElement & { button?: HTMLButtonElement, count?: number, misses?: number, leave?: () => void }} Host */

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
    host.misses = reply && reply.status !== 502 ? 0 : (host.misses ?? 0) + 1;
    if (host.misses === 1) setTimeout(look, 500); // One lost request says little.
    if (host.misses === 2) sayClosed();
    if (!host.misses) document.querySelector("dialog.closed")?.remove();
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

function sayClosed() {
  /** @type {(tag: string, textContent: string) => HTMLElement} */
  const words = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  const dialog = Object.assign(document.createElement("dialog"), {
    className: "closed",
    ariaLabel: "Loopglass was closed",
  });
  const dismiss = Object.assign(words("button", "Look at the page anyway"), { onclick: () => dialog.close() });
  const advice = "Or this computer has lost its connection. Start it again, and this page carries on by itself.";
  dialog.append(
    words("h2", "Loopglass was closed"),
    words("p", advice),
    words("p", "Your changes to agents are kept."),
    dismiss,
  );
  document.documentElement.append(dialog); // Streamlit's own message makes all that is in the body inert.
  dialog.showModal();
}
