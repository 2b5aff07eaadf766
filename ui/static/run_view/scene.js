// What is on screen after some number of patches. Moving back undoes them, which is all that rewinding is.

/** @import { Bar, Changed, GraphEdge, GraphNode, Part, Patch, Row, State } from "./types.js" */

/** @type {Part[]} */
const PARTS = ["rows", "nodes", "edges", "bars", "state"];

export class Scene {
  /** @type {Patch[]} */
  patches = [];
  /** @type {Map<string, Row>} */
  rows = new Map();
  /** @type {Map<string, GraphNode>} */
  nodes = new Map();
  /** @type {Map<string, GraphEdge>} */
  edges = new Map();
  /** @type {Map<string, Bar>} */
  bars = new Map();
  /** @type {{ get<Name extends keyof State>(name: Name): State[Name] }} */
  state = new Map();
  /** @type {[part: Part, id: string, before: unknown][][]} */
  #undo = [];

  get position() {
    return this.#undo.length;
  }

  get atEnd() {
    return this.position === this.patches.length;
  }

  /**
   * A step that has no Thought row still has a Thought in the graph.
   * @param {string | null} [id]
   */
  row(id) {
    return id ? (this.rows.get(id) ?? this.rows.get(id.replace(/^thought:/, "step:"))) : undefined;
  }

  /**
   * The node that shows a row, or else the nearest thing that holds the row.
   * @param {string | null} [row]
   */
  nodeFor(row) {
    for (let id = row; id; id = this.row(id)?.parent) {
      const node = [this.state.get(`node:${id}`), id, id.replace(/^step:/, "thought:")].find(
        (one) => one && this.nodes.has(one),
      );
      if (node) return node;
    }
    return null;
  }

  /**
   * The number of the step that a row belongs to. For a section, it is the last step in it.
   * @param {string | null} id
   */
  stepFor(id) {
    const row = this.row(id);
    if (!id || !row) return undefined;
    if (row.kind !== "section") return row.step ?? this.row(row.parent)?.step;
    const inside = `${id.replace(/^section:/, "step:")}/`;
    return [...this.bars.values()].findLast((bar) => bar.row.startsWith(inside))?.step;
  }

  /** @param {Patch[]} patches */
  receive(patches) {
    for (const patch of patches) if (patch.seq === this.patches.length + 1) this.patches.push(patch);
  }

  /**
   * Returns the ids that changed, for each part.
   * @param {number} position
   */
  seek(position) {
    /** @type {Changed} */
    const changed = { rows: new Set(), nodes: new Set(), edges: new Set(), bars: new Set(), state: new Set() };
    /** @param {Part} part */
    const held = (part) => /** @type {Map<string, unknown>} */ (this[part]);
    /** @type {(part: Part, id: string, value: unknown) => void} */
    const put = (part, id, value) => {
      changed[part].add(id);
      if (value === undefined) held(part).delete(id);
      else held(part).set(id, value);
    };
    while (this.position > position) for (const change of this.#undo.pop() ?? []) put(...change);
    while (this.position < Math.min(position, this.patches.length)) {
      const patch = this.patches[this.position];
      /** @type {[Part, string, unknown][]} */
      const undo = [];
      for (const part of PARTS) {
        for (const [id, value] of Object.entries(patch[part] ?? {})) {
          undo.push([part, id, held(part).get(id)]);
          put(part, id, value);
        }
      }
      this.#undo.push(undo);
    }
    return changed;
  }
}
