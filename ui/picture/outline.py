"""What a picture shows of an agent. For the agent that is being edited, ui/static/editor/outline.js makes the same."""

from collections.abc import Callable
from dataclasses import asdict

from engine.events import Start
from engine.spec import AgentSpec, ToolUse
from engine.strategies import find_strategy, options_of
from engine.strategies.base import Strategy
from engine.strategies.stages import Stage, TeamOptions
from engine.values.event_parts import Json


def diagram_of(strategy: Strategy) -> Json:
    boxes = list(map(asdict, strategy.diagram.inner))
    return {"title": strategy.title, "boxes": boxes, "back": strategy.diagram.back, "usesTools": strategy.uses_tools}


def outline(agent: AgentSpec, tool_title: Callable[[int, ToolUse], str], name_of: Callable[[str], str]) -> Json:
    options = options_of(agent.strategy)
    members = [
        {
            "title": one.name or (name_of(one.agent) if one.agent else agent.name),
            **({"backTo": one.send_back_to, "times": one.times} if isinstance(one, Stage) else {}),
        }
        for one in (options.assignments if isinstance(options, TeamOptions) else ())
    ]
    tools = [{"title": tool_title(index, use)} for index, use in enumerate(agent.tools)]
    return {"diagram": diagram_of(find_strategy(agent.strategy)), "members": members, "tools": tools}


def outline_of_run(start: Start) -> Json:
    titles = {tool.entry: tool.title for tool in reversed(start.tools)}
    return outline(start.agent, lambda index, use: titles.get(index, use.use), lambda name: start.team[name].agent.name)
