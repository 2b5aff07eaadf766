// Draws a panel's items. An item keeps its element for as long as it keeps its key, so drawing never disturbs typing.

import { button, element, setText } from "../dom.js";
import { FieldWidget } from "./fields.js";
import { wordsOf } from "./server.js";

/** @import { Item, Offer } from "./types.js" */
/**
 * @template {Item["is"]} Kind
 * @typedef {Extract<Item, { is: Kind }>} Of
 */
/**
 * @template {Item["is"]} Kind
 * @typedef {(first: Of<Kind>) => { element: HTMLElement, update: (item: Of<Kind>) => void }} Maker
 */

export class Form {
  /** @type {Map<string, { element: HTMLElement, update: (item: never) => void }>} */
  #widgets = new Map();

  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.holder = holder;
  }

  /** @param {Item[]} items */
  draw(items) {
    const wanted = new Map(
      items.map((item) => [`${item.is} ${item.key} ${item.is === "field" && item.field.type + item.look}`, item]),
    );
    for (const [key, widget] of this.#widgets) {
      if (wanted.has(key)) continue;
      this.#widgets.delete(key);
      widget.element.remove();
    }
    let next = this.holder.firstElementChild;
    for (const [key, item] of wanted) {
      const widget = this.#widgets.get(key) ?? MAKERS[item.is](/** @type {never} */ (item));
      this.#widgets.set(key, widget);
      if (widget.element === next) next = next.nextElementSibling;
      else this.holder.insertBefore(widget.element, next);
      widget.update(/** @type {never} */ (item));
    }
  }
}

/** @param {KeyboardEvent} event */
export function isEnter(event) {
  // In a Chinese or Japanese input method, Enter confirms a word. Safari marks that only with key code 229.
  return event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229;
}

/** @type {{ [Kind in Item["is"]]: Maker<Kind> }} */
const MAKERS = {
  field: (first) => new FieldWidget(first),

  note: () => {
    const made = element("p");
    return {
      element: made,
      update: ({ text, tone }) => setText(Object.assign(made, { className: tone ?? "help" }), text),
    };
  },

  heading: ({ text }) => ({ element: element("h3", "group-title", text), update: () => {} }),

  buttons: () => {
    const row = element("div", "buttons");
    /** @param {Of<"buttons">} item */
    const update = ({ buttons }) => {
      while (row.children.length > buttons.length) row.lastElementChild?.remove();
      for (const [index, { label, act, isOff = false, look = "plain" }] of buttons.entries()) {
        const made = row.children[index] ?? row.appendChild(element("button"));
        setText(Object.assign(made, { className: look, disabled: isOff, onclick: act }), label);
      }
    };
    return { element: row, update };
  },

  fold: (first) => {
    const form = new Form(element("div", "fields"));
    const details = element("details", "", element("summary", "", first.title), form.holder);
    let item = first;
    details.ontoggle = () => details.open && item.onOpen?.();
    details.open = Boolean(first.startsOpen);
    /** @param {Of<"fold">} now */
    const update = (now) => {
      item = now;
      form.draw(now.items);
    };
    return { element: details, update };
  },

  section: ({ key }) => {
    const [title, form] = [element("h2"), new Form(element("div", "fields"))];
    const section = element("div", "part-settings", title, form.holder);
    section.dataset.panel = key.split(" ")[0];
    /** @param {Of<"section">} item */
    const update = (item) => {
      setText(Object.assign(title, { className: item.look }), item.title);
      form.draw(item.items);
    };
    return { element: section, update };
  },

  row: () => {
    const form = new Form(Object.assign(element("div", "field-row"), { role: "group" }));
    /** @param {Of<"row">} item */
    const update = ({ title, items }) => {
      form.holder.ariaLabel = title;
      form.draw(items);
    };
    return { element: form.holder, update };
  },

  entry: (first) => {
    const input = Object.assign(element("input"), { type: first.isSecret ? "password" : "text", autocomplete: "off" });
    const problem = Object.assign(element("p", "problem"), { ariaLive: "polite" });
    let { send } = first;
    const submit = () =>
      send(input.value).then(
        () => [setText(problem, ""), Object.assign(input, { value: "" })],
        (error) => setText(problem, wordsOf(error)),
      );
    input.onkeydown = (event) => void (isEnter(event) && submit());
    const row = element(
      "div",
      "entry",
      element("label", "", first.label, input),
      button(first.button, "plain", submit),
    );
    return { element: element("div", "field", row, problem), update: (item) => (send = item.send) };
  },

  offers: (first) => {
    const search = Object.assign(element("input"), {
      type: "search",
      placeholder: "Search",
      ariaLabel: "Search for a tool",
    });
    const list = element("div", "offers");
    let [{ groups }, listed] = [first, ""];
    const draw = () => {
      const words = search.value.toLowerCase().split(/\s+/);
      /** @param {Offer} offer */
      const fits = ({ title, about, badge }) =>
        words.every((word) => `${title} ${about} ${badge}`.toLowerCase().includes(word));
      const found = groups
        .map(([title, offers]) => ({ title, offers: offers.filter(fits) }))
        .filter(({ offers }) => offers.length);
      const names = JSON.stringify(found.map(({ offers }) => offers.map(({ title, about }) => title + about)));
      if (names !== listed) {
        const rows = found.flatMap(({ title, offers }) => [
          element("h3", "group-title", title),
          ...offers.map(offerButton),
        ]);
        list.replaceChildren(...(rows.length ? rows : [element("p", "help", "Nothing has those words. Try fewer.")]));
      }
      listed = names;
      const drawn = list.querySelectorAll("button");
      for (const [index, { act, isOn }] of found.flatMap(({ offers }) => offers).entries())
        Object.assign(drawn[index], { onclick: act, ariaPressed: isOn === undefined ? null : String(isOn) });
    };
    search.oninput = draw;
    const made = element("div", "field", search, list);
    made.dataset.path = "search";
    /** @param {Of<"offers">} item */
    const update = (item) => {
      ({ groups } = item);
      draw();
    };
    return { element: made, update };
  },
};

/** @param {Offer} offer */
function offerButton({ title, about, badge }) {
  return element(
    "button",
    "offer",
    element("b", "", title),
    element("i", "", badge),
    element("small", "", about.slice(0, 200)),
  );
}
