// Text only ever enters the page as text nodes, through `element`.

/** @import { Asks } from "./run_view/types.js" */
/** @typedef {Node | string | false | 0 | null | undefined} Child Whatever is falsy is left out. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | false} [className]
 * @param {...Child} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...present(children));
  return made;
}

/** @param {Child[]} children */
export function present(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}

/**
 * For a part that our own HTML always has.
 * @template {Element} [Kind=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => Kind} [kind]
 * @returns {NoInfer<Kind>}
 */
export function find(root, selector, kind) {
  const part = root.querySelector(selector);
  if (!(part instanceof (kind ?? HTMLElement))) throw new Error(`The view has no ${selector} of the right kind.`);
  return /** @type {Kind} */ (part);
}

/**
 * @param {ParentNode} root
 * @param {string} selector
 */
export function findAll(root, selector) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * The nearest match round the element that an event happened on.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function closestTo({ target }, selector) {
  return target instanceof Element ? target.closest(selector) : null;
}

/**
 * Inside a component's shadow root, the document knows only that the component has the focus.
 * @param {Node} near
 */
export function focusedElement(near) {
  return /** @type {Document | ShadowRoot} */ (near.getRootNode()).activeElement;
}

/**
 * @param {string} label
 * @param {string} className
 * @param {(pressed: HTMLButtonElement) => void} onClick
 */
export function button(label, className, onClick) {
  const made = element("button", className, label);
  made.addEventListener("click", (event) => {
    event.stopPropagation();
    onClick(made);
  });
  return made;
}

/**
 * For a small part of the view, which cannot know who will act on what it asks.
 * @template {keyof Asks} Type
 * @param {HTMLElement} from
 * @param {Type} type
 * @param {Asks[Type]} detail
 */
export function ask(from, type, detail) {
  from.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
}

/** @type {WeakMap<ParentNode, Record<string, HTMLElement[]>>} */
const found = new WeakMap();

/**
 * For the fixed parts of a view. Searching a long run's rows for them at every update would be slow.
 * @param {ParentNode} root
 * @param {string} selector
 */
export function fixed(root, selector) {
  const parts = found.get(root) ?? {};
  found.set(root, parts);
  parts[selector] ??= findAll(root, selector);
  return parts[selector];
}

/**
 * @param {Node} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** @param {string} text */
export function copyButton(text) {
  return button("Copy", "link", async (pressed) => {
    await copy(text);
    pressed.textContent = "Copied";
    setTimeout(() => setText(pressed, "Copy"), 1500);
  });
}

/** @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Pages served over plain HTTP have no clipboard API.
    const field = element("textarea", "", text);
    field.style.cssText = "position:fixed;opacity:0";
    document.body.append(field);
    field.select();
    document.execCommand("copy");
    field.remove();
  }
}

/**
 * Scrolls `container` alone. `scrollIntoView` would move the whole page on a phone.
 * @param {Element} container
 * @param {Element} target
 */
export function reveal(container, target) {
  const outer = container.getBoundingClientRect();
  const inner = target.getBoundingClientRect();
  if (inner.top < outer.top || inner.height > outer.height) container.scrollTop += inner.top - outer.top - 8;
  else if (inner.bottom > outer.bottom) container.scrollTop += inner.bottom - outer.bottom + 8;
}

/**
 * Whatever holds this element and is scrolled, also outside its component.
 * @param {Element} inner
 * @returns {Element[]}
 */
export function scrollersOf(inner) {
  const outer = inner.parentNode instanceof ShadowRoot ? inner.parentNode.host : inner.parentElement;
  return outer ? [...(outer.scrollTop ? [outer] : []), ...scrollersOf(outer)] : [];
}

/**
 * Wires up a panel's tabs, and returns a function that opens one.
 * @param {HTMLElement} panel
 * @param {(name: string) => void} onOpen
 */
export function tabs(panel, onOpen) {
  /** @param {string} name */
  const open = (name) => {
    for (const tab of findAll(panel, "[data-tab]")) tab.ariaSelected = String(tab.dataset.tab === name);
    for (const pane of findAll(panel, "[data-pane]")) pane.hidden = pane.dataset.pane !== name;
    onOpen(name);
  };
  for (const tab of findAll(panel, "[data-tab]")) tab.addEventListener("click", () => open(tab.dataset.tab ?? ""));
  return open;
}
