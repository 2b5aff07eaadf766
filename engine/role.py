"""An agent that is ready to work, and the part that a strategy gives it."""

from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from engine.event_parts import Secrecy
from engine.spec import AgentSpec
from engine.toolbox import Equipped, Toolbox

if TYPE_CHECKING:
    from engine.run import Run

Loop = Callable[["Run", str], Coroutine[Any, Any, str]]


@dataclass(frozen=True)
class Worker:
    agent: AgentSpec
    toolbox: Toolbox
    loop: Loop
    team: Mapping[str, "Worker"] = field(default_factory=dict)

    @property
    def all_tools(self) -> list[Equipped]:
        """Those of its team too."""
        return [*self.toolbox.tools, *(tool for member in self.team.values() for tool in member.all_tools)]

    @property
    def searches_by_claude(self) -> bool:
        return any(tool.tool.by_claude for tool in self.all_tools)

    @property
    def secrecy(self) -> Secrecy:
        """Of its tools' descriptions."""
        return "private" if any(tool.reach.private == "description" for tool in self.all_tools) else "public"


@dataclass(frozen=True)
class Role:
    prompt: str = ""
    """Follows the agent's own instructions."""
    model: str | None = None
    """None is the agent's own, or the one that it has moved to."""
    tools: bool = True
    thoughts: bool | None = None
    """True asks for a thought even from a model that would give none. False asks for none."""
    most_steps: int | None = None
    sees_earlier_turns: bool = True
