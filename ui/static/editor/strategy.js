// Choosing a strategy, and the fields for its options.

import { referrersIn, sameName, withCarried } from "./document.js";
import { buttons, fold, given, note } from "./items.js";
import { otherModel } from "./models.js";

/** @import { Maybe } from "./items.js" */
/** @import { Session } from "./session.js" */
/** @import { Agent, Choice, Field, Panel } from "./types.js" */

/** @type {(session: Session, isHere: (path: string) => boolean) => Maybe[]} */
export function optionItems(session, isHere) {
  const bound = session.bindAll(
    session.strategy.fields.filter(({ path }) => isHere(path)),
    "strategy.",
  );
  const prompts = bound.filter(({ field }) => field.path.startsWith("prompts."));
  const changed = prompts.filter(({ value, field }) => value !== field.default && !session.isLocked("strategy"));
  const restore = () => {
    for (const prompt of changed) prompt.set(undefined);
  };
  return [
    ...bound.filter((one) => !prompts.includes(one)).flatMap((one) => otherModel(session, one, "The agent's own")),
    prompts.length &&
      fold("Prompts that the strategy adds", [
        note(
          "about",
          "The model reads these as well as your instructions. Only small models are given worked examples.",
        ),
        ...prompts,
        buttons("restore", changed.length > 0 && { label: "Restore the original prompts", act: restore }),
      ]),
  ];
}

/** @type {(session: Session, isHere: (path: string) => boolean, isList: boolean, help: Maybe[]) => Panel} */
export function loopPanel(session, isHere, isList, help) {
  const { catalogue, strategy, draft, agent } = session;
  /** @type {Choice[]} */
  const choices = catalogue.strategies.map(({ id, diagram, isForTeaching, summary }) => [
    id,
    diagram.title,
    isForTeaching ? "For teaching" : "Everyday",
    summary,
  ]);
  /** @param {unknown} id */
  const choose = (id) =>
    session.restructure("strategy", (changed) => {
      draft.shelved[session.keyOf(strategy.id)] = agent.strategy;
      const chosen = catalogue.strategies.find((one) => one.id === id) ?? strategy;
      changed.strategy = structuredClone(draft.shelved[session.keyOf(chosen.id)] ?? chosen.fresh);
      session.checked = { ...session.checked, limits: undefined };
    });
  /** @type {Field} */
  const field = {
    path: "strategy.use",
    type: "choice",
    title: "Loop strategy",
    default: null,
    isRequired: true,
    choices,
  };
  const isGettingHelp = Boolean(agent.ask_me || agent.escalate);
  const items = [
    session.bind(field, "", { set: choose, look: isList ? undefined : "cards" }),
    note("cost", `${isList ? `${strategy.summary} ` : ""}Cost: ${strategy.cost}`),
    ...optionItems(session, isHere),
    fold("When it struggles", help, { startsOpen: isGettingHelp }),
    fold("Agents that travel with this one", carriedItems(session)),
  ];
  return { id: "loop", title: "Loop", look: "task", items: given(items) };
}

/** @param {Session} session */
function carriedItems(session) {
  const { agent, catalogue, trail } = session;
  const referrers = withCarried(agent).flatMap((one) => referrersIn(one, catalogue));
  const rows = (agent.agents ?? []).map(({ name }) => {
    const isUsed = referrers.some((referrer) => sameName(referrer.agent, name));
    /** @param {Agent} changed */
    const remove = (changed) => Object.assign(changed, { agents: changed.agents?.filter((one) => one.name !== name) });
    return buttons(
      name,
      { label: `Open ${name}`, act: () => session.enter([...trail, name]) },
      !isUsed && { label: `Remove ${name}`, isOff: session.isLocked("agents"), act: () => session.edit(remove) },
    );
  });
  return rows.length ? [note("about", "When you save, each becomes an agent of yours."), ...rows] : [];
}
