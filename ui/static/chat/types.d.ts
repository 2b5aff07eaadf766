import type { Ending } from "../run_view/types.js";
import type { InputField } from "../task/types.js";

// api/chat.py

export type About = { name: string; description: string; inputs: InputField[] };

// ui/ask/visitors_view.py

export interface Turn {
  id: string;
  task: string;
  isGood: boolean | null;
  comment: string | null;
  /** One of these three is there: while it goes, when it has an answer, and when it has none. */
  doing?: string;
  ending?: Ending;
  why?: string;
  question?: string | null;
}
