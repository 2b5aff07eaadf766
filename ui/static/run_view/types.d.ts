// The JSON that the server sends to the run view. Each part names the Python in ui/run_view/ that makes it.

import type { Outline, PartState } from "../picture/types.js";

/** What one event changes on screen (patch.py). Each part maps an id to its new value. */
export interface Patch {
  seq: number;
  rows?: Record<string, Row>;
  nodes?: Record<string, GraphNode>;
  edges?: Record<string, GraphEdge>;
  bars?: Record<string, Bar>;
  state: State;
}

export type Part = Exclude<keyof Patch, "seq">;

/** The ids that a move through the run changed. */
export type Changed = Record<Part, Set<string>>;

export interface State {
  about?: { agent: string; model: string; origin: string };
  beat?: Beat;
  code?: Code;
  elapsed?: number;
  ending?: Ending;
  findings?: Finding[];
  frame?: Frame;
  line?: number;
  /** These three are for the picture (ui/picture/lights.py). */
  outline?: Outline;
  lit?: string[];
  [part: `part:${string}`]: PartState | undefined;
  meters?: Meters;
  now?: Now;
  /** The node that stands for a row with another id. */
  [row: `node:${string}`]: string | undefined;
}

// timeline.py and extras.py

export interface Row extends Extras {
  /** "step" and "section" hold other rows. Any other kind is a style. */
  kind: string;
  parent: string | null;
  /** The row that it goes straight after, where that is not the last one. */
  under?: string;
  label: string;
  title?: string;
  text?: string;
  code?: string;
  lines?: [mark: string, line: string][];
  meta?: string;
  /** The event that "What if…" edits. */
  seq?: number;
  step?: number;
  status?: "running" | "done" | "failed" | "skipped" | "unfinished";
  result?: string;
  folded?: boolean;
  absent?: boolean;
  failed?: string | false;
  mark?: string;
  was?: string;
  /** Set for an Action that the model did not choose. */
  chooser?: string;
  /** What guidance added to the packet. */
  told?: string | null;
  /** These two are for an earlier answer, as in `Ending`. */
  html?: string;
  caution?: string;
  table?: Table;
}

export interface Ending extends Extras {
  title: string;
  answered?: boolean;
  html?: string;
  text?: string;
  /** Says which figures have no source. */
  caution?: string;
  /** A value is null if it was not found. */
  fields?: [name: string, value: string | null][] | null;
  charts?: Chart[];
  /** A figure's row is null if nothing in the run holds it. */
  figures?: { pattern: string; rows: Record<string, string | null> };
  why?: string;
  advice?: string;
  found?: string[];
  notAccepted?: string | null;
  calm?: boolean;
}

export interface Extras {
  sources?: Source[];
  files?: WrittenFile[];
  tables?: { title: string; place: string }[];
}

export type Source = { title: string; opens?: string; url?: string };
export type WrittenFile = { name: string; sha256: string };
export type Cell = string | number | boolean | null;
export type Table = { columns: string[]; rows: Cell[][]; note?: string; chart: Chart | null; place: string };
export type Chart = { shape: "line" | "bars" | "pie"; title: string; labels: string[]; series: Series[] };
export type Series = { name: string; values: (number | null)[] };

// graphs/canvas.py

export type Point = { x: number; y: number };
export type GraphNode = Point & { id: string; label: string; group: string; row?: string };
export type GraphEdge = { id: string; from: string; to: string; bend?: "down" | "side" | "up"; lit?: boolean };
/** What the view should fit in, as the middles of the outermost nodes. */
export type Frame = { left: number; right: number; top: number; bottom: number };

// packets.py

export interface Bar {
  step: number;
  row: string;
  total: number;
  counted: boolean;
  answered: boolean;
  cached: number;
  parts: Record<string, number>;
  saved: number;
  new: string;
  /** Guidance narrowed the reply's schema. */
  narrowed: boolean;
  unsent?: boolean;
}

export type Piece = { from?: string; text: string; new: boolean; pictures?: { title: string; sha256: string }[] };

export interface Packet {
  parts: { id: string; pieces: Piece[] }[];
  request: { messages: unknown[] };
  reply: object | null;
}

// progress.py, findings.py, present.py and strategy_source.py

export type Now = { phase: string; status: string; caption: string; step?: number; focus?: string; waits?: boolean };
export type Meter = { text: string; share: number };
export type Meters = Record<"steps" | "tokens" | "cost", Meter> & { time: { limit: number; text: string } };
export type Code = { file: string; text: string };

export interface Finding {
  id: string;
  title: string;
  text: string;
  steps: [step: number, row: string][];
  fix: string | null;
  mild: boolean;
}

export interface Beat {
  phase: string;
  lead: string;
  text: string;
  step?: number | null;
  tone?: string;
  aside?: string;
  caution?: string;
  lit?: string[];
  table?: { columns: string[]; rows: string[][] };
  /** The agent's tools, in its first beat, and the one that an Action chose. */
  options?: string[];
  chose?: string;
  turn?: Turn;
  /** The packets that have been sent since the last beat. */
  sizes?: [step: number, tokens: number][];
  /** Only the talk has these. */
  notes?: string;
  /** `beatsOf` adds the rest. These are the sizes of all the run's packets, and how many have been sent by now. */
  packets?: number[];
  sent?: number;
  outline?: Outline;
  about?: string;
  task?: string;
}

/** A step that waits for a person to be the model. */
export type Turn = {
  path: string;
  tools: { name: string; title: string; fields: { name: string; isText: boolean }[] }[];
};
export type Reply = { path: string; written: { tool?: string; args?: object; answer?: string } };
/** The last option is to answer. `chosen` is the model's, unless it is the room's turn. */
export type Decision = { id: string; options: string[]; chosen: number; turn?: Turn };

// engine/classroom/voting.py

export type RoomScreen = {
  task?: string;
  text?: string;
  ballot?: string;
  options?: string[];
  is_closed?: boolean;
  outcome?: string;
};

// source_page.py and file_pages.py

export interface SourcePage {
  file: string;
  sha256?: string;
  page: number;
  pages: number;
  /** Where the passage is today, if the run saw other words. */
  now?: number;
  notes: string[];
  passages: Passage[];
  /** For a file that the run wrote. */
  html?: string;
}

export type Passage = { parts: PassagePart[]; level?: number; found?: boolean; chosen?: boolean };
export type PassagePart = { text: string } | { header: string[]; rows: string[][] };

/** A route's answer, or why there is none. */
export type Fetched<Value> = Value | { error: string };
export type Query = Record<string, string>;

// feed.py

export interface Update {
  patches: Patch[];
  status: string;
  /** The seq of the open question, or 0. */
  question: number;
  going: boolean;
  paused?: boolean;
  drafts?: Drafts;
  clock?: { elapsed: number; ticking: boolean };
  /** Its place in the line for a busy model. */
  place?: number | null;
}

/** What each step has written so far, by the step's id. */
export type Drafts = Record<string, [thought: string, answer: string, progress: string]>;

/** The last update, which is empty until one comes. `heardAt` is by `performance.now()`. */
export type Latest = Partial<Update> & { heardAt?: number };

// mount.py, and the pages that mount a view

/** The run that the page has drawn, and the ticket that opens it. */
export interface RunData {
  run?: string | null;
  ticket?: string;
  status?: string;
  question?: number;
  recording?: boolean;
}

export interface ViewData extends RunData {
  /** Where the view is, if not in the Studio. */
  setting?: "lesson" | "following" | "test" | "saved";
  note?: string;
  /** The id of a row to select. */
  pointAt?: string;
  /** Present opens each time that this goes up. */
  presents?: number;
  /** For a lesson: the panel to open, and the seq of the last event to show. */
  panel?: string;
  until?: number;
  playsOn?: boolean;
  fromTop?: boolean;
}

export type LaneData = RunData & { name: string };
/** `run` has commas between the ids, and `lanes` is `LaneData[]` as JSON. */
export type LanesData = { run: string; ticket: string; lanes: string; parting: string | null };
export type Slide = Beat & { patches?: Pick<Patch, "state">[] };

// ui/sharing/page.py

/** A list, as how much of an earlier one it starts with, and what follows. */
export type PackedList = [earlier: number | null, shared: number, rest: unknown[]];

interface SavedRun {
  data: { status: string };
  patches: Patch[];
  /** Each list in a packet is given by its place in `lists`. */
  packets: Record<
    string,
    Pick<Packet, "reply"> & { parts: { id: string; pieces: number }[]; request: { messages: number } }
  >;
  lists: PackedList[];
  /** In the course, each takes its turn as the saved run. */
  runs?: Record<string, SavedRun>;
}

/** What a small part of the view can ask for with `ask`, and the detail that goes with each. */
export interface Asks {
  "download-file": WrittenFile;
  "preview-file": WrittenFile;
  "download-table": string;
  "open-source": string;
  trace: string | null;
  "what-if": number;
}

type AskEvents = { [Name in keyof Asks]: CustomEvent<Asks[Name]> & { target: HTMLElement } };

declare global {
  interface HTMLElementEventMap extends AskEvents {}
  /** Only in a saved page. */
  const saved: SavedRun;
}
