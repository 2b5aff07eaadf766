// What the picture shows of the agent that is being edited.

import { assignmentsOf, sameName, valueAt } from "./document.js";
import { count } from "./numbers.js";
import { identityOf } from "./session.js";

/** @import { Member, Outline, Tool } from "../picture/types.js" */
/** @import { Session } from "./session.js" */
/** @import { Assignment, Catalogue, Limits, ToolUse } from "./types.js" */

export const TOUCHES = { nothing: "Touches nothing", files: "Reads your files", network: "Uses the network" };

/**
 * @param {Session} session
 * @returns {Outline}
 */
export function outlineOf(session) {
  const { agent, catalogue, strategy } = session;
  const assignments = assignmentsOf(agent, catalogue);
  const lines = agent.instructions?.trim().split("\n").filter(Boolean).length;
  return {
    diagram: strategy.diagram,
    members: assignments.map((one, index) => memberOf(session, one, index === assignments.length - 1)),
    tools: agent.tools.map((use) => toolOf(session, use)),
    editing: {
      notes: {
        task: [agent.inputs?.length ? count(agent.inputs.length, "input") : "A message"],
        answer: [agent.output?.length ? count(agent.output.length, "field") : "Text"],
        instructions: [session.model.label, lines ? `Instructions, ${count(lines, "line")}` : "No instructions yet"],
        tools: [agent.tools.length ? count(agent.tools.length, "tool") : "No tools yet"],
        memory: [memoryOf(session)],
      },
      limits: limitsText({ ...(session.checked.limits ?? strategy.limits), .../** @type {object} */ (agent.limits) }),
      canAddTool: !session.isLocked("tools") && strategy.diagram.usesTools,
      canAddMember: !session.isLocked("strategy") && assignments.length < (strategy.team?.most ?? Infinity),
    },
  };
}

/**
 * With the titles alone, as a run's picture has it.
 * @type {(outline: Outline) => Outline}
 */
export const briefly = ({ diagram, members, tools }) => ({
  diagram,
  members: members.map(({ title, backTo, times }) => ({ title, backTo, times })),
  tools: tools.map(({ title }) => ({ title })),
});

/**
 * @param {ToolUse} use
 * @param {Catalogue} catalogue
 */
export function aboutTool({ use, tool = "" }, { ownTools, kinds }) {
  const named = use === "custom" ? ownTools.filter(({ id, name }) => id === tool || sameName(name, tool)) : [];
  const own = named.find(({ isDeleted }) => !isDeleted) ?? named.at(0);
  return { own, kind: kinds.find(({ id }) => id === (own?.kind ?? use)) };
}

/** @type {(session: Session, use: ToolUse) => string} */
export function toolTitle(session, use) {
  const { own, kind } = aboutTool(use, session.catalogue);
  return use.name ?? (use.agent ? nameOf(session, use.agent) : (own?.name ?? kind?.title ?? use.tool ?? use.use));
}

/** @type {(session: Session, reference: string) => string} */
export const nameOf = (session, reference) => session.lookUp(reference)?.document.name ?? reference;

/** @type {(session: Session, one: Assignment) => string} */
export const memberTitle = (session, { name, agent }) => name ?? (agent ? nameOf(session, agent) : session.agent.name);

/** @type {(session: Session, use: ToolUse) => Tool} */
function toolOf(session, use) {
  const { changesWorld, files, fileCount } = session.facts.get(identityOf(use)) ?? {};
  const { kind } = aboutTool(use, session.catalogue);
  const note =
    (use.fault && "Broken on purpose") ||
    (use.played && "You type its results") ||
    (use.agent && "Another agent ›") ||
    (files ? count(fileCount ?? 0, "file") : TOUCHES[kind?.touches ?? "nothing"]);
  return { title: toolTitle(session, use), notes: [String(note)], asks: Boolean(use.approval ?? changesWorld), files };
}

/** @type {(session: Session, one: Assignment, isLast: boolean) => Member} */
function memberOf(session, one, isLast) {
  const other = one.agent ? session.lookUp(one.agent)?.document : undefined;
  const isRoute = session.strategy.diagram.boxes.some((box) => box.each && box.pruned);
  const job = isRoute ? one.when || (isLast && "Anything else") : one.send_back_to ? "A check" : one.instructions;
  return {
    title: memberTitle(session, one),
    notes: [one.agent ? `${nameOf(session, one.agent)} ›` : "This agent", String(job || "").slice(0, 200)],
    backTo: one.send_back_to,
    times: one.times,
    tools: other?.tools.map((use) => toolTitle(session, use)),
  };
}

/** @param {Session} session */
function memoryOf({ agent }) {
  const [summarises, shortens] = ["summarize_every", "shorten_every"].map((name) => valueAt(agent, `memory.${name}`));
  return summarises ? `Summarises every ${summarises}` : shortens ? `Shortens every ${shortens}` : "Keeps every result";
}

/** @param {Limits} limits */
function limitsText({ steps, tokens, cost_usd, seconds }) {
  const cost = cost_usd.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 6 });
  const time = seconds >= 60 && seconds % 30 === 0 ? `${seconds / 60} min` : `${seconds} s`;
  return `${count(steps, "step")} · ${count(tokens, "token")} · $${cost} · ${time}`;
}
