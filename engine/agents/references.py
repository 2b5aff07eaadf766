"""The places in an agent that name a model, a tool or another agent."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from engine.spec import AgentSpec, AgentTool, ToolUse
from engine.strategies import options_of
from engine.strategies.stages import Assignment, TeamOptions
from engine.support.validation import checked
from engine.tools.builtin import AGENT

Rename = Callable[[str], str]


def with_models(agent: AgentSpec, rename: Rename) -> AgentSpec:
    """The agent with each model that it names renamed, also in the agents that travel with it."""
    written, options = agent.written(), options_of(agent.strategy)
    if agent.model:
        written["model"] = rename(agent.model)
    for move in ("escalate", "downgrade"):
        if move in written:
            written[move]["to"] = rename(written[move]["to"])
    for name, model in options:
        if name.endswith("_model") and model:
            written["strategy"][name] = rename(model)
    return _rebuilt({**written, "agents": [with_models(other, rename) for other in agent.agents]})


def with_teammates(agent: AgentSpec, rename: Rename) -> AgentSpec:
    """The agent with each reference to another agent renamed."""
    written = agent.written()
    for index, tool in enumerate(agent.tools):
        if other := _teammate(tool):
            written["tools"][index]["agent"] = rename(other)
    return _with_assignments(_rebuilt(written), lambda one: {"agent": rename(one.agent)} if one.agent else {})


def without_teammates(agent: AgentSpec, references: Collection[str]) -> AgentSpec:
    """Their tools are taken out, and the agent does their stages and routes itself."""
    if not references:
        return agent
    tools = tuple(use for use in agent.tools if _teammate(use) not in references)
    agent = agent.model_copy(update={"tools": tools})
    return _with_assignments(agent, lambda one: {"agent": None} if one.agent in references else {})


def with_titles(agent: AgentSpec, titles: Mapping[str, str]) -> AgentSpec:
    """The tools, stages and routes of these teammates get these names, unless they have names of their own."""
    if not titles:
        return agent
    tools = tuple(use.changed(name=use.name or titles.get(_teammate(use))) for use in agent.tools)
    agent = agent.model_copy(update={"tools": tools})
    return _with_assignments(agent, lambda one: {"name": one.name or titles.get(one.agent or "")})


def with_tools(agent: AgentSpec, change: Callable[[ToolUse], ToolUse]) -> AgentSpec:
    """The agent with each of its tools changed, also in the agents that travel with it."""
    agents = tuple(with_tools(other, change) for other in agent.agents)
    return agent.model_copy(update={"tools": tuple(map(change, agent.tools)), "agents": agents})


def reading(use: ToolUse, files: Sequence[object], collections: Sequence[str]) -> ToolUse:
    """With these in place of its own. An empty `files` stays, since without it a tool would read the samples."""
    had_some = "files" in use.options or use.options.get("collections")
    is_listed = files or (had_some and not collections)
    return use.changed(files=list(files) if is_listed else None, collections=list(collections) or None)


def tools_in(agent: AgentSpec) -> list[ToolUse]:
    return [*agent.tools, *(use for other in agent.agents for use in tools_in(other))]


def names_in(agent: AgentSpec, walk: Callable[[AgentSpec, Rename], AgentSpec]) -> list[str]:
    found: dict[str, str] = {}
    walk(agent, lambda name: found.setdefault(name, name))
    return list(found)


def _teammate(use: ToolUse) -> str:
    return checked(AgentTool, use.options, "The tool agent cannot be set up").agent if use.use == AGENT else ""


def _with_assignments(agent: AgentSpec, changes: Callable[[Assignment], dict[str, Any]]) -> AgentSpec:
    options = options_of(agent.strategy)
    if not (isinstance(options, TeamOptions) and any(one.agent for one in options.assignments)):
        return agent
    changed = (one.model_copy(update=changes(one)) for one in options.assignments)
    listed = [one.model_dump(exclude_defaults=True) for one in changed]
    strategy = agent.strategy.model_copy(update={options.listed_as: listed})
    return _rebuilt({**agent.written(), "strategy": strategy.model_dump(mode="json")})


def _rebuilt(written: dict[str, Any]) -> AgentSpec:
    return checked(AgentSpec, written, "The agent cannot be used")
