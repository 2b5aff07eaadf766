"""What a guided packet says, and where."""

from collections.abc import Sequence

from engine.support.text import paragraphs
from engine.tools.toolbox import ReadyTool
from engine.values.event_parts import ToolInfo

RULES = "Answer as soon as you know. If the files and results do not cover the very thing that is asked, say so."
HAS_READ = "I have read them."


def with_contents_apart(tools: Sequence[ReadyTool]) -> tuple[list[ToolInfo], str]:
    """What a tool's files hold, such as columns, goes next to the task. From further off, a model invents its own."""
    moved = [tool for tool in tools if tool.tool.contents and tool.info.description == tool.tool.description]
    first_lines = {tool.info.sent_as: {"description": tool.info.description.partition("\n")[0]} for tool in moved}
    infos = [tool.info.model_copy(update=first_lines.get(tool.info.sent_as)) for tool in tools]
    return infos, paragraphs(*(f"For {tool.info.sent_as}: {tool.tool.contents}" for tool in moved))
