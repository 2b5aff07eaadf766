// Which part of the picture each problem belongs to.

import { fieldsIn, given, note } from "./items.js";

/** @import { Session } from "./session.js" */
/** @import { Panel } from "./types.js" */

/**
 * What is wrong at a part, or with `isMild`, worth a look.
 * @param {Session} session
 * @param {Panel} panel
 * @param {Panel[]} panels
 */
export function problemsAt({ checked }, panel, panels) {
  const fields = fieldsIn(panel.items);
  const refused = fields.flatMap(({ refusal, path }) => (refusal ? { path, text: refusal.why, isMild: false } : []));
  return [...refused, ...checked.problems.filter(({ path }) => ownerOf(path, panels).id === panel.id)];
}

/** @type {(path: string, panels: Panel[]) => Panel} */
function ownerOf(path, panels) {
  /** @param {string} [above] */
  const isBelow = (above) => `${path}.`.startsWith(`${above}.`);
  const owners = panels.filter(
    (panel) => isBelow(panel.owns) || fieldsIn(panel.items).some((one) => isBelow(one.path)),
  );
  return owners.find(({ id }) => id !== "loop") ?? /** @type {Panel} */ (panels.find(({ id }) => id === "loop"));
}

/**
 * A problem that is not one field's goes at the top of its panel.
 * @type {(session: Session, panel: Panel, panels: Panel[]) => Panel}
 */
export function withProblems(session, panel, panels) {
  const paths = fieldsIn(panel.items).map(({ path }) => path);
  const loose = problemsAt(session, panel, panels).filter(({ path }) => !paths.includes(path));
  const isLocked = fieldsIn(panel.items).some((field) => field.isLocked);
  const notes = loose.map(({ text, isMild }) => note(text, text, isMild ? "caution" : "problem"));
  return {
    ...panel,
    items: given([
      ...notes,
      note("locked", isLocked && "Your teacher has locked the settings that have a padlock."),
      ...panel.items,
    ]),
  };
}
