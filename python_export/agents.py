"""An agent's entry in a script, with its strategy, its tools and the agents that it hands work to."""

from typing import Any

from engine.errors import UserError
from engine.guidance.layout import HAS_READ
from engine.protocols.base import assistant
from engine.run import ReadyAgent
from engine.spec import AgentSpec, ToolUse
from engine.strategies import find_strategy, options_of
from engine.strategies.router import RouterOptions, routes_of
from engine.strategies.stages import TeamOptions, assignment_names
from engine.tools.toolbox import ReadyTool
from engine.values.event_parts import AgentSnapshot, Json
from engine.workspace import Workspace
from python_export.draft import Draft
from python_export.linker import PARTS
from python_export.literals import Called, Name
from python_export.models import Models
from python_export.modules import defined_in
from python_export.tools import function_of


class Agents:
    def __init__(self, workspace: Workspace, models: Models, draft: Draft, guards_addresses: bool) -> None:
        self._workspace, self._models, self._draft, self._guards_addresses = workspace, models, draft, guards_addresses

    def entry(self, snapshot: AgentSnapshot, ready: ReadyAgent, is_first: bool = False) -> Called:
        """The first agent's prompt and tools stand at the top of the script."""
        agent, draft, uses, prefix = ready.agent, self._draft, snapshot.resolved or [], self._models.prefix(ready)
        model = self._models.entry(str(agent.model), ready)
        team = {name: draft.value("HELPER", self.entry(snapshot.team[name], one)) for name, one in ready.team.items()}
        offered, examples = {info.sent_as for info in prefix.tools}, list[Json](prefix.examples)
        if prefix.documents:
            examples += [{"role": "user", "content": draft.value("DOCUMENTS", prefix.documents)}, assistant(HAS_READ)]
        tools = [tool for tool in ready.toolbox.tools if tool.info.sent_as in offered]
        about = {
            "tools": Name("TOOLS") if is_first else prefix.schemas,
            "functions": {tool.info.sent_as: self._function(tool, ready, uses, team) for tool in tools},
            "examples": examples and draft.value("EXAMPLES", examples),
        }
        draft.notes += _left_out(agent, uses)
        first = [agent.name, Name("PROMPT") if is_first else prefix.prompt, model, self._strategy(ready, team)]
        return Called(draft.code("Agent"), first, {name: value for name, value in about.items() if value})

    def _strategy(self, ready: ReadyAgent, team: dict[str, Name]) -> Name | Called:
        id, options = ready.agent.strategy.use, options_of(ready.agent.strategy)
        plain = defined_in(f"{PARTS}.strategies", id) or (id == "react" and defined_in(PARTS, id))
        if not plain:
            raise UserError(
                f"The strategy {find_strategy(ready.agent.strategy).title} has no plain version to export. "
                f"Write one as the function {id} in python_export/parts/strategies, or choose another strategy."
            )
        given: Json = options.model_dump(mode="json")
        given |= {key: self._models.entry(one, ready) for key, one in given.items() if key.endswith("_model") and one}
        if "puzzle" in given:
            given["puzzle"] = self._draft.code("Game24") if given["puzzle"] == "game24" else None
        if isinstance(options, TeamOptions):
            given[options.listed_as] = [one | {"agent": team.get(one["agent"])} for one in _assignments(options, ready)]
        return self._draft.bound(self._draft.copy(plain), **given)

    def _function(self, tool: ReadyTool, ready: ReadyAgent, uses: list[ToolUse], team: dict[str, Name]) -> Any:
        draft, workspace = self._draft, self._workspace
        if tool.teammate:
            function = draft.bound(draft.code("hand_to"), team[tool.teammate])
        elif tool.tool.uses_model_search:
            searcher = AgentSpec(name="Web search", protocol="native")
            alone = ReadyAgent(searcher, ready.toolbox.bare(), ready.loop)
            function = draft.bound(
                draft.code("search_with_claude"), self._models.entry(workspace.models.searcher(), alone)
            )
        elif tool.is_own:
            function = draft.code(tool.kind)
        else:
            others = [other for other in ready.toolbox.tools if other.info.entry == tool.info.entry]
            function = function_of(tool, uses, others, workspace.inventory, draft)
        if self._guards_addresses and tool.reach.private != "nothing":
            function = Called(draft.code("private"), [function])
        return Called(draft.code("with_approval"), [tool.info.title, function]) if tool.needs_approval else function


def _assignments(options: TeamOptions, ready: ReadyAgent) -> list[Json]:
    team = {name: member.agent for name, member in ready.team.items()}
    if isinstance(options, RouterOptions):
        named: list[tuple[str, Any]] = list(routes_of(options, ready.agent, team).items())
    else:
        named = list(zip(assignment_names(options, ready.agent, team), options.assignments, strict=True))
    return [one.model_dump(mode="json") | {"name": name} for name, one in named]


def _left_out(agent: AgentSpec, uses: list[ToolUse]) -> list[str]:
    memory = agent.memory
    settings = {
        "Summaries and shortening of old steps.": memory.shorten_every or memory.summarize_every,
        "Moving to another model.": agent.escalate or agent.downgrade,
        "Telling the model how many steps it has left.": agent.tell_steps_left,
    }
    notes = [note for note, is_set in settings.items() if is_set]
    for use in uses:
        name = use.name or use.use
        notes += [f"Your typed results for {name}. The real tool runs."] * bool(use.played)
        notes += [f"The fault that you gave {name}. The real tool runs."] * bool(use.fault)
        notes += [f"The checks on the results of {name}."] * bool(use.checks)
    return notes
