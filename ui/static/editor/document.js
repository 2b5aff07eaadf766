// Reading and changing an agent's document. A path is written with dots, as in "limits.steps" or "tools.2.name".

/** @import { Agent, Assignment, Catalogue, Entry, Settings, State, Strategy } from "./types.js" */
/** @typedef {{ document: Agent, entry?: Entry }} Found Without an entry, it travels inside another agent. */

/** @type {(holder: unknown, path: string) => unknown} */
export const valueAt = (holder, path) =>
  path.split(".").reduce((at, key) => /** @type {Settings | undefined} */ (at)?.[key], holder);

/**
 * Undefined takes the setting out, and with it any group that is then empty.
 * @param {Settings} holder
 * @param {string} path
 * @param {unknown} value
 */
export function setAt(holder, path, value) {
  const [key, ...rest] = path.split(".");
  if (rest.length) {
    holder[key] ??= {};
    const inner = /** @type {Settings} */ (holder[key]);
    setAt(inner, rest.join("."), value);
    if (!Array.isArray(holder) && !Object.keys(inner).length) delete holder[key];
  } else if (value === undefined) delete holder[key];
  else holder[key] = value;
}

/** @param {unknown} value */
const canonical = (value) =>
  JSON.stringify(value ?? null, (_, part) =>
    part && typeof part === "object" && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).sort(([one], [other]) => (one < other ? -1 : 1)))
      : part,
  );

/** @type {(one: unknown, other: unknown) => boolean} */
export const same = (one, other) => one === other || canonical(one) === canonical(other);

/** @type {(one: string, other: string) => boolean} */
export const sameName = (one, other) => tidied(one).toLowerCase() === tidied(other).toLowerCase();

/** @param {string} name */
export const tidied = (name) => name.replace(/\s+/g, " ").trim();

/**
 * @param {string} wanted
 * @param {string[]} taken
 */
export function freeName(wanted, taken) {
  let name = wanted;
  for (let number = 2; taken.some((other) => sameName(other, name)); number++)
    name = `${wanted.replace(/ \d+$/, "").slice(0, 74)} ${number}`;
  return name;
}

/** @type {(agent: Agent, catalogue: Catalogue) => Strategy} */
export const strategyOf = (agent, { strategies }) =>
  strategies.find(({ id }) => id === agent.strategy.use) ?? strategies[0];

/** @type {(agent: Agent, catalogue: Catalogue) => Assignment[]} */
export function assignmentsOf(agent, catalogue) {
  const { team } = strategyOf(agent, catalogue);
  return team ? /** @type {Assignment[]} */ (agent.strategy[team.path] ?? []) : [];
}

/**
 * The tools, stages and routes that name another agent.
 * @param {Agent} agent
 * @param {Catalogue} catalogue
 */
export function referrersIn(agent, catalogue) {
  const all = [...agent.tools.filter(({ use }) => use === "agent"), ...assignmentsOf(agent, catalogue)];
  return /** @type {{ agent: string }[]} */ (all.filter((one) => one.agent));
}

/** @type {(agent: Agent) => Agent[]} */
export const withCarried = (agent) => [agent, ...(agent.agents ?? []).flatMap(withCarried)];

/**
 * The agent that a reference means, by the rules of engine/agents/team.py.
 * @param {string} reference
 * @param {Agent[]} scope The agents round the one that makes the reference, from the outside in.
 * @param {State} state
 * @param {Catalogue} catalogue
 * @returns {Found | undefined}
 */
export function lookUp(reference, scope, state, { agents }) {
  const carried = scope.flatMap((agent) => agent.agents ?? []).findLast(({ name }) => sameName(name, reference));
  if (carried) return { document: carried };
  const named = agents.filter(
    ({ kind, document }) => ["saved", "example"].includes(kind) && sameName(document.name, reference),
  );
  const entry = agents.find(({ key }) => key === reference) ?? named[0];
  return entry && { entry, document: state.members[entry.key]?.document ?? entry.document };
}

/**
 * The agents along a trail of references, from the top one in. It stops at one that is not there.
 * @param {string[]} trail
 * @param {State} state
 * @param {Catalogue} catalogue
 * @param {boolean} toChange Gives `state` its own copy of each that it does not hold yet.
 * @returns {(Found & { scope: Agent[] })[]}
 */
export function follow(trail, state, catalogue, toChange = false) {
  /** @type {(Found & { scope: Agent[] })[]} */
  const chain = [{ document: state.document, scope: [state.document] }];
  for (const reference of trail) {
    const { document: holder, scope } = chain[chain.length - 1];
    const found = lookUp(reference, scope, state, catalogue);
    if (!found || found.entry?.kind === "deleted") break;
    let { document, entry } = found;
    if (toChange && entry?.kind === "example") {
      [document, entry] = [structuredClone(document), undefined];
      holder.agents = [...(holder.agents ?? []), document];
    } else if (toChange && entry) {
      state.members[entry.key] ??= { version: entry.version, document: structuredClone(document) };
      document = state.members[entry.key].document;
    }
    chain.push({ document, entry, scope: entry ? [document] : [...scope, document] });
  }
  return chain;
}

/**
 * Forgets the saved sub-agents that are as they were, or that nothing uses now.
 * @param {State} state
 * @param {Catalogue} catalogue
 */
export function pruneMembers(state, catalogue) {
  const reached = new Map([["", state.document]]);
  for (const agent of reached.values())
    for (const referrer of withCarried(agent).flatMap((one) => referrersIn(one, catalogue))) {
      const found = lookUp(referrer.agent, [], state, catalogue);
      if (found?.entry) reached.set(found.entry.key, found.document);
    }
  for (const [key, { document }] of Object.entries(state.members)) {
    const entry = catalogue.agents.find((one) => one.key === key);
    if (!reached.has(key) || same(document, entry?.document)) delete state.members[key];
  }
}

/**
 * Puts stages in a new order, which may leave some out. Each goes on sending work back to the same stage, as long as that
 * one still comes before it. Returns those that no longer can.
 * @param {Assignment[]} listed
 * @param {number[]} order
 */
export function rearrange(listed, order) {
  listed.splice(0, listed.length, ...order.map((old) => listed[old]));
  return listed.filter((one, index) => {
    if (!one.send_back_to) return false;
    one.send_back_to = order.indexOf(one.send_back_to - 1) + 1;
    if (one.send_back_to && one.send_back_to <= index) return false;
    delete one.send_back_to;
    delete one.times;
    return true;
  });
}
