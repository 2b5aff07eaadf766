// The chat page behind a link for colleagues.

import { element, find, setText } from "../dom.js";
import { checkSize, drawChips, pastedFiles } from "../task/attaching.js";
import { Inputs } from "../task/inputs.js";
import { call, randomId, stored } from "./server.js";
import { drawTurn } from "./turn.js";

/** @import { About, Turn } from "./types.js" */

const POLL_MILLISECONDS = 700;

class Chat {
  /** @type {Turn[]} */
  turns = [];
  /** @type {File[]} */
  files = [];
  id = "";
  #isSending = false;
  #timer = 0;
  #looks = 0;

  /** @param {HTMLElement} root */
  constructor(root) {
    /** @type {About} */
    this.about = JSON.parse(root.dataset.about ?? "");
    /** @param {string} name */
    this.part = (name) => find(root, `.${name}`);
    this.text = find(root, ".box textarea", HTMLTextAreaElement);
    this.earlier = find(root, ".earlier", HTMLSelectElement);
    this.inputs = new Inputs(this.part("inputs"));
    this.part("send").onclick = () => this.send();
    this.part("new-chat").onclick = () => this.open(randomId(6));
    this.earlier.onchange = () => this.open(this.earlier.value);
    this.text.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
      event.preventDefault();
      this.send();
    };
    this.#takeFiles(root);
    this.part("opening").append(element("p", "", this.about.description || "Ask a question below."));
    this.open(stored("sessionStorage", "chat") ?? randomId(6));
  }

  get isGoing() {
    return this.#isSending || this.turns.some(({ doing }) => doing);
  }

  /** @param {string} id */
  open(id) {
    [this.id, this.turns] = [id, []];
    stored("sessionStorage", "chat", id);
    this.part("turns").replaceChildren();
    this.draw();
    this.attempt(Promise.all([this.#look(), this.#list()]));
  }

  async send() {
    if (this.isGoing) return;
    const [form, typed, files] = [new FormData(), this.text.value, this.files];
    form.append("task", typed);
    form.append("inputs", JSON.stringify(this.inputs.values));
    for (const file of files) form.append("attachments", file, file.name);
    this.#isSending = true;
    this.draw();
    if (await this.attempt(call(`chats/${this.id}`, form))) {
      if (this.text.value === typed) this.text.value = "";
      this.files = this.files.filter((file) => !files.includes(file));
      await this.attempt(Promise.all([this.#look(), this.#list()]));
    }
    this.#isSending = false;
    this.draw();
  }

  /** @param {Promise<unknown>} work */
  async attempt(work) {
    const trouble = await work.then(
      () => "",
      (error) => String(error.message),
    );
    setText(this.part("trouble"), trouble);
    return !trouble;
  }

  draw() {
    const hasAnswer = this.turns.some(({ ending }) => ending); // From then on, the chat keeps its inputs.
    this.inputs.draw(hasAnswer ? [] : this.about.inputs);
    drawChips(this.part("attachments"), this.files, (gone) => {
      this.files = this.files.filter((file) => file !== gone);
      this.draw();
    });
    this.part("opening").hidden = this.turns.length > 0;
    this.part("new-chat").hidden = !this.turns.length;
    this.text.placeholder = hasAnswer ? "Ask a follow-up" : "Ask a question";
    Object.assign(this.part("send"), { disabled: this.isGoing });
  }

  /** Only the turns that are not over are fetched again, and only one that has changed is drawn again. */
  async #look() {
    const [number, whole] = [++this.#looks, this.turns.filter(({ doing }) => !doing).length];
    const again = () => (this.#timer = setTimeout(() => this.attempt(this.#look()), POLL_MILLISECONDS));
    clearTimeout(this.#timer);
    /** @type {{ turns: Turn[] }} */
    const { turns } = await call(`chats/${this.id}?after=${whole}`).catch((error) => {
      if (number === this.#looks && this.isGoing) again();
      throw error;
    });
    if (number !== this.#looks) return;
    const list = this.part("turns");
    for (const [index, turn] of turns.entries()) {
      if (JSON.stringify(turn) === JSON.stringify(this.turns[whole + index])) continue;
      const [old, drawn] = [list.children[whole + index], drawTurn(turn, (work) => this.attempt(work))];
      if (old) old.replaceWith(drawn);
      else list.append(drawn);
      this.part("talk").scrollTop +=
        drawn.getBoundingClientRect().top - this.part("talk").getBoundingClientRect().top - 12;
    }
    this.turns = [...this.turns.slice(0, whole), ...turns];
    this.draw();
    if (turns.some(({ doing }) => doing)) again();
  }

  async #list() {
    /** @type {{ chats: [id: string, task: string][] }} */
    const { chats } = await call("chats");
    const others = chats.filter(([id]) => id !== this.id).map(([id, task]) => new Option(task, id));
    this.earlier.replaceChildren(
      Object.assign(new Option("Earlier chats", "", true, true), { disabled: true }),
      ...others,
    );
    this.earlier.hidden = !others.length;
  }

  /** @param {HTMLElement} root */
  #takeFiles(root) {
    const input = find(root, "[type=file]", HTMLInputElement);
    /** @param {File[]} files */
    const add = async (files) => {
      for (const file of files) {
        checkSize(file);
        this.files = [...this.files.filter(({ name }) => name !== file.name), file];
        this.draw();
      }
    };
    this.part("attach").onclick = () => input.click();
    input.onchange = () => this.attempt(add([...(input.files ?? [])])).then(() => (input.value = ""));
    root.onpaste = (event) => {
      const names = this.files.map(({ name }) => name);
      const pasted = pastedFiles(event, names);
      if (pasted.length) this.attempt(add(pasted));
    };
    root.ondragleave = () => root.classList.remove("dropping");
    root.ondragover = root.ondrop = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      root.classList.toggle("dropping", event.type === "dragover");
      if (event.type === "drop") this.attempt(add([...event.dataTransfer.files]));
    };
  }
}

new Chat(find(document, ".chat"));
