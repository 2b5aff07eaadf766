// What is on screen after some number of patches. Moving back undoes them, which is all that rewinding is.

const PARTS = ["rows", "nodes", "edges", "bars", "state"];
const perPart = (make) => Object.fromEntries(PARTS.map((part) => [part, make()]));

export class Scene {
  patches = [];
  #undo = [];

  constructor() {
    Object.assign(this, perPart(() => new Map()));
  }

  get position() {
    return this.#undo.length;
  }

  get atEnd() {
    return this.position === this.patches.length;
  }

  /** A step that has no Thought row still has a Thought in the graph. */
  row(id) {
    return this.rows.get(id) ?? this.rows.get(id?.replace(/^thought:/, "step:"));
  }

  /** The node that shows a row, or else the nearest thing that holds the row. */
  nodeFor(id) {
    for (; id; id = this.row(id)?.parent) {
      const node = [this.state.get(`node:${id}`), id, id.replace(/^step:/, "thought:")].find((id) => this.nodes.has(id));
      if (node) return node;
    }
    return null;
  }

  /** The number of the step that a row belongs to. For a section, it is the last step in it. */
  stepFor(id) {
    const row = this.row(id);
    if (row?.kind !== "section") return row?.step ?? this.rows.get(row?.parent)?.step;
    const inside = `${id.replace(/^section:/, "step:")}/`;
    return [...this.bars.values()].findLast((bar) => bar.row.startsWith(inside))?.step;
  }

  receive(patches) {
    for (const patch of patches) if (patch.seq === this.patches.length + 1) this.patches.push(patch);
  }

  /** Returns the ids that changed, for each part. */
  seek(position) {
    const changed = perPart(() => new Set());
    const put = (part, id, value) => {
      changed[part].add(id);
      if (value === undefined) this[part].delete(id);
      else this[part].set(id, value);
    };
    while (this.position > position) for (const change of this.#undo.pop()) put(...change);
    while (this.position < Math.min(position, this.patches.length)) {
      const patch = this.patches[this.position];
      const undo = [];
      for (const part of PARTS) {
        for (const [id, value] of Object.entries(patch[part] ?? {})) {
          undo.push([part, id, this[part].get(id)]);
          put(part, id, value);
        }
      }
      this.#undo.push(undo);
    }
    return changed;
  }
}
