// An agent's picture. ui/picture/outline.py and editor/outline.js say what is in it, and layout.js where it goes.

/** As engine/strategies/diagram.py has it. */
export interface Box {
  label: string;
  kind: string;
  copies: number;
  pruned: boolean;
  about: string;
  holds: string[];
  each: boolean;
}

export interface Diagram {
  title: string;
  boxes: Box[];
  back: [from: string, to: string] | null;
  usesTools: boolean;
}

/** A stage or a route. */
export interface Member {
  title: string;
  notes?: string[];
  /** The number of the stage that it may send work back to, from 1. */
  backTo?: number | null;
  times?: number;
  /** Those of the other agent that does it. */
  tools?: string[];
}

export interface Tool {
  title: string;
  notes?: string[];
  asks?: boolean;
  files?: string[];
}

export interface Outline {
  diagram: Diagram;
  members: Member[];
  tools: Tool[];
  /** Only in the editor. */
  editing?: {
    /** The lines under the title of the task, the answer, and whichever box holds a group of settings. */
    notes: Record<string, string[]>;
    limits: string;
    canAddTool: boolean;
    canAddMember: boolean;
  };
}

export type Rect = { x: number; y: number; w: number; h: number };

export interface Part extends Rect {
  id: string;
  /** Class names, which give its colour and its shape. */
  look: string;
  title: string;
  notes?: string[];
  /** It takes the width of its words, up to `w`, and keeps to this side. */
  keepsTo?: "left" | "right" | "middle";
  /** Its number among the stages. */
  number?: number;
  /** The part whose panel it opens, if not its own. */
  opens?: string;
}

export type Wire = { points: [x: number, y: number][]; look?: string; hasArrow?: boolean; to?: string };
export type Plan = { width: number; height: number; parts: Part[]; wires: Wire[]; frames: (Rect & { look: string })[] };

/** What a run has a part say (ui/picture/lights.py). */
export type PartState = { note?: string; status?: string };
export type Lighting = { lit: string[]; stateOf: (id: string) => PartState | undefined; count?: string };
