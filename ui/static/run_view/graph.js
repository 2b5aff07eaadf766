// Draws the nodes and edges that pyvis built, with the copy of vis-network that pyvis ships.

import { element } from "../dom.js";
import { isGivingWay } from "./giving_way.js";
import { Scene } from "./scene.js";

const THINKING = "◔ Thinking…"; // As in ui/run_view/graphs/canvas.py.
const NODE_WIDTH = 148;
const GLIDE_MS = 220;
const LARGE = 100; // Nodes.
const MARGIN = 88; // From the middle of an outermost node to the edge of the view.
const SCALES = { least: 0.6, leastForHeight: 0.75, most: 1.15 };
const GROUPS = {
  task: { colour: "muted", radius: 7 },
  thought: { colour: "thought", radius: 20 },
  absent: { colour: "muted", radius: 20, dashed: true },
  action: { colour: "action", radius: 1 },
  observation: { colour: "observation", radius: 10 },
  answer: { colour: "answer", radius: 10, bold: true },
  failed: { colour: "failed", radius: 10 },
  waiting: { colour: "muted", radius: 7, dashed: true },
  working: { colour: "action", radius: 3, bold: true },
  done: { colour: "answer", radius: 10 },
  faded: { colour: "muted", radius: 10, faded: true },
};
const BENDS = {
  down: { enabled: true, type: "cubicBezier", forceDirection: "vertical", roundness: 1 },
  side: { enabled: true, type: "cubicBezier", forceDirection: "horizontal", roundness: 0.6 },
  up: { enabled: true, type: "vertical", roundness: 1 },
};

export class Graph {
  #following = true;
  #zoomedByHand = false;
  #interrupted = false;
  #focus = null;
  #glide = 0;
  #frame = { left: 0, right: 0, top: 0, bottom: 0 };
  #edgeLooks = {};
  #size = { width: 0, height: 0 }; // Kept, since asking the box would lay the page out.
  #scene = new Scene();

  /** Loaded when the first run is shown, since the library is large. */
  static async load(panel, onSelect) {
    await Promise.all([import("./vis-network.js"), document.fonts.ready]);
    return new Graph(panel, onSelect);
  }

  constructor(panel, onSelect) {
    this.box = panel.querySelector(".graph");
    this.followButton = panel.querySelector(".follow");
    this.nodes = new vis.DataSet();
    this.edges = new vis.DataSet();
    this.network = new vis.Network(this.box, { nodes: this.nodes, edges: this.edges }, {
      ...this.#style(),
      autoResize: false,
      physics: false,
      layout: { improvedLayout: false },
      interaction: { dragNodes: false, selectConnectedEdges: false, zoomSpeed: 0.6 },
    });
    this.network.on("click", ({ nodes }) => onSelect(nodes[0] ?? null));
    this.network.on("dragStart", () => this.#setFollowing(false));
    this.network.on("dragging", () => this.#stock());
    this.network.on("zoom", () => {
      this.#zoomedByHand = true;
      this.#stock();
    });
    this.followButton.onclick = () => this.#setFollowing(true);
    panel.querySelector(".zoom-in").onclick = () => this.#zoom(1.25);
    panel.querySelector(".zoom-out").onclick = () => this.#zoom(0.8);
    panel.querySelector(".fit").onclick = () => this.#fit();
    this.resizes = new ResizeObserver(() => this.#resize());
    this.resizes.observe(this.box);
    this.#resize();
    // A canvas cannot read CSS colours by itself. The box's colour has a transition, so a change of theme is heard.
    this.box.addEventListener("transitionend", () => {
      this.network.setOptions(this.#style());
      this.edges.update(this.edges.map((edge) => this.#styled(edge)));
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

  draw(scene, changed, interrupted) {
    if (interrupted !== this.#interrupted) changed = { ...changed, nodes: new Set([...changed.nodes, ...scene.nodes.keys()]) };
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

  /** The library's work grows with all that it holds, so of a large graph it is given only the part near the view. */
  #stock(changed) {
    const { nodes, edges } = this.#scene;
    const [middle, reach] = [this.network.getViewPosition().y, this.#size.height / this.network.getScale()];
    const near = (id) => nodes.has(id) && (nodes.size <= LARGE || Math.abs(nodes.get(id).y - middle) < reach);
    const match = (held, all, wanted, stale, prepare) => {
      const had = new Set(held.getIds());
      const gone = [...had].filter((id) => !all.has(id) || !wanted(all.get(id)));
      const fresh = [...all.values()].filter((item) => wanted(item) && (!had.has(item.id) || stale?.has(item.id)));
      if (gone.length) held.remove(gone);
      if (fresh.length) held.update(fresh.map(prepare));
    };
    match(this.nodes, nodes, (node) => near(node.id), changed?.nodes, (node) => this.#shown(node));
    match(this.edges, edges, (edge) => near(edge.from) && near(edge.to), changed?.edges, (edge) => this.#styled(edge));
  }

  /** An interrupted run has no last event to close what was under way. */
  #shown(node) {
    if (!this.#interrupted) return node;
    if (node.label === THINKING) return { ...node, label: "No reply", group: "absent" };
    return node.group === "working" ? { ...node, group: "absent" } : node;
  }

  #moveTo(view) {
    this.network.moveTo(view);
    if (this.#scene.nodes.size > LARGE) this.#stock();
  }

  #fit() {
    const nodes = [...this.#scene.nodes.values()];
    if (!nodes.length) return;
    const [x, y] = ["x", "y"].map((axis) => {
      const places = nodes.map((node) => node[axis]).sort((a, b) => a - b);
      return { middle: (places[0] + places.at(-1)) / 2, span: places.at(-1) - places[0] };
    });
    const scale = Math.min(SCALES.most, this.box.clientWidth / (x.span + 2 * MARGIN), this.box.clientHeight / (y.span + 72));
    this.#zoomedByHand = true;
    this.#moveTo({ scale, position: { x: x.middle, y: y.middle } });
  }

  /** Every property is given, since an update keeps those that it leaves out, and rewinding must undo them. */
  #styled(edge) {
    const smooth = BENDS[edge.bend] ?? false;
    return { dashes: false, lit: false, ...edge, smooth, ...this.#edgeLooks[edge.lit ? "lit" : "plain"] };
  }

  select(id) {
    this.#reveal(id);
    this.network.selectNodes(id && this.nodes.get(id) ? [id] : [], false);
  }

  /** Moves the least that brings the node into sight, and never changes the zoom. */
  #reveal(id) {
    const node = this.#scene.nodes.get(id);
    if (!node || !this.#size.width) return;
    const scale = this.network.getScale();
    const centre = this.network.getViewPosition();
    const within = (value, middle, reach) => Math.min(Math.max(middle, value - Math.max(reach, 0)), value + Math.max(reach, 0));
    const x = within(node.x, centre.x, this.#size.width / scale / 2 - NODE_WIDTH / 2 - 4);
    const y = within(node.y, centre.y, this.#size.height / scale / 2 - 34);
    cancelAnimationFrame(this.#glide);
    if (Math.hypot(x - centre.x, y - centre.y) < 1) return;
    // Gliding redraws every frame, which a long run cannot afford.
    const atOnce = this.#scene.nodes.size > LARGE || matchMedia("(prefers-reduced-motion)").matches;
    const began = performance.now();
    // The library's own animation loses its way when one move interrupts another.
    const frame = () => {
      const left = atOnce || isGivingWay() ? 0 : Math.max(0, 1 - (performance.now() - began) / GLIDE_MS) ** 2;
      this.#moveTo({ position: { x: x + (centre.x - x) * left, y: y + (centre.y - y) * left } });
      if (left) this.#glide = requestAnimationFrame(frame);
    };
    frame();
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.box;
    this.#size = { width, height };
    if (!width || !height) return;
    const kept = { scale: this.network.getScale(), position: this.network.getViewPosition() };
    this.network.setSize(`${width}px`, `${height}px`);
    const { left, right, top, bottom } = this.#frame;
    const forHeight = Math.max(SCALES.leastForHeight, height / (bottom - top + 72));
    const scale = Math.max(SCALES.least, Math.min(SCALES.most, forHeight, width / (right - left + 2 * MARGIN)));
    const home = { scale, position: { x: (left + right) / 2, y: top + height / scale / 2 - 34 } };
    this.#moveTo(this.#zoomedByHand || !this.#following ? kept : home);
    if (this.#following) this.#reveal(this.#focus);
  }

  #zoom(factor) {
    this.#zoomedByHand = true;
    this.#moveTo({ scale: this.network.getScale() * factor });
  }

  #setFollowing(following) {
    this.#following = following;
    this.followButton.hidden = following;
    if (following) this.#reveal(this.#focus);
  }

  #style() {
    const probe = this.box.parentElement.appendChild(element("span"));
    const resolve = (colour) => {
      probe.style.color = colour;
      return getComputedStyle(probe).color;
    };
    const font = { color: resolve("var(--text)"), face: getComputedStyle(probe).fontFamily, size: 14 };
    const groups = {};
    for (const [name, { colour, radius, dashed, bold, faded }] of Object.entries(GROUPS)) {
      const [border, background] = faded ? ["border", "page"] : [colour, `${colour}-wash`];
      const paint = { border: resolve(`var(--${border})`), background: resolve(`var(--${background})`) };
      groups[name] = {
        font: { color: faded ? resolve("color-mix(in srgb, var(--muted) 80%, var(--page))") : font.color },
        color: { ...paint, highlight: paint },
        borderWidth: bold ? 2.5 : 1.5,
        borderWidthSelected: 4,
        shapeProperties: { borderRadius: radius, borderDashes: dashed ? [4, 3] : false },
      };
    }
    const stroke = (colour, width) => ({ color: { color: resolve(colour), inherit: false }, width });
    this.#edgeLooks = { plain: stroke("var(--line)", 1.4), lit: stroke("var(--answer)", 3) };
    const edgeFont = { ...font, size: 13, color: resolve("var(--muted)"), strokeColor: resolve("var(--page)"), strokeWidth: 5 };
    probe.remove();
    return {
      groups,
      nodes: { font, labelHighlightBold: false, margin: 6, widthConstraint: { minimum: NODE_WIDTH - 12 }, heightConstraint: 30 },
      edges: { font: edgeFont, chosen: false, arrows: { to: { scaleFactor: 0.55 } } },
    };
  }
}
