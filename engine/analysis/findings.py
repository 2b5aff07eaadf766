"""What a diagnosis can say, and the change to the agent that may help."""

from dataclasses import dataclass, field
from typing import Any, Literal

from engine.spec import AgentSpec, ToolUse
from engine.support.text import paragraphs
from engine.support.validation import checked

Kind = Literal["circling", "invented_tool", "ignored", "unsourced", "drift", "bloat", "limit", "unused_tools"]

TITLES: dict[Kind, str] = {
    "circling": "Going in circles",
    "invented_tool": "An invented tool",
    "ignored": "A problem was ignored",
    "unsourced": "A figure from nowhere",
    "drift": "Drifting from the goal",
    "bloat": "A bloated packet",
    "limit": "At or near a limit",
    "unused_tools": "Tools never used",
}


@dataclass(frozen=True)
class Fix:
    what: str
    instruction: str = ""
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    without: tuple[ToolUse, ...] = ()

    @classmethod
    def telling(cls, agent: AgentSpec, instruction: str) -> "Fix | None":
        """None if it has been told so already."""
        return (
            None
            if instruction in agent.instructions
            else cls(f"Adds to the instructions: “{instruction}”", instruction)
        )

    def applied_to(self, agent: AgentSpec) -> AgentSpec:
        written = agent.written()
        written |= {group: {**written.get(group, {}), **values} for group, values in self.settings.items()}
        if self.instruction not in agent.instructions:
            written["instructions"] = paragraphs(agent.instructions, self.instruction)
        written["tools"] = [use for use in agent.tools if use not in self.without]
        return checked(AgentSpec, written, "The fix cannot be made")


@dataclass(frozen=True)
class Finding:
    kind: Kind
    text: str
    places: tuple[tuple[int, str], ...] = ()
    """The number of each step that shows it, and the path of that step or of its call."""
    fix: Fix | None = None
