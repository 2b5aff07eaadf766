// Putting an agent on show: the one that the page asks for, or one that is chosen from the menu.

import { freeName, same, setAt } from "./document.js";
import { Draft } from "./draft.js";
import { wordsOf } from "./server.js";
import { Session } from "./session.js";

/** @import { View } from "./editor.js" */
/** @import { Agent, Catalogue, EditorData, Opening } from "./types.js" */

/**
 * @param {View} editor
 * @param {EditorData} data
 */
export async function followOpening(editor, data) {
  const { memory, taskBar } = editor;
  /** @type {Opening} */
  const opening = JSON.parse(data.opening);
  /** @type {Catalogue | undefined} */
  const catalogue = await editor.server.call("catalogue").catch((error) => {
    const again = { label: "Try again", act: () => location.reload() };
    editor.say("opening", { tone: "failed", lines: [wordsOf(error)], buttons: [again] });
    return editor.session.catalogue;
  });
  if (!catalogue) return;
  // Coming back from another page, the opening is one that was acted on before.
  const isFresh = memory.get("opening") !== opening.id;
  const { base, borrowed } = opening.key === data.key ? opening : /** @type {Partial<Opening>} */ ({});
  const { draft } = editor.session;
  memory.put("opening", opening.id);
  editor.tab = data.openTab;
  if (!editor.isReady) taskBar.task.value = memory.get("task") ?? "";
  if (draft?.key === data.key && !borrowed && draft.isBorrowed === data.isBorrowed)
    editor.session.catalogue = catalogue;
  else showAgent(editor, data.key, catalogue, base, data.isBorrowed ? borrowed : undefined);
  if (isFresh) actOn(editor, opening);
  editor.saver.catchUp();
  editor.session.check();
  editor.keeper.flush();
  editor.report();
}

/**
 * @param {View} editor
 * @param {Opening} opening
 */
function actOn(editor, { task, inputs, attachments, edited, changes, add, isNew }) {
  const { session } = editor;
  if (task || inputs) editor.taskBar.offer(task ?? "", true);
  if (inputs) editor.taskBar.setRest(inputs, attachments ?? []);
  if (isNew) requestAnimationFrame(() => editor.describing.sentence.focus());
  if (edited) session.edit((_, state) => Object.assign(state, { document: edited }));
  if (changes) {
    session.enter([]);
    session.restructure("", (agent) => {
      for (const [name, value] of Object.entries(changes)) setAt(agent, name, value ?? undefined);
    });
  }
  if (!add) return;
  const missing = add.filter((use) => !session.agent.tools.some((one) => same(one, use)));
  if (session.isLocked("tools"))
    return editor.say("tools", { tone: "failed", lines: ["Your teacher has locked this agent's tools."] });
  session.edit(({ tools }) => tools.push(...missing));
  session.part = missing.length ? `tool:${session.agent.tools.length - 1}` : "add-tool";
  editor.showsRun = false;
}

/**
 * @param {View} editor
 * @param {string} key
 * @param {Catalogue} catalogue
 * @param {Agent} [base] For an agent that is neither saved nor an example.
 * @param {Agent} [borrowed] A run's settings. They are shown unless the agent has unsaved changes.
 */
export function showAgent(editor, key, catalogue, base, borrowed) {
  const { keeper, memory } = editor;
  const entry = catalogue.agents.find((one) => one.key === key);
  const beforeReload = memory.get("base")?.key === key ? memory.get("base").base : undefined;
  const opened = () => entry?.document ?? base ?? beforeReload ?? blank(editor, catalogue);
  let draft = keeper.recall(key, catalogue) ?? new Draft({ key, version: entry?.version, base: opened() });
  if (borrowed && !draft.isChanged)
    draft = Object.assign(new Draft({ ...draft.stored, document: borrowed }), { isBorrowed: true });
  memory.put("base", entry ? undefined : { key, base: draft.base });
  editor.session = new Session(draft, catalogue, editor);
  editor.isReady = true;
  editor.messages.clear();
  editor.taskBar.offer(draft.state.document.example_task ?? "");
  editor.taskBar.offerRest(draft.state.document);
  editor.saver.catchUp();
  editor.session.check();
}

/** @type {(editor: View, catalogue: Catalogue) => Agent} */
function blank({ keeper }, catalogue) {
  const others = [
    ...keeper.all(catalogue).map(({ state }) => state),
    ...catalogue.agents.filter(({ kind }) => kind === "saved"),
  ];
  const names = others.map(({ document }) => document.name);
  return { ...catalogue.blank, name: freeName(catalogue.blank.name, names) };
}
