"""The part that a strategy gives an agent."""

from dataclasses import dataclass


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
