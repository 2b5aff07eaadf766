// The part of vis-network 9 that we use. The library comes with pyvis, and the server sends it as vis-network.js.

import type { Point } from "./types.js";

declare global {
  namespace vis {
    class DataSet<Item extends { id: string }> {
      clear(): void;
      get(id: string): Item | null;
      getIds(): string[];
      map(change: (item: Item) => Item): Item[];
      remove(ids: string[]): void;
      update(items: Item[]): void;
    }

    class Network {
      constructor(box: HTMLElement, data: { nodes: object; edges: object }, options: object);
      destroy(): void;
      getScale(): number;
      getViewPosition(): Point;
      moveTo(view: { scale?: number; position?: Point }): void;
      on(event: "click", listener: (click: { nodes: string[] }) => void): void;
      on(event: "dragStart" | "dragging" | "zoom", listener: () => void): void;
      selectNodes(ids: string[], highlightEdges: boolean): void;
      setOptions(options: object): void;
      setSize(width: string, height: string): void;
    }
  }
}
