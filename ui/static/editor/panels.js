// The panel of each part of the picture. The List view shows them all, one below another.

import { referrersIn, sameName, tidied, valueAt, withCarried } from "./document.js";
import { buttons, fieldsIn, fold, given, note } from "./items.js";
import { memberPanels } from "./members.js";
import { modelItems, otherModel } from "./models.js";
import { count } from "./numbers.js";
import { pickerPanel } from "./picker.js";
import { withProblems } from "./problems.js";
import { loopPanel, optionItems } from "./strategy.js";
import { answerPanel, taskPanel } from "./task_and_answer.js";
import { toolItems, toolPanels } from "./tools.js";

/** @import { Maybe } from "./items.js" */
/** @import { Session } from "./session.js" */
/** @import { Bound, Field, Limits, Panel } from "./types.js" */

/** Where the agent's own settings go. Any other goes under "More about the model". */
const PLACES = {
  task: ["example_task", "description"],
  limits: ["limits", "tell_steps_left"],
  help: ["ask_me", "escalate"],
  budget: ["downgrade"],
  memory: ["memory"],
  apart: ["name", "model", "instructions"],
};

/**
 * @param {Session} session
 * @param {boolean} isList
 * @returns {Panel[]}
 */
export function panelsOf(session, isList) {
  const { boxes } = session.strategy.diagram;
  const held = boxes.flatMap((box) => box.holds);
  /** @type {Record<string, () => Maybe[]>} */
  const groups = {
    instructions: () => instructionItems(session),
    tools: () => toolItems(session),
    memory: () => memoryItems(session),
  };
  const ofBoxes = boxes.flatMap(({ label, kind, about, holds, each }, index) => {
    if (each) return memberPanels(session, label, about);
    const items = [
      ...holds.flatMap((name) => groups[name]?.() ?? []),
      ...optionItems(session, (path) => holds.includes(path)),
    ];
    return { id: `box:${index}`, title: label, look: kind, about, items: given(items) };
  });
  const apart = [
    {
      id: "instructions",
      title: "Instructions",
      look: "thought",
      about: "For the work that this agent does itself. An agent that names no model of its own uses this one.",
    },
    { id: "memory", title: "Memory", look: "observation" },
  ];
  const panels = [
    ...ofBoxes,
    ...apart.filter(({ id }) => !held.includes(id)).map((panel) => ({ ...panel, items: given(groups[panel.id]()) })),
    ...toolPanels(session),
    ...(session.isLocked("tools") ? [] : [pickerPanel(session)]),
    loopPanel(session, (path) => !held.includes(path), isList, own(session, "help")),
    limitsPanel(session),
    taskPanel(session, own(session, "task")),
    answerPanel(session),
  ];
  return panels.map((panel) => withProblems(session, panel, panels));
}

/**
 * @param {Session} session
 * @param {keyof typeof PLACES} [place]
 */
function own(session, place) {
  /** @param {Field} field */
  const placeOf = ({ path }) => Object.entries(PLACES).find(([, names]) => names.includes(path.split(".")[0]))?.[0];
  const fields = session.catalogue.agentFields.filter((field) => placeOf(field) === place);
  return session.bindAll(fields).flatMap((bound) => otherModel(session, bound));
}

/** @type {(session: Session, path: string) => Field} */
const agentField = ({ catalogue }, path) =>
  /** @type {Field} */ (catalogue.agentFields.find((one) => one.path === path));

/** @param {Session} session */
function instructionItems(session) {
  const tokens = Math.ceil(new TextEncoder().encode(session.agent.instructions ?? "").length / 4);
  return [
    session.trail.length && nameField(session),
    ...modelItems(session, agentField(session, "model")),
    session.bind(agentField(session, "instructions"), "", { look: "tall" }),
    note("size", tokens > 0 && `About ${count(tokens, "token")}, sent at every step.`),
    !session.trail.length && !session.isLocked("instructions") && fold("Help me write this", [reviser(session)]),
    fold("More about the model", own(session)),
  ];
}

/** @type {(session: Session) => Maybe} */
const reviser = (session) => ({
  is: "entry",
  key: "revise",
  label: "What should change?",
  button: "Propose",
  send: async (revise) => session.host.ask({ revise, draft: session.draft.stored }),
});

/**
 * An agent that travels inside another is referred to by its name, so the references follow it.
 * @param {Session} session
 * @returns {Bound}
 */
export function nameField(session) {
  const { trail, catalogue, shown } = session;
  const others = shown.scope.flatMap(withCarried).filter((agent) => agent !== shown.document);
  const isCarried = trail.length && (!shown.entry || shown.entry.kind === "example");
  const bound = session.bind({ ...agentField(session, "name"), title: "Its name" }, "", {
    objection: (name) =>
      others.some((agent) => sameName(agent.name, String(name))) ? "Another agent here has that name." : undefined,
    put: (agent, value, state) => {
      const [before, name] = [agent.name, tidied(String(value))];
      const roots = [state.document, ...Object.values(state.members).map(({ document }) => document)];
      agent.name = name;
      if (!isCarried) return;
      const holder = roots.flatMap(withCarried).find((one) => one.agents?.includes(agent));
      for (const referrer of (holder ? withCarried(holder) : []).flatMap((one) => referrersIn(one, catalogue)))
        if (sameName(referrer.agent, before)) referrer.agent = name;
      for (const key of Object.keys(state.refused)) if (key.startsWith(session.keyOf(""))) delete state.refused[key];
      session.trail = [...trail.slice(0, -1), name];
    },
  });
  return { ...bound, key: `name ${trail.length}` }; // It stays the same field while the trail changes under it.
}

/** @param {Session} session */
function memoryItems(session) {
  const about = "The agent keeps everything until the model can read no more, then summarises. It can forget sooner:";
  return [note("memory", about), ...own(session, "memory")];
}

/**
 * @param {Session} session
 * @returns {Panel}
 */
function limitsPanel(session) {
  const { strategy, checked, agent, trail } = session;
  const fitting = checked.limits ?? strategy.limits;
  const fields = own(session, "limits").map((item) => {
    const limit = item.is === "field" && fitting[/** @type {keyof Limits} */ (item.path.replace("limits.", ""))];
    return limit && item.is === "field"
      ? { ...item, field: { ...item.field, unset: limit.toLocaleString("en") } }
      : item;
  });
  const sized = fieldsIn(fields).filter(
    ({ path }) => /^limits\.(?!cost)/.test(path) && valueAt(agent, path) !== undefined,
  );
  // A cost limit that the person chose is never raised for them.
  const refit = () =>
    session.restructure("limits", (changed) => {
      const cost = valueAt(changed, "limits.cost_usd");
      delete changed.limits;
      if (cost !== undefined) changed.limits = { cost_usd: cost };
    });
  const about = trail.length
    ? "These hold when this agent runs by itself. As a sub-agent, it shares the limits of the run."
    : `A run ends at whichever comes first. An empty field takes the usual limit for ${strategy.diagram.title}.`;
  const items = [
    ...fields,
    buttons(
      "refit",
      sized.length > 0 &&
        !session.isLocked("limits") && { label: `Use limits that fit (${count(fitting.steps, "step")})`, act: refit },
    ),
    ...own(session, "budget"),
  ];
  return { id: "limits", title: "Limits", look: "task", about, items: given(items), owns: "limits" };
}
