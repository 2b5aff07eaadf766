// ui/learn/activities.py

export type RecordedReply = { thought: string; call?: string; result?: string; answer?: string };
export type Replay = { task: string; origin: string; limit: number; replies: RecordedReply[] };
export type Price = { name: string; input: number; output: number };
export type Scored = { task: string; expected: string; answer: string; passed: boolean };

export type Activity =
  | { kind: "build"; replays: Replay[] }
  | { kind: "scores"; origin: string; cases: Scored[] }
  | { kind: "costs"; models: Price[] }
  | Play;

export type Verdict = { isRight: boolean; why: string };

// ui/sharing/course_page.py

export interface SmallTool {
  name: string;
  title: string;
  description: string;
  field: string;
  passages?: string[];
  calculates?: boolean;
}

export interface Play {
  kind: "play";
  task: string;
  instructions: string;
  tools: SmallTool[];
  goal: { answer_has: string[]; uses: string[] };
}

export type OnShow = { run: string; until: number; playsOn: boolean; panel: string; fromTop: boolean };

export interface Screen {
  key: string;
  /** HTML, with the lesson's text escaped. So are a course's `notes` and `glossary`. */
  words: string;
  choices: (Verdict & { text: string; view: OnShow | null })[];
  view: OnShow | null;
  activity: Activity | null;
  needsModel: boolean;
}

export type Lesson = { id: string; title: string; summary: string; screens: Screen[] };
export type Course = { lessons: Lesson[]; slides: string; notes: string; glossary: string };
