// The run view. It holds the scene and the selection, and tells each panel what changed.

import { find, findAll, fixed, scrollersOf, setText, tabs } from "../dom.js";
import { Picture } from "../picture/picture.js";
import { beatsOf } from "./beats.js";
import { CodePanel } from "./code.js";
import { drawEnding } from "./ending.js";
import { FindingsPanel } from "./findings.js";
import { Graph } from "./graph.js";
import { Links } from "./links.js";
import { PacketPanel } from "./packet.js";
import { Player } from "./player.js";
import { Scene } from "./scene.js";
import { Stage } from "./stage.js";
import {
  draftsOf,
  drawMeters,
  drawStatus,
  elapsedOf,
  endingOf,
  isInterrupted,
  lightingOf,
  READY,
  standing,
} from "./standing.js";
import { Stream } from "./stream.js";
import { Timeline } from "./timeline.js";

/** @import { Outline } from "../picture/types.js" */
/** @import { ViewUpdate } from "../types.js" */
/** @import { Ending, Latest, Update, ViewData } from "./types.js" */

/** @type {Record<string, string>} */
const TAB_FOR_PANEL = { packet: "graph", diagnosis: "findings" };

export class View {
  /** @type {ViewData} */
  data = {};
  scene = new Scene();
  /** @type {Latest} */
  latest = {};
  /** @type {string | null} */
  selected = null;
  /** @type {Ending | null} */
  ending = null;
  /** @type {Graph | undefined} */
  graph;
  /** @type {Promise<Graph> | undefined} */
  graphLoading;
  /** @type {(what: unknown) => void} */
  request = () => {};
  /** @type {Outline | undefined} What the Loop panel shows while there is no run. */
  idleOutline;
  /** For the editor, which shows the same run on its own picture. */
  onDraw = () => {};
  keepsUp = false;
  askedFor = "";
  top = "";
  // Timers, which are 0 while none is set.
  drawing = 0;
  clearing = 0;

  /** @param {ParentNode} host */
  constructor(host) {
    const root = find(host, ".view");
    /** @param {string} name */
    const part = (name) => fixed(root, `.${name}`)[0];
    /** @param {string} id */
    const select = (id) => this.select(id);
    this.root = root;
    this.part = part;
    this.timeline = new Timeline(part("timeline"), part("fold-all"), select);
    const links = new Links(
      () => this.data,
      () => this.request("refresh"),
    );
    links.serve(root, find(root, ".source", HTMLDialogElement));
    this.packet = new PacketPanel(
      part("packet"),
      (step) => links.packet(step),
      select,
      (path) => links.address(path),
    );
    this.findings = new FindingsPanel(part("picture"), select, (fix) => this.request({ fix }));
    root.addEventListener("what-if", ({ detail }) => this.request({ whatIf: detail }));
    root.addEventListener("trace", ({ detail }) => (detail ? select(detail) : this.openPicture("findings")));
    this.player = new Player(part("player"), (position) => {
      this.keepsUp = false; // Even if an update is waiting to be drawn.
      this.#seek(position, true);
    });
    this.picture = new Picture(part("easel"), { largest: 1.25 });
    this.code = new CodePanel(part("code"));
    this.openPicture = tabs(part("picture"), () => {
      this.#drawCode();
      this.#drawPicture();
    });
    this.stage = new Stage(
      root,
      () => ({ beats: beatsOf(this.scene.patches), going: Boolean(this.latest.going) }),
      (reply) => links.reply(reply),
    );
    part("present").onclick = () => this.stage.open();
    this.stream = new Stream(
      () => links.address("stream", { after: String(this.scene.patches.length) }),
      (update) => this.#receive(update),
      () => this.request("refresh"),
    );
    for (const way of findAll(root, "[data-request]")) way.onclick = () => this.request(way.dataset.request);
    this.ticker = setInterval(() => this.#tick(), 250);
  }

  /**
   * Streamlit calls this after every rerun of the page.
   * @param {ViewUpdate<ViewData>} component
   */
  update({ data, setTriggerValue }) {
    const before = this.data;
    this.data = data;
    this.askedFor = "";
    this.request = (what) => setTriggerValue("request", what);
    this.root.dataset.setting = data.setting ?? "studio";
    const wentBack = data.until && before.until && data.until < before.until;
    if (data.run !== before.run || wentBack) this.#reset(before.run);
    if (data.run && (data.status !== this.latest.status || data.until !== before.until)) this.stream.open();
    if (data.run === before.run && (data.presents ?? 0) > (before.presents ?? 0)) this.stage.open();
    if (data.panel && data.panel !== before.panel) this.#showPanel(data.panel);
    this.#drawStanding();
    this.#fillWindow();
  }

  destroy() {
    clearInterval(this.ticker);
    clearTimeout(this.clearing);
    clearTimeout(this.drawing);
    this.stream.destroy();
    this.player.pause();
    this.stage.close();
    this.graphLoading?.then((graph) => graph.destroy());
  }

  /** @param {string | null} id */
  select(id) {
    this.selected = id;
    this.timeline.select(id);
    this.graph?.select(this.scene.nodeFor(id));
    this.part("ending").classList.toggle("selected", id === "ending");
    this.#showPacket();
  }

  /** @param {ViewData["run"]} previousRun */
  #reset(previousRun) {
    const { run } = this.data;
    this.stream.close();
    this.player.pause();
    this.stage.close();
    clearTimeout(this.drawing);
    this.drawing = 0;
    this.scene = new Scene();
    this.latest = {};
    this.selected = this.ending = null;
    for (const panel of [this.timeline, this.packet]) panel.clear();
    // With no run the graph is out of sight, so the page is drawn first.
    clearTimeout(this.clearing);
    if (run) this.graph?.clear();
    else this.clearing = setTimeout(() => this.graph?.clear(), 300);
    drawEnding(this.part("ending"), null);
    this.findings.draw(null, false);
    this.part("welcome").hidden = Boolean(run);
    this.part("timeline").hidden = !run;
    if (!run || !previousRun) this.openPicture(run ? "graph" : "loop");
    if (this.data.panel) this.#showPanel(this.data.panel);
    this.player.draw(this.scene, false);
    if (run) this.graphLoading ??= this.#loadGraph();
  }

  /** @param {string} name */
  #showPanel(name) {
    this.root.classList.toggle("packet-large", name === "packet");
    this.openPicture(TAB_FOR_PANEL[name] ?? name);
  }

  async #loadGraph() {
    this.graph = await Graph.load(this.part("picture"), (id) =>
      this.select(id && (this.scene.nodes.get(id)?.row ?? id)),
    );
    const everything = { nodes: new Set(this.scene.nodes.keys()), edges: new Set(this.scene.edges.keys()) };
    this.graph.draw(this.scene, everything, isInterrupted(this.scene, this.latest));
    return this.graph;
  }

  /**
   * Updates that arrive together are drawn once.
   * @param {Update} update
   */
  #receive(update) {
    const first = !this.scene.patches.length;
    if (!this.drawing) this.keepsUp = this.scene.atEnd;
    this.latest = { ...update, heardAt: performance.now() };
    this.scene.receive(update.patches.filter((patch) => patch.seq <= (this.data.until ?? Infinity)));
    this.drawing ||= setTimeout(() => this.#catchUp(first));
  }

  /** @param {boolean} first */
  #catchUp(first) {
    const { scene } = this;
    this.drawing = 0;
    this.stage.refresh();
    // A lesson opens at its moment, and plays on from there when it is allowed further.
    if (this.data.until ? !first && !scene.atEnd && this.data.playsOn : first && this.data.recording) {
      this.player.draw(scene, false);
      this.player.play();
    } else {
      if (this.data.until) this.player.pause();
      this.#seek(this.keepsUp || this.data.until ? Infinity : scene.position);
      if (first && this.data.fromTop) this.timeline.readFromTop();
    }
    if (this.latest.status !== this.data.status || this.latest.question !== this.data.question) this.#askForRedraw();
  }

  /** Updates come faster than the page's answer, which one request is enough for. */
  #askForRedraw() {
    const heard = `${this.data.run} ${this.latest.status} ${this.latest.question}`;
    if (heard !== this.askedFor) this.request("refresh");
    this.askedFor = heard;
  }

  /** @param {number} position */
  #seek(position, byHand = false) {
    const { scene, latest } = this;
    const changed = scene.seek(position);
    // First, since it measures the page, which is costly once rows have changed.
    this.graph?.draw(scene, changed, isInterrupted(scene, latest));
    this.timeline.draw(scene.rows, changed.rows);
    this.timeline.drawDrafts(draftsOf(scene, latest));
    const ending = endingOf(scene, latest);
    if (ending !== this.ending) {
      const isOwn = !this.data.recording && !this.data.setting;
      this.ending = ending;
      drawEnding(this.part("ending"), ending, isOwn ? (what) => this.request(what) : null);
    }
    this.packet.draw(scene.bars, changed.bars);
    this.findings.draw(scene.state.get("findings") ?? null, !latest.going && !this.data.setting);
    this.#drawCode();
    this.player.draw(scene, Boolean(latest.going));
    this.#drawStanding();
    if (!this.selected && !byHand && this.data.pointAt && scene.rows.has(this.data.pointAt))
      this.select(this.data.pointAt);
    if (this.selected && !scene.rows.has(this.selected) && !scene.nodes.has(this.selected)) this.select(null);
    this.#showPacket();
    this.timeline.follow(byHand);
    this.root.dataset.seq = String(scene.position);
  }

  /** The selected step's packet, or with nothing selected, the newest. */
  #showPacket() {
    const { bars } = this.scene;
    const step = this.scene.stepFor(this.selected) ?? bars.size;
    this.packet.show(bars.get(String(step)) ?? null);
  }

  #drawStanding() {
    const { scene, latest, data } = this;
    const live = scene.atEnd && latest.status === "running";
    const now = data.run ? standing(scene, latest) : READY;
    drawStatus(this.root, now, live || this.player.playing);
    setText(this.part("caption"), now.caption);
    this.#drawPicture();
    const about = scene.state.get("about");
    setText(this.part("about"), about ? `${about.agent} · ${about.model}` : "");
    setText(this.part("pinned"), scene.rows.get("task:")?.text ?? "");
    const banner = [
      about?.origin,
      about?.origin && data.recording && !data.setting && "Press Run for a live one.",
      data.note,
    ].filter(Boolean);
    this.part("banner").hidden = !banner.length;
    setText(this.part("banner"), banner.join(" "));
    this.#drawMeters();
  }

  #drawPicture() {
    if (this.part("loop").hidden) return;
    this.picture.draw(this.data.run ? this.scene.state.get("outline") : this.idleOutline);
    this.picture.light(lightingOf(this.scene));
  }

  #drawCode() {
    this.code.draw(this.scene.state.get("code"), this.scene.state.get("line"));
  }

  #drawMeters() {
    const meters = this.scene.state.get("meters");
    this.root.classList.toggle("idle", !meters);
    if (meters) drawMeters(this.root, meters, elapsedOf(this.scene, this.latest));
    this.onDraw();
  }

  #tick() {
    if (this.latest.clock) this.#drawMeters();
    this.#fillWindow();
  }

  /** Takes the height that the page leaves, which changes as messages come and go above the view. */
  #fillWindow() {
    if (!this.data.setting) return; // The editor gives it its place.
    const scrolled = scrollersOf(this.root).reduce((sum, one) => sum + one.scrollTop, 0);
    const top = `${Math.round(this.root.getBoundingClientRect().top + scrolled)}px`;
    if (top !== this.top) this.root.style.height = `calc(100vh - ${top} - 16px)`;
    this.top = top;
  }
}
