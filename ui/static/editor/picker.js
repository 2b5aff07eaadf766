// The one place to choose tools: the built-in ones, the person's own, and other agents.

import { sameName } from "./document.js";
import { agentChoices, makeAgent } from "./members.js";
import { aboutTool, TOUCHES } from "./outline.js";
import { removeTools } from "./tools.js";

/** @import { Session } from "./session.js" */
/** @import { Offer, Panel, ToolUse } from "./types.js" */

const MOST_TOOLS = 100;

/**
 * @param {Session} session
 * @returns {Panel}
 */
export function pickerPanel(session) {
  const { catalogue, agent, host } = session;
  /** @type {(use: ToolUse, title: string, about: string, badge: string, isMeant: (other: ToolUse) => boolean) => Offer} */
  const offer = (use, title, about, badge, isMeant) => {
    const isOn = agent.tools.some(isMeant);
    const add = () =>
      agent.tools.length < MOST_TOOLS
        ? session.edit(({ tools }) => tools.push(use))
        : host.say("tools", { tone: "failed", lines: [`An agent can have ${MOST_TOOLS} tools. Remove one first.`] });
    return { title, about, badge, isOn, act: isOn ? () => removeTools(session, isMeant, session.part) : add };
  };
  const builtIn = catalogue.kinds
    .filter(({ isOffered }) => isOffered)
    .map(({ id, title, summary, touches }) =>
      offer({ use: id }, title, summary, TOUCHES[touches], ({ use }) => use === id),
    );
  const own = catalogue.ownTools
    .filter(({ isDeleted }) => !isDeleted)
    .map(({ id, name, summary }) => {
      const use = { use: "custom", tool: id };
      const { kind } = aboutTool(use, catalogue);
      return offer(
        use,
        name,
        summary || (kind?.title ?? ""),
        TOUCHES[kind?.touches ?? "nothing"],
        (other) => aboutTool(other, catalogue).own?.id === id,
      );
    });
  const agents = agentChoices(session).map(([reference, name, group, about = ""]) => {
    const use = { use: "agent", agent: String(reference) };
    const tools = session.lookUp(use.agent)?.document.tools ?? [];
    const touches = /** @type {const} */ (["network", "files"]).find((what) =>
      tools.some((one) => aboutTool(one, catalogue).kind?.touches === what),
    );
    const badge = `${group === "Examples" ? "Example" : "Agent"}${touches ? ` · ${TOUCHES[touches]}` : ""}`;
    return offer(use, name, about, badge, (other) => sameName(other.agent ?? "", use.agent));
  });
  const makers = [
    ...catalogue.makers.map(({ id, title, summary }) => ({
      title,
      about: summary,
      badge: "New",
      act: () => host.ask({ make: id }),
    })),
    {
      title: "A new sub-agent",
      about: "Another agent, which this one can hand a task to. You set it up here.",
      badge: "New",
      act: () => makeAgent(session, "Helper", ({ tools }, name) => void tools.push({ use: "agent", agent: name })),
    },
  ];
  /** @type {[string, Offer[]][]} */
  const groups = [
    ["Your tools", own],
    ["Built in", builtIn],
    ["Make your own", makers],
    ["Other agents", agents],
  ];
  return { id: "add-tool", title: "Add a tool", look: "action", items: [{ is: "offers", key: "offers", groups }] };
}
