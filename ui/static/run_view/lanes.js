// Several runs side by side, over one stream.

import { element, setText } from "../dom.js";
import { drawEnding } from "./ending.js";
import { Links } from "./links.js";
import { Scene } from "./scene.js";
import { beatsOf, Stage } from "./stage.js";
import { draftsOf, drawMeters, drawStatus, elapsedOf, endingOf, standing } from "./standing.js";
import { Stream } from "./stream.js";
import { Timeline } from "./timeline.js";

export class View {
  data = {};
  lanes = [];

  constructor(host) {
    Object.assign(this, { root: host.querySelector(".lanes"), template: host.querySelector("template") });
    const refresh = () => this.request("refresh");
    const links = new Links(() => this.data, refresh);
    const address = () => links.address("stream", { after: this.lanes.map((lane) => lane.scene.patches.length) });
    this.stream = new Stream(address, (...updates) => this.#receive(updates), refresh);
    this.ticker = setInterval(() => this.lanes.forEach((lane) => lane.latest.clock && lane.drawMeters()), 250);
  }

  update({ data, setTriggerValue }) {
    const [before, lanes] = [this.data, JSON.parse(data.lanes)];
    this.data = data;
    this.request = (what) => setTriggerValue("request", what);
    if (data.run !== before.run) {
      this.stream.close();
      this.lanes = lanes.map(() => new Lane(this.template.content.firstElementChild.cloneNode(true), data.parting, (what) => this.request(what)));
      this.root.replaceChildren(...this.lanes.map((lane) => lane.root));
      this.root.dataset.lanes = lanes.length;
    }
    this.lanes.forEach((lane, place) => lane.describe(lanes[place]));
    if (this.lanes.some((lane) => lane.isAhead)) this.stream.open();
  }

  destroy() {
    clearInterval(this.ticker);
    clearTimeout(this.drawing);
    this.stream.destroy();
  }

  /** Updates that arrive together are drawn once, and every lane is changed before any is measured. */
  #receive(updates) {
    this.lanes.forEach((lane, place) => lane.receive(updates[place]));
    this.drawing ??= setTimeout(() => {
      this.drawing = null;
      for (const lane of this.lanes) lane.draw();
      for (const lane of this.lanes) lane.scroll();
      if (this.lanes.some((lane) => lane.isAhead)) this.request("refresh");
    });
  }
}

class Lane {
  scene = new Scene();
  latest = {};
  ending = null;

  constructor(root, parting, request) {
    Object.assign(this, { root, parting });
    const select = (id) => this.timeline.select(id);
    this.timeline = new Timeline(root.querySelector(".timeline"), element("button"), select);
    new Links(() => this.about, () => request("refresh")).serve(root, root.querySelector(".source"));
    root.addEventListener("what-if", ({ detail }) => request({ run: this.about.run, whatIf: detail }));
    root.addEventListener("trace", ({ detail }) => select(detail));
    this.stage = new Stage(root, () => ({ beats: beatsOf(this.scene.patches), going: Boolean(this.latest.going) }));
    root.querySelector(".present").onclick = () => this.stage.open();
    root.querySelector(".open").onclick = () => request({ open: this.about.run });
  }

  /** True when the page round it shows an older state. */
  get isAhead() {
    return this.latest.status !== this.about.status || this.latest.question !== this.about.question;
  }

  describe(about) {
    this.about = about;
    const heading = this.root.querySelector("h3");
    setText(heading, (heading.title = this.timeline.list.ariaLabel = about.name));
  }

  receive(update) {
    this.latest = { ...update, heardAt: performance.now() };
    this.scene.receive(update.patches);
  }

  draw() {
    const { scene, latest } = this;
    this.timeline.draw(scene.rows, scene.seek(Infinity).rows);
    this.timeline.drawDrafts(draftsOf(scene, latest));
    if (endingOf(scene, latest) !== this.ending) drawEnding(this.root.querySelector(".ending"), (this.ending = endingOf(scene, latest)));
    drawStatus(this.root, standing(scene, latest), latest.status === "running");
    this.drawMeters();
    this.stage.refresh();
    const origin = scene.state.get("about")?.origin ?? "";
    setText(Object.assign(this.root.querySelector(".banner"), { hidden: !origin }), origin);
    this.root.dataset.seq = scene.position;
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
