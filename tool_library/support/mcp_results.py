"""An MCP tool's result as text, with nothing left out and nothing said twice."""

import json
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mcp.types import CallToolResult


def text_of(result: "CallToolResult") -> str:
    """A server should repeat its structured content as text, but many give only a summary there."""
    parts = [text for text in map(_part, result.content) if text]
    data = result.structured_content
    if data is not None and not (parts and (data == {} or _repeat(parts, data))):
        parts.append(json.dumps(data, ensure_ascii=False))
    return "\n".join(parts)


def _part(part: Any) -> str:
    held = getattr(part, "resource", part)
    if isinstance(text := getattr(held, "text", None), str):
        return text
    if part.type == "resource_link":
        return " ".join(filter(None, [f"[Link to {part.name}: {part.uri}]", part.description]))
    about = ", ".join(str(one) for one in (held.mime_type, getattr(held, "uri", None)) if one)
    return f"[{part.type.capitalize()}, which cannot be shown: {about}]"


def _repeat(parts: list[str], data: Any) -> bool:
    """The Python SDK wraps a plain value as `result`, and gives a list's items as a part each."""
    bare = data["result"] if isinstance(data, dict) and data.keys() == {"result"} else data
    if isinstance(bare, list) and len(bare) == len(parts) and all(map(_says, parts, bare)):
        return True
    return any(_says(part, data) or _says(part, bare) for part in parts)


def _says(text: str, value: Any) -> bool:
    try:
        return bool(text == value or json.loads(text) == value)
    except (ValueError, RecursionError):
        return False
