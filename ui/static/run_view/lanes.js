// Several runs side by side, over one stream.

import { element, find, setText } from "../dom.js";
import { beatsOf } from "./beats.js";
import { drawEnding } from "./ending.js";
import { Links } from "./links.js";
import { Scene } from "./scene.js";
import { Stage } from "./stage.js";
import { draftsOf, drawMeters, drawStatus, elapsedOf, endingOf, standing } from "./standing.js";
import { Stream } from "./stream.js";
import { Timeline } from "./timeline.js";

/** @import { ViewUpdate } from "../types.js" */
/** @import { Ending, LaneData, LanesData, Latest, Update } from "./types.js" */

export class View {
  /** @type {Partial<LanesData>} */
  data = {};
  /** @type {Lane[]} */
  lanes = [];
  /** @type {number | undefined} */
  drawing;
  /** @type {(what: string | object) => void} */
  request = () => {};

  /** @param {ParentNode} host */
  constructor(host) {
    this.root = find(host, ".lanes");
    this.template = find(find(host, "template", HTMLTemplateElement).content, ".lane");
    const refresh = () => this.request("refresh");
    const links = new Links(() => this.data, refresh);
    const address = () =>
      links.address("stream", { after: this.lanes.map((lane) => lane.scene.patches.length).join() });
    this.stream = new Stream(address, (...updates) => this.#receive(updates), refresh);
    this.ticker = setInterval(() => {
      for (const lane of this.lanes) if (lane.latest.clock) lane.drawMeters();
    }, 250);
  }

  /** @param {ViewUpdate<LanesData>} component */
  update({ data, setTriggerValue }) {
    const before = this.data;
    /** @type {LaneData[]} */
    const lanes = JSON.parse(data.lanes);
    this.data = data;
    this.request = (what) => setTriggerValue("request", what);
    if (data.run !== before.run) {
      this.stream.close();
      const blank = () => /** @type {HTMLElement} */ (this.template.cloneNode(true));
      this.lanes = lanes.map((about) => new Lane(blank(), about, data.parting, (what) => this.request(what)));
      this.root.replaceChildren(...this.lanes.map((lane) => lane.root));
      this.root.dataset.lanes = String(lanes.length);
    }
    for (const [place, lane] of this.lanes.entries()) lane.describe(lanes[place]);
    if (this.lanes.some((lane) => lane.isAhead)) this.stream.open();
  }

  destroy() {
    clearInterval(this.ticker);
    clearTimeout(this.drawing);
    this.stream.destroy();
  }

  /**
   * Updates that arrive together are drawn once, and every lane is changed before any is measured.
   * @param {Update[]} updates
   */
  #receive(updates) {
    for (const [place, lane] of this.lanes.entries()) lane.receive(updates[place]);
    this.drawing ??= setTimeout(() => {
      this.drawing = undefined;
      for (const lane of this.lanes) lane.draw();
      for (const lane of this.lanes) lane.scroll();
      if (this.lanes.some((lane) => lane.isAhead)) this.request("refresh");
    });
  }
}

class Lane {
  scene = new Scene();
  /** @type {Latest} */
  latest = {};
  /** @type {Ending | null} */
  ending = null;
  hasParted = false;

  /**
   * @param {HTMLElement} root
   * @param {LaneData} about
   * @param {string | null} parting The row at which a fork leaves its original.
   * @param {(what: string | object) => void} request
   */
  constructor(root, about, parting, request) {
    this.root = root;
    this.about = about;
    this.parting = parting;
    /** @type {(id: string | null) => void} */
    const select = (id) => this.timeline.select(id);
    this.timeline = new Timeline(find(root, ".timeline"), element("button"), select);
    new Links(
      () => this.about,
      () => request("refresh"),
    ).serve(root, find(root, ".source", HTMLDialogElement));
    root.addEventListener("what-if", ({ detail }) => request({ run: this.about.run, whatIf: detail }));
    root.addEventListener("trace", ({ detail }) => select(detail));
    this.stage = new Stage(root, () => ({ beats: beatsOf(this.scene.patches), going: Boolean(this.latest.going) }));
    find(root, ".present").onclick = () => this.stage.open();
    find(root, ".open").onclick = () => request({ open: this.about.run });
  }

  /** True when the page round it shows an older state. */
  get isAhead() {
    return this.latest.status !== this.about.status || this.latest.question !== this.about.question;
  }

  /** @param {LaneData} about */
  describe(about) {
    this.about = about;
    const heading = find(this.root, "h3");
    heading.title = this.timeline.list.ariaLabel = about.name;
    setText(heading, about.name);
  }

  /** @param {Update} update */
  receive(update) {
    this.latest = { ...update, heardAt: performance.now() };
    this.scene.receive(update.patches);
  }

  draw() {
    const { scene, latest } = this;
    this.timeline.draw(scene.rows, scene.seek(Infinity).rows);
    this.timeline.drawDrafts(draftsOf(scene, latest));
    const ending = endingOf(scene, latest);
    if (ending !== this.ending) drawEnding(find(this.root, ".ending"), ending);
    this.ending = ending;
    drawStatus(this.root, standing(scene, latest), latest.status === "running");
    this.drawMeters();
    this.stage.refresh();
    const origin = scene.state.get("about")?.origin ?? "";
    setText(Object.assign(find(this.root, ".banner"), { hidden: !origin }), origin);
    this.root.dataset.seq = String(scene.position);
  }

  drawMeters() {
    const meters = this.scene.state.get("meters");
    if (meters) drawMeters(this.root, meters, elapsedOf(this.scene, this.latest));
  }

  scroll() {
    if (!this.parting) return this.timeline.follow();
    if (this.hasParted || !this.scene.rows.has(this.parting)) return;
    this.hasParted = true;
    this.root.classList.add("parted");
    this.timeline.holdAt(this.parting);
  }
}
