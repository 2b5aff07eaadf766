// The Studio's editor. It holds the draft, so that an edit is drawn with no request, and has the run view inside it.

import { find, findAll, setText } from "../dom.js";
import { elapsedOf, lightingOf, readings } from "../run_view/standing.js";
import { View as RunView } from "../run_view/view.js";
import { AgentBar } from "./agent_bar.js";
import { Build, NARROW } from "./build.js";
import { Describing } from "./describing.js";
import { Files } from "./files.js";
import { Keeper, Shelf } from "./keeping.js";
import { listenToThePage } from "./listening.js";
import { Messages } from "./messages.js";
import { followOpening, showAgent } from "./opening.js";
import { briefly } from "./outline.js";
import { Reports } from "./reports.js";
import { Saver } from "./saving.js";
import { Server } from "./server.js";
import { TaskBar } from "./task_bar.js";

/** @import { Component } from "../types.js" */
/** @import { Session } from "./session.js" */
/** @import { Catalogue, EditorData, Message, Request, Wanted } from "./types.js" */

export class View {
  data = /** @type {EditorData} */ ({});
  /** These three are there once the first data and the catalogue have come. */
  session = /** @type {Session} */ ({});
  keeper = /** @type {Keeper} */ ({});
  memory = /** @type {Shelf} */ ({});
  isReady = false;
  tab = "build";
  /** In Build, the run is beside the picture, in the place of a part's panel. */
  showsRun = false;
  reports = new Reports();
  server = new Server(() => this.report());
  #listeners = new AbortController();
  #opening = Promise.resolve();
  // Replies can overtake each other, so the catalogue's are numbered.
  #loads = 0;
  #loaded = 0;
  #wasBorrowed = false;

  /** @param {ParentNode} host */
  constructor(host) {
    const root = find(host, ".editor");
    this.root = root;
    this.messages = new Messages(find(root, ".messages"));
    this.runView = new RunView(root);
    this.runView.onDraw = () => this.#light();
    this.build = new Build(
      root,
      () => this.session,
      () => (this.showsRun = false),
    );
    this.agentBar = new AgentBar(this);
    this.taskBar = new TaskBar(this);
    this.describing = new Describing(this);
    this.saver = new Saver(this);
    this.files = new Files(this, this.#listeners.signal);
    listenToThePage(this, this.#listeners.signal);
    // A figure with no source leads to Diagnosis, which only Watch has.
    root.addEventListener("trace", ({ detail }) => detail || this.showTab("watch"));
    /** @type {Record<string, () => void>} */
    const presses = {
      "[data-way=watch]": () => this.ask({ go: "recording" }),
      "[data-way=build]": () => this.newAgent(),
      "[data-way=learn]": () => this.ask({ go: "Learn" }),
      ".to-watch": () => this.showTab("watch"),
      ".to-graph": () => this.#showGraph(!root.classList.contains("with-graph")),
      ".to-run": () => Object.assign(this, { showsRun: true }).draw(),
    };
    for (const [selector, onclick] of Object.entries(presses)) Object.assign(find(root, selector), { onclick });
  }

  /** What the page says of the run, unless it has yet to hear that another agent was chosen. */
  get shown() {
    return this.data.visit === this.reports.visit ? this.data : /** @type {EditorData} */ ({ run: null });
  }

  get isGoing() {
    return ["running", "waiting"].includes(this.shown.status ?? "");
  }

  get isStarting() {
    return this.reports.pending.some(([, request]) => "start" in request);
  }

  /**
   * Streamlit calls this after every rerun of the page.
   * @param {Component<EditorData>} component
   */
  update({ data, setStateValue }) {
    const before = this.shown.run;
    if (data.storage !== this.data.storage) {
      this.keeper = new Keeper(data.storage, this.server);
      this.memory = new Shelf("sessionStorage", `${data.storage} studio`);
    }
    this.data = data;
    this.server.useTicket(data.editorTicket);
    if (this.reports.hear(data, setStateValue)) this.#opening = this.#opening.then(() => followOpening(this, data));
    if (this.shown.run && this.shown.run !== before) this.showsRun = true;
    this.#opening.then(() => this.draw());
  }

  destroy() {
    this.keeper.flush?.();
    this.#listeners.abort();
    this.saver.close();
    this.runView.destroy();
  }

  draw() {
    if (!this.isReady || this.#listeners.signal.aborted) return;
    const { root, shown, session } = this;
    this.showsRun &&= Boolean(shown.run);
    const isBeside = this.showsRun && !shown.hidesRun && !matchMedia(NARROW).matches;
    root.dataset.showing = this.tab;
    root.classList.toggle("with-run", isBeside);
    root.classList.toggle("hides-run", Boolean(shown.hidesRun));
    find(root, ".to-run").hidden = !shown.run || shown.hidesRun;
    find(root, ".ways-in").hidden = session.entry?.kind !== "example" || Boolean(shown.run) || session.trail.length > 0;
    this.describing.draw();
    this.build.draw(isBeside);
    this.agentBar.draw();
    this.taskBar.draw();
    this.say("left running", shown.note && this.tab !== "watch" ? { tone: "caution", lines: [shown.note] } : undefined);
    this.runView.idleOutline = this.build.outline && briefly(this.build.outline);
    if (shown !== this.runView.data || !shown.run)
      this.runView.update({ data: shown, setTriggerValue: (_, request) => this.#fromTheRun(request) });
    this.#light();
    root.classList.add("ready");
  }

  onChange() {
    const { draft, catalogue } = this.session;
    this.keeper.keep(draft, catalogue);
    if (this.#wasBorrowed !== draft.isBorrowed) this.report();
    this.say("refused");
    this.draw();
  }

  /** @type {(topic: string, message?: Message) => void} */
  say(topic, message) {
    this.messages.say(topic, message);
  }

  report() {
    if (this.#listeners.signal.aborted) return; // The page has been left.
    const { draft } = this.session;
    this.#wasBorrowed = draft?.isBorrowed ?? false;
    const task = this.taskBar.task.value.slice(0, 100_000);
    this.reports.send({ key: draft?.key ?? this.data.key, tab: this.tab, task, isBorrowed: this.#wasBorrowed });
  }

  /** @param {Request} request */
  ask(request) {
    if ("make" in request) this.tab = "tool";
    if ("wrong" in request) this.tab = "wrong";
    this.reports.add(request);
    this.report();
    this.draw();
  }

  /** Brings the catalogue up to date, and says so if the agent has been saved somewhere else. */
  async reload() {
    const number = ++this.#loads;
    /** @type {Catalogue | undefined} */
    const catalogue = await this.server.call("catalogue").catch(() => undefined);
    if (!catalogue || !this.isReady || number < this.#loaded) return;
    this.#loaded = number;
    this.session.catalogue = catalogue;
    this.saver.catchUp();
    this.session.check();
    this.draw();
  }

  chooseFiles() {
    this.files.input.click();
  }

  /** @param {string} tab */
  async showTab(tab) {
    const isPage = ![this.tab, tab].every((one) => one === "build" || one === "watch");
    this.tab = tab;
    this.#showGraph(false);
    if (isPage) await this.keeper.flush(); // Test and Use read the draft from the server.
    this.report();
    if (isPage) this.reload();
  }

  /** @param {string} part Of the Use tab. */
  use(part) {
    this.reports.add({ use: part });
    this.showTab("use");
  }

  undo(isRedo = false) {
    const { draft } = this.session;
    if (isRedo) draft.redo();
    else draft.undo();
    this.session.changed();
  }

  newAgent() {
    const [number] = crypto.getRandomValues(new BigUint64Array(1));
    this.tab = "build";
    this.choose(`new:${number.toString(16)}`);
    this.describing.sentence.focus();
  }

  /** @param {string} key */
  choose(key) {
    if (key === this.session.draft.key) return;
    showAgent(this, key, this.session.catalogue);
    this.reports.visit++;
    if (["tool", "wrong"].includes(this.tab)) this.tab = "build";
    this.draw();
    this.keeper.flush().then(() => this.report());
  }

  /** @param {{ isStepping?: boolean, followUp?: string, fix?: string }} how */
  async start({ isStepping = false, followUp, fix } = {}) {
    const { session } = this;
    if (!this.isReady || !(await this.isFitToSend()) || session !== this.session || this.isGoing || this.isStarting)
      return;
    const task = followUp ?? this.taskBar.task.value;
    const after = (followUp !== undefined && this.shown.run) || undefined;
    /** @type {Wanted} */
    const wanted = {
      draft: session.draft.stored,
      task,
      inputs: this.taskBar.inputs.values,
      attachments: this.taskBar.attachments.files,
      after,
      controls: { ...this.taskBar.breakpoints, stepping: isStepping },
    };
    if (!after) this.taskBar.markAsGiven();
    if (matchMedia(NARROW).matches) this.tab = "watch";
    if (session.trail.length) session.enter([]);
    this.ask(fix ? { fix, with: wanted } : { start: wanted });
  }

  /** Waits for files that are on their way, and leads to any field that holds what it cannot take. */
  async isFitToSend() {
    for (const files of [this.files, this.taskBar.attachments]) if (files.isBusy && !(await files.taken)) return false;
    const { session } = this;
    for (const [key, { why }] of Object.entries(session.draft.state.refused)) {
      const [, trail, path] = /^(.*\]) (.*)$/s.exec(key) ?? ["", "[]", ""];
      Object.assign(this, { tab: "build", showsRun: false });
      session.enter(JSON.parse(trail));
      if (trail === "[]" && path === "name") this.agentBar.input.focus();
      else if (!this.build.pointOut(path)) continue; // Its field has gone.
      this.say("refused", { tone: "failed", lines: [`This needs a change first. ${why}`] });
      this.report();
      return false;
    }
    return true;
  }

  /** @param {unknown} request */
  #fromTheRun(request) {
    const { whatIf, followUp, fix } = /** @type {{ whatIf?: number, followUp?: string, fix?: string }} */ (request);
    const run = this.shown.run ?? "";
    if (request === "share") this.ask({ share: run });
    else if (request === "wrong") this.keeper.flush().then(() => this.ask({ wrong: run }));
    else if (whatIf) this.ask({ whatIf, run });
    else if (fix || followUp !== undefined) this.start({ followUp, fix });
    else this.report();
  }

  /** @param {boolean} isOn */
  #showGraph(isOn) {
    this.root.classList.toggle("with-graph", isOn);
    find(this.root, ".to-graph").ariaPressed = String(isOn);
    if (isOn) this.runView.openPicture("graph");
    this.draw();
  }

  #light() {
    if (!this.isReady || this.tab !== "build") return;
    const { scene, latest } = this.runView;
    const isLit = this.root.classList.contains("with-run") || (this.isGoing && !this.shown.hidesRun);
    const meters = scene.state.get("meters");
    const { steps, tokens, cost, time } = meters ? readings(meters, elapsedOf(scene, latest)) : {};
    /** @param {{ text: string }} [meter] */
    const used = (meter) => meter?.text.split(" of ")[0];
    const count = meters && `Step ${steps?.text} · ${used(tokens)} tokens · ${used(cost)} · ${used(time)}`;
    this.build.light(isLit ? scene.state.get("outline") : undefined, { ...lightingOf(scene), count });
    const [copy, status] = findAll(this.root, ".run-head .status, .top .status");
    copy.className = status.className;
    setText(copy, status.textContent);
  }
}
