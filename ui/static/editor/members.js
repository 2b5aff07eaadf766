// Stages and routes: their panels, and adding, moving and removing them. Also the agents that do them.

import { assignmentsOf, freeName, rearrange, referrersIn, sameName, setAt, withCarried } from "./document.js";
import { buttons, given } from "./items.js";
import { memberTitle } from "./outline.js";

/** @import { Maybe } from "./items.js" */
/** @import { Session } from "./session.js" */
/** @import { Agent, Assignment, Bound, Choice, Field, Panel, Press } from "./types.js" */

/** What it is and when it is used come before who does it. */
const FIRST = ["when", "name"];
/** @param {Bound} bound */
const rankOf = ({ field }) => FIRST.indexOf(field.path);
/** @param {Session} session */
const boxOf = ({ strategy }) => strategy.diagram.boxes.find((box) => box.each);
/** @param {Session} session */
const pathOf = ({ strategy }) => `strategy.${strategy.team?.path}`;

/** @type {(session: Session, noun: string, about: string) => Panel[]} */
export function memberPanels(session, noun, about) {
  const listed = assignmentsOf(session.agent, session.catalogue);
  const isOff = session.isLocked("strategy");
  return listed.map((one, index) => {
    const owns = `${pathOf(session)}.${index}`;
    const fields = session.bindAll(session.strategy.team?.fields ?? [], `${owns}.`);
    const items = [
      ...fields
        .sort((a, b) => rankOf(b) - rankOf(a))
        .flatMap((bound) => memberField(session, bound, listed, index, noun)),
      buttons(
        "order",
        { label: "Move earlier", isOff: isOff || !index, act: () => moveMember(session, index, index - 1) },
        {
          label: "Move later",
          isOff: isOff || index === listed.length - 1,
          act: () => moveMember(session, index, index + 1),
        },
        {
          label: `Remove this ${noun.toLowerCase()}`,
          isOff: isOff || listed.length === 1,
          act: () => moveMember(session, index),
        },
      ),
    ];
    return {
      id: `member:${index}`,
      title: [...new Set([`${noun} ${index + 1}`, memberTitle(session, one)])].join(": "),
      look: "task",
      about,
      items: given(items),
      owns,
    };
  });
}

/** @type {(session: Session, bound: Bound, listed: Assignment[], index: number, noun: string) => Maybe[]} */
function memberField(session, bound, listed, index, noun) {
  const one = listed[index];
  /** @param {Partial<Field>} changes */
  const as = (changes) => ({ ...bound, field: { ...bound.field, ...changes } });
  switch (bound.field.path) {
    case "name":
      return [as({ title: `${noun}'s name`, unset: memberTitle(session, one) })];
    case "agent": {
      /** @type {(agent: Agent, name: unknown) => void} */
      const assign = (agent, name) => {
        const assignment = assignmentsOf(agent, session.catalogue)[index];
        setAt(assignment, "agent", name || undefined);
        // One that the person has not named takes its agent's name.
        if (name && assignment.name?.replace(/ \d+$/, "") === boxOf(session)?.label) delete assignment.name;
      };
      const isOff = bound.isLocked || session.isLocked("agents");
      const make = {
        label: "Make a new agent for it",
        isOff,
        act: () => makeAgent(session, one.name ?? "Specialist", assign),
      };
      return [
        {
          ...as({ type: "choice", choices: agentChoices(session, one.agent) }),
          set: (name) => session.edit((agent) => assign(agent, name)),
        },
        buttons("agent", opener(session, one.agent), make),
      ];
    }
    case "send_back_to": {
      /** @type {Choice[]} */
      const choices = listed
        .slice(0, index)
        .map((earlier, at) => [at + 1, `${at + 1} ${memberTitle(session, earlier)}`]);
      return [index && { ...as({ type: "choice", choices, unset: "No stage" }), look: "pills" }];
    }
    default:
      return [(bound.field.path !== "times" || one.send_back_to) && bound];
  }
}

/**
 * The agents that the one on show can hand work to, by what it would write to refer to each.
 * @param {Session} session
 * @param {string} [chosen] It is offered in any case.
 * @returns {Choice[]}
 */
export function agentChoices(session, chosen) {
  const { chain, shown, catalogue, draft } = session;
  const inUse = [draft.key, ...chain.map(({ entry }) => entry?.key)];
  const nearby = shown.scope.flatMap((agent) => agent.agents ?? []);
  const names = [...nearby, ...chain.map(({ document }) => document)].map(({ name }) => name);
  /** @type {Choice[]} */
  const choices = nearby
    .filter((agent) => !chain.some(({ document }) => document === agent))
    .map(({ name, description }) => [name, name, "Part of this agent", description]);
  for (const { key, kind, document } of catalogue.agents) {
    const about = document.description || document.instructions;
    if (kind === "saved" && !inUse.includes(key)) choices.push([key, document.name, "Your agents", about]);
    if (kind === "example" && !names.some((name) => sameName(name, document.name)))
      choices.push([document.name, document.name, "Examples", about]);
    if (kind === "saved") names.push(document.name);
  }
  if (!chosen || choices.some(([value]) => value === chosen)) return choices;
  const found = session.lookUp(chosen);
  return [
    [chosen, `${found?.document.name ?? chosen}${found?.entry?.kind === "deleted" ? " (deleted)" : ""}`],
    ...choices,
  ];
}

/**
 * The button that opens a sub-agent in place, if it can be opened.
 * @param {Session} session
 * @param {string} [reference]
 * @returns {Press | undefined}
 */
export function opener(session, reference) {
  const found = reference ? session.lookUp(reference) : undefined;
  if (!reference || !found || found.entry?.kind === "deleted" || found.entry?.key === session.draft.key) return;
  if (session.chain.some(({ document }) => document === found.document)) return;
  return { label: `Open ${found.document.name} ›`, act: () => session.enter([...session.trail, reference]) };
}

/**
 * A new agent that travels with the one on show until that is saved. It opens in place.
 * @param {Session} session
 * @param {string} wanted
 * @param {(agent: Agent, name: string) => void} use
 */
export function makeAgent(session, wanted, use) {
  const { catalogue, shown, trail } = session;
  const taken = [
    ...shown.scope.flatMap(withCarried),
    ...catalogue.agents.filter(({ kind }) => kind !== "deleted").map(({ document }) => document),
  ];
  const name = freeName(
    wanted,
    taken.map((agent) => agent.name),
  );
  session.edit((agent) => {
    agent.agents = [...(agent.agents ?? []), { ...structuredClone(catalogue.blank), name, tools: [] }];
    use(agent, name);
  });
  session.enter([...trail, name], "", "instructions");
}

/**
 * Takes out an agent that travelled with this one, if nothing here uses it now.
 * @param {Session} session
 * @param {Agent} agent
 * @param {string} [reference]
 */
export function dropIfUnused({ catalogue }, agent, reference = "") {
  const referrers = withCarried(agent).flatMap((one) => referrersIn(one, catalogue));
  if (referrers.some((referrer) => sameName(referrer.agent, reference))) return;
  agent.agents = agent.agents?.filter(({ name }) => !sameName(name, reference));
  if (!agent.agents?.length) delete agent.agents;
}

/**
 * A route goes before the last one, which is the fallback.
 * @param {Session} session
 */
export function addMember(session) {
  const listed = assignmentsOf(session.agent, session.catalogue);
  const { label = "", pruned } = boxOf(session) ?? {};
  const index = listed.length - (pruned ? 1 : 0);
  const name = freeName(
    `${label} ${index + 1}`,
    listed.map((one) => one.name ?? ""),
  );
  session.restructure(`${pathOf(session)}.${index}`, (agent) =>
    assignmentsOf(agent, session.catalogue).splice(index, 0, { name }),
  );
  session.select(`member:${index}`, `${pathOf(session)}.${index}.name`);
}

/**
 * @param {Session} session
 * @param {number} from
 * @param {number} [to] Without it, the stage or route is removed.
 */
export function moveMember(session, from, to) {
  const before = assignmentsOf(session.agent, session.catalogue);
  if (session.isLocked("strategy") || to === from || (to !== undefined && !before[to])) return;
  const order = [...before.keys()].filter((index) => index !== from);
  if (to !== undefined) order.splice(to, 0, from);
  session.part = `member:${to ?? Math.max(0, from - 1)}`;
  session.restructure(pathOf(session), (agent) => {
    const cut = rearrange(assignmentsOf(agent, session.catalogue), order);
    if (to === undefined) dropIfUnused(session, agent, before[from].agent);
    const lines = cut.map(
      (one) => `“${memberTitle(session, one)}” no longer sends work back, since that stage is not before it now.`,
    );
    session.host.say("order", lines.length ? { tone: "caution", lines } : undefined);
  });
}
