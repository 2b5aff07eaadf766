// The panels of the Task and the Answer: what goes in, what comes out, and the ways to put the agent to work.

import { freeName } from "./document.js";
import { buttons, fold, given, heading, note } from "./items.js";

/** @import { FieldSpec } from "../task/types.js" */
/** @import { Maybe } from "./items.js" */
/** @import { Session } from "./session.js" */
/** @import { Field, Item, Panel } from "./types.js" */

const MOST_FIELDS = 30;
const LISTS = {
  inputs: { one: "an input", first: "Input", fields: /** @type {const} */ ("inputFields") },
  output: { one: "a result field", first: "Field", fields: /** @type {const} */ ("outputFields") },
};

/** @type {(session: Session, own: Maybe[]) => Panel} */
export function taskPanel(session, own) {
  const about = "Each becomes a field wherever the agent is given a task, and goes to the model under its name.";
  const items = [
    ...own,
    heading("Inputs"),
    note("inputs", about),
    ...table(session, "inputs"),
    ...uses(session, "Where tasks come from", [
      ["Run over a sheet", "Run over a sheet"],
      ["On a schedule", "Schedule", true],
      ["From a webhook", "Webhook", true],
    ]),
  ];
  const what = "What a person, a program or another agent asks for.";
  return { id: "task", title: "Task", look: "task", about: what, items: given(items), owns: "inputs" };
}

/** @type {(session: Session) => Panel} */
export function answerPanel(session) {
  const about =
    "They are filled in from the answer and checked, in one more step. One that was not found is left empty.";
  const items = [
    heading("Result fields"),
    note("output", session.trail.length ? `${about} As a sub-agent, it hands on only its answer.` : about),
    ...table(session, "output"),
    ...uses(session, "Who gets the answers", [
      ["A link for colleagues", "Publish", true],
      ["A program or an assistant", "Call it"],
    ]),
  ];
  const what = "A reply that asks for no tool is the answer. A figure in it that is in no result is marked.";
  return { id: "answer", title: "Answer", look: "answer", about: what, items: given(items), owns: "output" };
}

/**
 * @param {Session} session
 * @param {keyof typeof LISTS} name
 * @returns {Maybe[]}
 */
function table(session, name) {
  const [listed, { one, first, fields }] = [session.agent[name] ?? [], LISTS[name]];
  const add = () => {
    session.focus = `${name}.${listed.length}.name`;
    const taken = listed.map((field) => field.name);
    session.restructure(name, (agent) => (agent[name] = [...listed, { name: freeName(first, taken) }]));
    const field = session.host.root.querySelector(`[data-path="${name}.${listed.length}.name"] input`);
    if (field instanceof HTMLInputElement) field.select();
  };
  const canAdd = !session.isLocked(name) && listed.length < MOST_FIELDS;
  return [
    ...listed.map((field, index) => row(session, name, session.catalogue[fields], field, index)),
    buttons(`add ${name}`, canAdd && { label: `Add ${one}`, act: add }),
  ];
}

/** @type {(session: Session, list: keyof typeof LISTS, fields: Field[], field: FieldSpec, index: number) => Item} */
function row(session, list, fields, field, index) {
  const prefix = `${list}.${index}.`;
  const [name, type, choices, ...more] = fields;
  const remove = () =>
    session.restructure(list, (agent) => {
      agent[list] = agent[list]?.filter((_, at) => at !== index);
      if (!agent[list]?.length) delete agent[list];
    });
  const typed = session.bind(type, prefix, {
    put: (agent, value, { refused }) => {
      const changed = Object.assign(agent[list]?.[index] ?? field, { type: value });
      if (value === type.default) Reflect.deleteProperty(changed, "type");
      delete changed.choices;
      delete refused[session.keyOf(prefix + choices.path)];
    },
  });
  // People part choices with commas or semicolons as often as with lines.
  const listed = session.bind({ ...choices, unset: "One on each line, or with commas between" }, prefix, {
    put: (agent, value) => {
      const lines = /** @type {string[]} */ (value ?? []);
      const each = lines.length === 1 ? lines[0].split(/[,;]/).flatMap((choice) => choice.trim() || []) : lines;
      Object.assign(agent[list]?.[index] ?? field, { choices: each });
    },
  });
  const items = [
    session.bind(name, prefix),
    typed,
    buttons("remove", !session.isLocked(list) && { label: "Remove", act: remove, look: "quiet" }),
    field.type === "choice" && listed,
    fold("More", session.bindAll(more, prefix)),
  ];
  return { is: "row", key: session.keyOf(prefix), title: field.name, items: given(items) };
}

/** @type {(session: Session, title: string, ways: [label: string, part: string, isOwners?: boolean][]) => Maybe[]} */
function uses({ trail, entry, catalogue, host }, title, ways) {
  if (trail.length || entry?.kind === "handout") return [];
  const allowed = ways.filter(([, , isOwners]) => !isOwners || catalogue.isOwner);
  return [heading(title), buttons(title, ...allowed.map(([label, part]) => ({ label, act: () => host.use(part) })))];
}
