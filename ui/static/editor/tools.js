// Each tool's panel: its files and options, approval, wording, checks and faults.

import { sameName, valueAt } from "./document.js";
import { buttons, fold, given, heading, note } from "./items.js";
import { dropIfUnused, opener } from "./members.js";
import { aboutTool, TOUCHES, toolTitle } from "./outline.js";
import { identityOf } from "./session.js";

/** @import { Maybe } from "./items.js" */
/** @import { Session } from "./session.js" */
/** @import { Bound, Choice, Kind, Panel, ToolUse, Wording } from "./types.js" */

/**
 * For the part that uses the tools.
 * @param {Session} session
 * @returns {Maybe[]}
 */
export function toolItems(session) {
  const isOff = session.isLocked("tools");
  return [
    note("none", !session.agent.tools.length && "With no tools, it answers from memory alone."),
    buttons("adding", { label: "Choose tools", isOff, act: () => session.select("add-tool", "search") }),
  ];
}

/** @type {(session: Session) => Panel[]} */
export const toolPanels = (session) => session.agent.tools.map((use, index) => toolPanel(session, use, index));

/** @type {(session: Session, use: ToolUse, index: number) => Panel} */
function toolPanel(session, use, index) {
  const { catalogue, strategy, host } = session;
  const { own, kind } = aboutTool(use, catalogue);
  const [prefix, isOff] = [`tools.${index}.`, session.isLocked("tools")];
  /** @param {RegExp} paths */
  const common = (paths) =>
    session.bindAll(
      catalogue.toolFields.filter(({ path }) => paths.test(path)),
      prefix,
    );
  const again = () => {
    session.edit(({ tools }) => tools.push(structuredClone(use)));
    session.select(`tool:${session.agent.tools.length - 1}`);
  };
  const items = [
    note("unused", !strategy.diagram.usesTools && `${strategy.diagram.title} uses no tools.`, "caution"),
    buttons(
      "open",
      opener(session, use.agent),
      own && { label: "Edit it in the Library", act: () => host.ask({ go: "Library" }) },
    ),
    ...(kind?.readsFiles ? fileItems(session, use, index, kind) : []),
    ...(kind && !own ? session.bindAll(kind.fields, prefix) : []),
    ...common(/^approval$/),
    wordingFold(session, use, prefix, common(/^(name|description)$/)),
    fold(
      "Check each result",
      [
        note("about", "A result that fails is marked, and the model is told not to rely on it."),
        ...common(/^checks\./),
      ],
      { startsOpen: Boolean(use.checks) },
    ),
    fold(
      "Break it on purpose",
      [
        note("about", "See how the agent copes. The timeline labels each fault, and the model is not told."),
        ...common(use.fault ? /^(fault|played)/ : /^(fault|played)$/),
      ],
      { startsOpen: Boolean(use.fault || use.played) },
    ),
    buttons(
      "remove",
      { label: "Remove this tool", isOff, act: () => removeTools(session, (_, at) => at === index, "add-tool") },
      { label: "Add a copy", isOff, act: again },
    ),
  ];
  const about = use.agent
    ? "It works in a conversation of its own, and hands back only its answer. It shares this run's limits."
    : [own?.summary || kind?.summary, kind && `${TOUCHES[kind.touches]}.`].filter(Boolean).join(" ");
  return {
    id: `tool:${index}`,
    title: toolTitle(session, use),
    look: "action",
    about,
    items: given(items),
    owns: `tools.${index}`,
  };
}

/**
 * @param {Session} session
 * @param {(use: ToolUse, index: number) => boolean} isMeant
 * @param {string} part What to show next.
 */
export function removeTools(session, isMeant, part) {
  session.part = part;
  session.restructure("tools", (agent) => {
    const gone = agent.tools.filter(isMeant);
    agent.tools = agent.tools.filter((use) => !gone.includes(use));
    for (const use of gone) dropIfUnused(session, agent, use.agent);
  });
}

/** @type {(session: Session, use: ToolUse, prefix: string, fields: Bound[]) => Maybe} */
function wordingFold(session, use, prefix, fields) {
  const [main, ...companions] = session.wordings.get(identityOf(use)) ?? [];
  /** @type {(bound: Bound, usual?: Wording) => Bound} */
  const showing = (bound, usual) => ({
    ...bound,
    field: { ...bound.field, unset: String(valueAt(usual, bound.field.path) ?? "").slice(0, 300) },
  });
  const onOpen = async () => {
    /** @type {{ tools: Wording[] } | undefined} */
    const reply = use.agent
      ? undefined
      : await session.host.server.call("wording", { tool: use }).catch(() => undefined);
    if (reply) session.wordings.set(identityOf(use), reply.tools);
    session.host.draw();
  };
  const ids = new Set([...companions.map(({ id }) => id), ...Object.keys(use.companions ?? {})]);
  const ofCompanions = [...ids].flatMap((id) => {
    const usual = companions.find((one) => one.id === id);
    const bound = session.bindAll(session.catalogue.wordingFields, `${prefix}companions.${id}.`);
    return [heading(usual?.title ?? id), ...bound.map((one) => showing(one, usual))];
  });
  const about = note("about", "The model chooses a tool by its name and description. Leave these empty to keep them.");
  return fold("How the model sees it", [about, ...fields.map((one) => showing(one, main)), ...ofCompanions], {
    onOpen,
  });
}

/** @type {(session: Session, use: ToolUse, index: number, kind: Kind) => Maybe[]} */
function fileItems(session, use, index, kind) {
  const { collections } = session.catalogue;
  /** @param {unknown} value */
  const listed = (value) => /** @type {(string | { name: string })[]} */ ([value ?? []].flat());
  const chosen = listed(use.collections).map(
    (one) => collections.find(({ name }) => sameName(name, String(one)))?.id ?? String(one),
  );
  const named = listed(use.files);
  /** @type {Choice[]} */
  const choices = [...new Set([...collections.map(({ id }) => id), ...chosen])].map((id) => [
    id,
    collections.find((one) => one.id === id)?.name ?? "(deleted)",
  ]);
  /** @type {(files: unknown[] | undefined, ids: unknown[]) => void} */
  const read = (files, ids) =>
    session.edit(({ tools }) => {
      delete tools[index].files;
      delete tools[index].collections;
      // With neither, it would read the samples.
      if (files && (files.length || (kind.hasSamples && !ids.length))) tools[index].files = files;
      if (ids.length) tools[index].collections = ids;
    });
  /** @type {(path: string, title: string, choices: Choice[], value: unknown[], set: (value: unknown[]) => void) => Maybe} */
  const ticks = (path, title, choices, value, set) =>
    choices.length &&
    session.bind({ path, title, type: "choices", default: [], choices }, `tools.${index}.`, {
      value,
      set: (ticked) => set(listed(ticked)),
    });
  const isOnSamples = kind.hasSamples && !use.files && !chosen.length;
  const isOff = session.isLocked("tools");
  return [
    ticks("collections", "Collections that it reads", choices, chosen, (ids) => read(named, ids)),
    ticks(
      "files",
      "Single files that it reads",
      named.map((file) => [file, typeof file === "string" ? file : file.name]),
      named,
      (files) => read(files, chosen),
    ),
    note("samples", isOnSamples && "It reads the samples until you give it files of your own."),
    buttons(
      "files",
      { label: "Add files", isOff, act: () => session.host.chooseFiles() },
      kind.hasSamples &&
        !isOnSamples &&
        !named.length &&
        !chosen.length && { label: "Use the samples", isOff, act: () => read(undefined, []) },
    ),
  ];
}
