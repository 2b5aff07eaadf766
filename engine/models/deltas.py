"""Joining the pieces of a streamed field, whatever the server calls it."""

from collections.abc import Sequence
from typing import Any

from engine.values.event_parts import Json

_PROSE = ("text", "thinking", "summary", "reasoning", "reasoning_content")
_LABELS = ("id", "type", "format", "name", "channel", "status")


def joined_fields(deltas: Sequence[Json]) -> Json:
    """Fields that never had a value are left out, since strict servers reject their own nulls."""
    pieces: dict[str, list[Any]] = {}
    for delta in deltas:
        for name, value in delta.items():
            if value not in (None, [], {}):
                pieces.setdefault(name, []).append(value)
    return {name: _joined(name, values) for name, values in pieces.items()}


def joined_blocks(blocks: Sequence[Any]) -> list[Any]:
    """A signature covers a whole block, so the pieces of one must go back as one."""
    groups: list[list[Any]] = []
    for block in blocks:
        if groups and _continues(groups[-1][-1], block):
            groups[-1].append(block)
        else:
            groups.append([block])
    return [joined_fields(group) if len(group) > 1 else group[0] for group in groups]


def _joined(name: str, values: list[Any]) -> Any:
    if all(isinstance(value, dict) for value in values):
        return joined_fields(values)
    if all(isinstance(value, list) for value in values):
        return joined_blocks([item for value in values for item in value])
    if not all(isinstance(value, str) for value in values):
        return values[-1]
    texts = [value for value in values if value] or [""]
    is_repeated = name in _LABELS or (name not in _PROSE and len(set(texts)) == 1)
    return texts[-1] if is_repeated else "".join(texts)


def _continues(earlier: Any, block: Any) -> bool:
    if not (isinstance(earlier, dict) and isinstance(block, dict)):
        return False
    is_same = all(earlier.get(key) == block.get(key) for key in ("type", "index"))
    is_renamed = earlier.get("id") and block.get("id") and earlier["id"] != block["id"]
    is_open = any(key in earlier for key in _PROSE) and not earlier.get("signature")
    return is_same and is_open and not is_renamed
