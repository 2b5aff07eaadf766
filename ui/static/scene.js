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
