// Being the model on the course's web page. In the app, the engine runs it instead.

import { button, element, setText } from "../dom.js";
import { row } from "./rows.js";
import { call } from "./small_tools.js";

/** @import { Play, Verdict } from "./types.js" */

/**
 * @param {Play["goal"]} goal
 * @param {string} answer
 * @param {Set<string>} used
 * @param {{ name: string, title: string }[]} [tools]
 */
export function unmet({ answer_has, uses }, answer, used, tools = []) {
  /** @param {string} text */
  const words = (text) =>
    ` ${(
      text
        .toLowerCase()
        .replace(/(?<=\d),(?=\d{3}\b)/g, "")
        .replace(/(?<=\d),(?=\d\d?\b)/g, ".")
        .match(/\d+(?:[.:]\d+)*|\p{L}+/gu) ?? []
    )
      .map((word) => (Number.isNaN(Number(word)) ? word : Number(word)))
      .join(" ")} `;
  const unused = uses.find((tool) => !used.has(tool));
  if (unused) return `The run got no result from ${tools.find(({ name }) => name === unused)?.title ?? unused}.`;
  return answer_has.every((wanted) => words(answer).includes(words(wanted))) ? "" : "The answer is not right.";
}

/** @type {(play: Play, tell: (verdict: Verdict) => void) => HTMLElement[]} */
export function beTheModel({ task, instructions, tools, goal }, tell) {
  const packet = Object.assign(element("div"), { role: "log", ariaLabel: "The packet" });
  const [thought, action, given] = [
    element("input"),
    element("select"),
    Object.assign(element("input"), { required: true }),
  ];
  const [givenLabel, heading] = [element("span"), element("h2")];
  const labels = [
    element("label", "", "Your thought", thought),
    element("label", "", "Your action", action),
    element("label", "", givenLabel, given),
  ];
  const form = element("form", "your-step", ...labels, element("button", "go", "Send"));
  let [used, step] = [new Set(), 1];
  action.append(...[...tools.map(({ title }) => title), "Give the answer"].map((title) => new Option(title)));

  const draw = () => {
    setText(givenLabel, tools[action.selectedIndex]?.field ?? "Your answer");
    setText(heading, form.hidden ? "The run is over" : `Step ${step} is yours`);
  };
  const begin = () => {
    const described = tools.map(({ title, description }) =>
      element("p", "", element("b", "", `${title}: `), description),
    );
    packet.replaceChildren(
      row("task", "Instructions", instructions),
      row("task", "Tools", ...described),
      row("task", "Task", task),
    );
    [used, step, form.hidden, action.selectedIndex] = [new Set(), 1, false, 0];
    draw();
  };
  action.onchange = draw;
  form.onsubmit = (event) => {
    event.preventDefault();
    const tool = tools[action.selectedIndex];
    if (thought.value.trim()) packet.append(row("thought", "Thought", thought.value));
    if (tool) {
      const { ok, text } = call(tool, given.value);
      packet.append(
        row("action", "Action", `${tool.title}: ${given.value}`),
        row(ok ? "observation" : "failed", "Observation", text),
      );
      if (ok) used.add(tool.name);
    } else {
      const why = unmet(goal, given.value, used, tools);
      packet.append(row("answer", "Answer", given.value));
      tell({ isRight: !why, why: why ? `${why} Start again.` : "Your run reached the right answer." });
    }
    [thought.value, given.value, form.hidden, step] = ["", "", !tool, step + 1];
    draw();
  };
  begin();
  const hint = "This packet is all that a model would know. The tools are small ones that run in this page.";
  return [heading, element("p", "hint", hint), packet, form, button("Start again", "link", begin)];
}
