"""Between a tool's settings and the values of their widgets, in both directions."""

from typing import Any

from engine.inventory.custom_tools import CUSTOM
from engine.spec import ToolUse

Values = dict[str, Any]


def own_tool(id: str) -> Values:
    """How an agent names a tool that the person made."""
    return {"use": CUSTOM, "tool": id}


def settings_of(use: ToolUse) -> Values:
    dumped: Any = use.model_dump(mode="json")
    return {"use": dumped} if isinstance(dumped, str) else dict(dumped)


def written(settings: Values) -> Values:
    """As in an agent file, though not checked yet. Whatever was left blank is left out."""
    given = {name: value for name, value in settings.items() if value not in (None, "", [], {})}
    has_none_left = settings.get("files") == [] and "collections" not in given  # Left out, it would mean the samples.
    return {**given, "files": []} if has_none_left else given
