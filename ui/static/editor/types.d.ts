// The JSON between the editor and the server. Each part names the Python that makes or reads it.

import type { Diagram } from "../picture/types.js";
import type { ViewData } from "../run_view/types.js";
import type { FieldSpec, InputField } from "../task/types.js";

// engine/agents/documents.py and engine/inventory/drafts.py

export type Settings = { [name: string]: unknown };
export type ToolUse = Settings & { use: string; name?: string; agent?: string; tool?: string };
/** A stage or a route. */
export type Assignment = Settings & { name?: string; agent?: string; send_back_to?: number; times?: number };

export interface Agent extends Settings {
  name: string;
  model?: string;
  instructions?: string;
  description?: string;
  example_task?: string;
  example_attachments?: string[];
  inputs?: InputField[];
  output?: FieldSpec[];
  strategy: Settings & { use: string };
  tools: ToolUse[];
  agents?: Agent[];
}

/** What was typed in a field and does not fit. */
export type Refusal = { text: string; why: string };

/** All that Undo brings back. */
export interface State {
  document: Agent;
  members: Record<string, { version?: number; document: Agent }>;
  refused: Record<string, Refusal>;
}

export type Stored = State & { key: string; version?: number | null; base: Agent };

// ui/editor/fields.py and ui/editor/catalogue.py

export interface Field {
  path: string;
  type: "line" | "text" | "lines" | "json" | "whole" | "number" | "switch" | "choice" | "choices" | "model";
  title: string;
  help?: string;
  unset?: string;
  default: unknown;
  isRequired?: boolean;
  /** The field that must be filled in for this one's group to be there. */
  needs?: string;
  choices?: Choice[];
  ge?: number;
  gt?: number;
  le?: number;
  lt?: number;
  min_length?: number;
  max_length?: number;
}

export type Choice = [value: unknown, label: string, group?: string, about?: string];
export type Limits = Record<"steps" | "tokens" | "cost_usd" | "seconds", number>;
export type Model = { id: string; label: string; leaves: string; needsKey: boolean };

export interface Strategy {
  id: string;
  summary: string;
  cost: string;
  isForTeaching: boolean;
  diagram: Diagram;
  fresh: Agent["strategy"];
  limits: Limits;
  fields: Field[];
  team?: { path: string; most: number | null; fields: Field[] };
}

export interface Kind {
  id: string;
  title: string;
  summary: string;
  touches: "nothing" | "files" | "network";
  isOffered: boolean;
  readsFiles: boolean;
  hasSamples: boolean;
  fields: Field[];
}

export interface Entry {
  key: string;
  kind: "saved" | "handout" | "example" | "deleted";
  version?: number;
  document: Agent;
  /** The settings that the teacher has locked. */
  locked?: string[];
  isForWork?: boolean;
}

export interface Catalogue {
  isOwner: boolean;
  agentFields: Field[];
  toolFields: Field[];
  inputFields: Field[];
  outputFields: Field[];
  wordingFields: Field[];
  strategies: Strategy[];
  kinds: Kind[];
  ownTools: { id: string; name: string; kind: string; summary: string; isDeleted: boolean }[];
  makers: { id: string; title: string; summary: string }[];
  collections: { id: string; name: string }[];
  models: Model[];
  defaultModel: string;
  keySource: string | null;
  agents: Entry[];
  drafts: Stored[];
  blank: Agent;
}

// ui/editor/checking.py and ui/editor/actions.py

export type Problem = { path: string; text: string; isMild: boolean };
export type ToolFacts = { changesWorld?: boolean; files?: string[]; fileCount?: number };
export type Checked = { problems: Problem[]; limits?: Limits; models?: Model[]; tools?: ToolFacts[]; sees?: boolean };
/** A sample has only its name. */
export type Attached = { name: string; sha256?: string; isPicture?: boolean };
export type Wording = { id: string; name: string; title: string; description: string };

// ui/studio/selection.py, ui/studio/editor.py and pages/studio.py

/** What another page, or the address, has asked the editor to show. It is acted on once. */
export interface Opening {
  id: string;
  key: string;
  task?: string | null;
  inputs?: Record<string, string>;
  attachments?: Attached[];
  isNew?: boolean;
  /** For an agent that is neither saved nor an example. */
  base?: Agent;
  /** A run's settings, to show until the person moves on or changes them. */
  borrowed?: Agent;
  edited?: Agent;
  /** Settings to change, with null for those to unset. */
  changes?: Settings;
  add?: ToolUse[];
}

export interface EditorData extends ViewData {
  editorTicket: string;
  /** Keeps one member's drafts apart from another's in the same browser. */
  storage: string;
  opening: string;
  key: string;
  visit: number;
  heard: number;
  openTab: string;
  isBorrowed: boolean;
  hidesRun: boolean;
  /** The rest are for a run that is going. */
  controls?: string;
  isPaused?: boolean;
  canTakeOver?: boolean;
  isYours?: boolean;
}

export type Breakpoints = { before_tools: string[]; after_failure: boolean };
export type Wanted = {
  draft: Stored;
  task: string;
  inputs: Record<string, string>;
  attachments: Attached[];
  controls: Breakpoints & { stepping: boolean };
  after?: string;
};
export type Request =
  | { start: Wanted }
  | { fix: string; with: Wanted }
  | { warmUp: Stored }
  | { describe: string; draft: Stored }
  | { revise: string; draft: Stored }
  | { wrong: string }
  | { steer: string; run: string; question: number }
  | { breakpoints: Breakpoints; run: string }
  | { share: string }
  | { whatIf: number; run: string }
  | { make: string }
  | { use: string }
  | { address: Record<string, string> }
  | { go: string };

// What a panel is made of. form.js draws these.

export interface Bound {
  is: "field";
  key: string;
  /** In the agent that is on show. */
  path: string;
  field: Field;
  value: unknown;
  refusal?: Refusal;
  problem?: Problem;
  isLocked: boolean;
  /** "tall" fills the panel. "cards" and "pills" show every choice. */
  look?: "tall" | "cards" | "pills";
  /** Says what is wrong with a value, if anything. */
  objection?: (value: unknown) => string | undefined;
  set: (value: unknown) => void;
  refuse: (refusal: Refusal) => void;
}

export type Press = { label: string; act: () => void; isOff?: boolean; look?: string };
export type Offer = { title: string; about: string; badge: string; isOn?: boolean; act: () => void };
export type Item =
  | Bound
  | { is: "note"; key: string; text: string; tone?: string }
  | { is: "heading"; key: string; text: string }
  | { is: "buttons"; key: string; buttons: Press[] }
  | { is: "fold"; key: string; title: string; items: Item[]; startsOpen?: boolean; onOpen?: () => void }
  | { is: "section"; key: string; title: string; look: string; items: Item[] }
  | { is: "row"; key: string; title: string; items: Item[] }
  | { is: "offers"; key: string; groups: [title: string, offers: Offer[]][] }
  | {
      is: "entry";
      key: string;
      label: string;
      button: string;
      isSecret?: boolean;
      send: (text: string) => Promise<void>;
    };

export interface Panel {
  /** The id of its part of the picture. */
  id: string;
  title: string;
  look: string;
  about?: string;
  items: Item[];
  /** The problems at and below this path are its own, if no field has them. */
  owns?: string;
}

export type Message = {
  tone: "done" | "caution" | "failed" | "busy";
  lines: string[];
  detail?: string;
  buttons?: Press[];
};
