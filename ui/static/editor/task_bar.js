// The bar at the bottom: the task, Run, and the buttons that steer a run.

import { find, findAll, setText } from "../dom.js";
import { Inputs } from "../task/inputs.js";
import { Attachments } from "./attachments.js";
import { Form, isEnter } from "./form.js";

/** @import { View } from "./editor.js" */
/** @import { Agent, Attached, Bound, Breakpoints, Field } from "./types.js" */

/** @type {Record<string, string>} */
const KEYS = { p: "pause", n: "next", g: "continue" };

export class TaskBar {
  /** @type {Breakpoints} */
  breakpoints = { before_tools: [], after_failure: false };
  /** @type {string[]} */
  #titles = [];
  #controls = "";
  #isWarm = false;

  /** @param {View} editor */
  constructor(editor) {
    const bar = find(editor.root, ".task-bar");
    const menu = find(bar, ".breakpoint-menu");
    this.editor = editor;
    this.bar = bar;
    this.task = find(bar, ".task-box textarea", HTMLTextAreaElement);
    this.inputs = new Inputs(find(bar, ".inputs"), () => editor.memory.put("inputs", this.inputs.typed));
    this.attachments = new Attachments(editor, bar);
    this.form = new Form(menu);
    this.task.onkeydown = (event) => {
      if (!isEnter(event)) return;
      event.preventDefault();
      editor.start();
    };
    // Back in the field, the person may have changed the agent, and with it what the model should read ahead.
    this.task.onfocus = () => (this.#isWarm = false);
    this.task.oninput = () => {
      editor.memory.put("task", this.task.value);
      if (!this.#isWarm) editor.ask({ warmUp: editor.session.draft.stored });
      this.#isWarm = true;
    };
    this.task.onchange = () => editor.report();
    find(bar, ".run").onclick = () => editor.start();
    find(bar, ".step-through").onclick = () => editor.start({ isStepping: true });
    for (const one of findAll(bar, "[data-steer]")) one.onclick = () => this.#steer(one.dataset.steer ?? "");
    find(bar, ".breakpoints", HTMLButtonElement).popoverTargetElement = menu;
    menu.addEventListener("toggle", ({ newState }) => newState === "open" && this.#listTools());
  }

  /** @param {string} text */
  setTask(text) {
    this.task.value = text;
    this.editor.memory.put("task", text);
  }

  /**
   * A task that the person has typed and not run stays, so that they can try it on another agent.
   * @param {string} task
   */
  offer(task, isInsisted = false) {
    const { memory, session } = this.editor;
    const [typed, given] = [this.task.value.trim(), memory.get("given") ?? {}];
    if (typed && !isInsisted && (typed !== given.task || given.to === session.draft.key)) return;
    this.setTask(task);
    this.markAsGiven();
  }

  /**
   * @param {Record<string, string>} inputs
   * @param {Attached[]} attachments
   */
  setRest(inputs, attachments) {
    this.editor.memory.put("inputs", inputs);
    this.editor.memory.put("rest for", this.editor.session.draft.key);
    this.inputs.set(inputs);
    this.attachments.set(attachments);
  }

  /**
   * After a reload, the same agent has the inputs and attachments that it had. Another starts with its examples.
   * @param {Agent} agent
   */
  offerRest({ inputs = [], example_attachments = [] }) {
    const { memory, session } = this.editor;
    if (memory.get("rest for") === session.draft.key)
      return this.setRest(memory.get("inputs") ?? {}, memory.get("attachments") ?? []);
    const examples = inputs.flatMap(({ name, example }) => (example ? [[name, example]] : []));
    const samples = example_attachments.map((name) => ({ name }));
    this.setRest(Object.fromEntries(examples), samples);
  }

  /** The task now belongs to this agent, and gives way to another's example. */
  markAsGiven() {
    this.editor.memory.put("given", { task: this.task.value.trim(), to: this.editor.session.draft.key });
  }

  /**
   * A key that was pressed outside any field.
   * @param {string} key
   */
  press(key) {
    const keyed = key in KEYS ? find(this.bar, `[data-steer=${KEYS[key]}]`) : undefined;
    if (keyed?.offsetHeight) keyed.click();
  }

  draw() {
    const { shown, isGoing, isStarting } = this.editor;
    const { controls, isPaused, canTakeOver, isYours, status } = shown;
    const { stepping = false, ...breakpoints } = JSON.parse(controls ?? "{}");
    if (controls && controls !== this.#controls) this.breakpoints = breakpoints;
    this.#controls = controls ?? "";
    const isStepping = isGoing && !isYours && (isPaused || stepping);
    /** @type {Record<string, [isShown: unknown, isReady?: unknown]>} */
    const states = {
      "[data-steer=take_over]": [isStepping, Boolean(canTakeOver)],
      "[data-steer=next]": [isStepping, Boolean(isPaused)],
      "[data-steer=continue]": [isStepping],
      "[data-steer=pause]": [isGoing && !isYours && !isStepping],
      "[data-steer=resume]": [status === "interrupted"],
      "[data-steer=stop]": [isGoing],
      ".step-through": [!isGoing, !isStarting],
      ".run": [!isGoing, !isStarting],
    };
    for (const [selector, [isShown, isReady = true]] of Object.entries(states))
      Object.assign(find(this.bar, selector), { hidden: !isShown, disabled: !isReady });
    const chosen = this.breakpoints.before_tools.length + Number(this.breakpoints.after_failure);
    setText(find(this.bar, ".breakpoints"), chosen ? `Breakpoints (${chosen})` : "Breakpoints");
    this.inputs.draw(this.editor.session.draft.state.document.inputs ?? []);
    this.attachments.draw();
    this.#drawBreakpoints();
  }

  /** @param {string} command */
  #steer(command) {
    const { run, question = 0 } = this.editor.shown;
    if (run) this.editor.ask({ steer: command, run, question });
  }

  async #listTools() {
    const { server, session, shown, isGoing } = this.editor;
    const about = isGoing ? { run: shown.run } : { draft: session.draft.stored };
    /** @type {{ titles: string[] }} */
    const { titles } = await server.call("tool_titles", about).catch(() => ({ titles: [] })); // The picture says what is wrong.
    this.#titles = titles;
    this.#drawBreakpoints();
  }

  #drawBreakpoints() {
    const { editor } = this;
    const titles = [...new Set([...this.#titles, ...this.breakpoints.before_tools])];
    /** @type {(field: Field & { path: keyof Breakpoints }) => Bound} */
    const bound = (field) => ({
      is: "field",
      key: field.path,
      path: field.path,
      field,
      value: this.breakpoints[field.path],
      isLocked: false,
      refuse: () => {},
      set: (value) => {
        this.breakpoints = { ...this.breakpoints, [field.path]: value ?? false };
        if (editor.isGoing && editor.shown.run) editor.ask({ breakpoints: this.breakpoints, run: editor.shown.run });
        this.draw();
      },
    });
    this.form.draw([
      ...(titles.length
        ? [
            bound({
              path: "before_tools",
              type: "choices",
              title: "Pause before it uses",
              default: [],
              choices: titles.map((title) => [title, title]),
            }),
          ]
        : []),
      bound({ path: "after_failure", type: "switch", title: "Pause after a tool fails", default: false }),
    ]);
  }
}
