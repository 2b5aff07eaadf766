// Draws the nodes and edges that pyvis built, with the copy of vis-network that pyvis ships.

import { find } from "../dom.js";
import { fittingCamera, homeCamera, positionShowing } from "./camera.js";
import { asInterrupted, readStyle, styledEdge } from "./graph_style.js";
import { Scene } from "./scene.js";

/** @import { Camera } from "./camera.js" */
/** @import { Changed, GraphEdge, GraphNode } from "./types.js" */

const GLIDE_MS = 220;
const LARGE = 100; // Nodes.

/**
 * Makes the library hold the wanted items and no others.
 * @template {{ id: string }} Item
 * @param {vis.DataSet<Item>} held
 * @param {Map<string, Item>} all
 * @param {(item: Item) => boolean} wanted
 * @param {Set<string> | undefined} stale
 * @param {(item: Item) => Item} prepare
 */
function match(held, all, wanted, stale, prepare) {
  const had = new Set(held.getIds());
  const gone = [...had].filter((id) => {
    const item = all.get(id);
    return !item || !wanted(item);
  });
  const fresh = [...all.values()].filter((item) => wanted(item) && (!had.has(item.id) || stale?.has(item.id)));
  if (gone.length) held.remove(gone);
  if (fresh.length) held.update(fresh.map(prepare));
}

export class Graph {
  #following = true;
  #zoomedByHand = false;
  #interrupted = false;
  /** @type {string | null} */
  #focus = null;
  #glide = 0;
  #frame = { left: 0, right: 0, top: 0, bottom: 0 };
  #style;
  #size = { width: 0, height: 0 }; // Kept, since asking the box would lay the page out.
  #scene = new Scene();

  /**
   * Loaded when the first run is shown, since the library is large.
   * @param {HTMLElement} panel
   * @param {(node: string | null) => void} onSelect
   */
  static async load(panel, onSelect) {
    await Promise.all([import("./vis-network.js"), document.fonts.ready]);
    return new Graph(panel, onSelect);
  }

  /**
   * @param {HTMLElement} panel
   * @param {(node: string | null) => void} onSelect
   */
  constructor(panel, onSelect) {
    this.box = find(panel, ".graph");
    this.followButton = find(panel, ".follow");
    this.#style = readStyle(panel);
    /** @type {vis.DataSet<GraphNode>} */
    this.nodes = new vis.DataSet();
    /** @type {vis.DataSet<GraphEdge>} */
    this.edges = new vis.DataSet();
    this.network = new vis.Network(
      this.box,
      { nodes: this.nodes, edges: this.edges },
      {
        ...this.#style.options,
        autoResize: false,
        physics: false,
        layout: { improvedLayout: false },
        interaction: { dragNodes: false, selectConnectedEdges: false, zoomSpeed: 0.6 },
      },
    );
    this.network.on("click", ({ nodes }) => onSelect(nodes[0] ?? null));
    this.network.on("dragStart", () => this.#setFollowing(false));
    this.network.on("dragging", () => this.#stock());
    this.network.on("zoom", () => {
      this.#zoomedByHand = true;
      this.#stock();
    });
    this.followButton.onclick = () => this.#setFollowing(true);
    find(panel, ".zoom-in").onclick = () => this.#zoom(1.25);
    find(panel, ".zoom-out").onclick = () => this.#zoom(0.8);
    find(panel, ".fit").onclick = () => this.#fit();
    this.resizes = new ResizeObserver(() => this.#resize());
    this.resizes.observe(this.box);
    this.#resize();
    // A canvas cannot read CSS colours by itself. The box's colour has a transition, so a change of theme is heard.
    this.box.addEventListener("transitionend", () => {
      this.#style = readStyle(panel);
      this.network.setOptions(this.#style.options);
      this.edges.update(this.edges.map((edge) => styledEdge(edge, this.#style)));
    });
  }

  destroy() {
    cancelAnimationFrame(this.#glide);
    this.resizes.disconnect();
    this.network.destroy();
  }

  clear() {
    cancelAnimationFrame(this.#glide);
    this.#scene = new Scene();
    this.edges.clear();
    this.nodes.clear();
    this.#zoomedByHand = false;
    this.#focus = null;
    this.#setFollowing(true);
    this.#resize();
  }

  /**
   * @param {Scene} scene
   * @param {Pick<Changed, "nodes" | "edges">} changed
   * @param {boolean} interrupted
   */
  draw(scene, changed, interrupted) {
    if (interrupted !== this.#interrupted)
      changed = { ...changed, nodes: new Set([...changed.nodes, ...scene.nodes.keys()]) };
    this.#interrupted = interrupted;
    const isSame = scene === this.#scene && !changed.nodes.size && !changed.edges.size;
    this.#scene = scene;
    if (!isSame) this.#stock(changed);
    this.#focus = scene.nodeFor(scene.state.get("now")?.focus);
    const frame = scene.state.get("frame") ?? this.#frame;
    if (JSON.stringify(frame) !== JSON.stringify(this.#frame)) {
      this.#frame = frame;
      this.#resize();
    }
    if (this.#following && changed.nodes.size) this.#reveal(this.#focus);
  }

  /**
   * The library's work grows with all that it holds, so of a large graph it is given only the part near the view.
   * @param {Pick<Changed, "nodes" | "edges">} [changed]
   */
  #stock(changed) {
    const { nodes, edges } = this.#scene;
    const [middle, reach] = [this.network.getViewPosition().y, this.#size.height / this.network.getScale()];
    /** @param {GraphNode} [node] */
    const near = (node) => node !== undefined && (nodes.size <= LARGE || Math.abs(node.y - middle) < reach);
    /** @param {GraphEdge} edge */
    const joinsNear = (edge) => near(nodes.get(edge.from)) && near(nodes.get(edge.to));
    match(this.nodes, nodes, near, changed?.nodes, (node) => (this.#interrupted ? asInterrupted(node) : node));
    match(this.edges, edges, joinsNear, changed?.edges, (edge) => styledEdge(edge, this.#style));
  }

  /** @param {Partial<Camera>} view */
  #moveTo(view) {
    this.network.moveTo(view);
    if (this.#scene.nodes.size > LARGE) this.#stock();
  }

  #fit() {
    const nodes = [...this.#scene.nodes.values()];
    if (!nodes.length) return;
    this.#zoomedByHand = true;
    this.#moveTo(fittingCamera(nodes, { width: this.box.clientWidth, height: this.box.clientHeight }));
  }

  /** @returns {Camera} */
  get #camera() {
    return { scale: this.network.getScale(), position: this.network.getViewPosition() };
  }

  /** @param {string | null} id */
  select(id) {
    this.#reveal(id);
    this.network.selectNodes(id && this.nodes.get(id) ? [id] : [], false);
  }

  /**
   * Moves the least that brings the node into sight, and never changes the zoom.
   * @param {string | null} id
   */
  #reveal(id) {
    const node = id && this.#scene.nodes.get(id);
    if (!node || !this.#size.width) return;
    const centre = this.#camera.position;
    const { x, y } = positionShowing(node, this.#camera, this.#size);
    cancelAnimationFrame(this.#glide);
    if (Math.hypot(x - centre.x, y - centre.y) < 1) return;
    // Gliding redraws every frame, which a long run cannot afford.
    const atOnce = this.#scene.nodes.size > LARGE || matchMedia("(prefers-reduced-motion)").matches;
    const began = performance.now();
    // The library's own animation loses its way when one move interrupts another.
    const frame = () => {
      const left = atOnce ? 0 : Math.max(0, 1 - (performance.now() - began) / GLIDE_MS) ** 2;
      this.#moveTo({ position: { x: x + (centre.x - x) * left, y: y + (centre.y - y) * left } });
      if (left) this.#glide = requestAnimationFrame(frame);
    };
    frame();
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.box;
    this.#size = { width, height };
    if (!width || !height) return;
    const kept = this.#camera;
    this.network.setSize(`${width}px`, `${height}px`);
    this.#moveTo(this.#zoomedByHand || !this.#following ? kept : homeCamera(this.#frame, this.#size));
    if (this.#following) this.#reveal(this.#focus);
  }

  /** @param {number} factor */
  #zoom(factor) {
    this.#zoomedByHand = true;
    this.#moveTo({ scale: this.network.getScale() * factor });
  }

  /** @param {boolean} following */
  #setFollowing(following) {
    this.#following = following;
    this.followButton.hidden = following;
    if (following) this.#reveal(this.#focus);
  }
}
