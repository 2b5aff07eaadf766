from dataclasses import dataclass, field
from typing import Any

from engine.values.event_parts import Json


@dataclass
class Patch:
    """What one event changes on screen. Every part maps an id to its new value, so undoing a patch is simple."""

    seq: int
    rows: dict[str, Json] = field(default_factory=dict)
    nodes: dict[str, Json] = field(default_factory=dict)
    edges: dict[str, Json] = field(default_factory=dict)
    bars: dict[str, Json] = field(default_factory=dict)
    state: dict[str, Any] = field(default_factory=dict)

    def as_json(self) -> Json:
        return {part: value for part, value in vars(self).items() if value}


def item_id(kind: str, path: str) -> str:
    """A timeline row and its graph node share one id."""
    return f"{kind}:{path}"
