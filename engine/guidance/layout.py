"""What a guided packet says, and where."""

from collections.abc import Sequence

from engine.support.text import paragraphs
from engine.values.event_parts import ToolInfo

RULES = (
    "Never guess what a tool can tell you. Answer as soon as you know. "
    "If the files and results do not cover the very thing that is asked, say so."
)
HAS_READ = "I have read them."


def without_contents(tools: Sequence[ToolInfo]) -> tuple[list[ToolInfo], str]:
    """Moves what a tool's files hold, such as columns, next to the task. From further off, a model invents its own."""
    short, contents = [], []
    for tool in tools:
        does, _, holds = tool.description.partition("\n") if tool.files else (tool.description, "", "")
        short.append(tool.model_copy(update={"description": does}))
        contents.append(holds and f"For {tool.sent_as}:\n{holds}")
    return short, paragraphs(*contents)
