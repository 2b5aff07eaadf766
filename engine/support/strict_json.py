"""JSON from models, read so that whatever is accepted can also be logged and replayed."""

import json
import math
from typing import Any

from pydantic_core import from_json

from engine.support.text import well_formed

_DEEPEST = 50


def read_object(text: str) -> dict[str, Any] | None:
    """The object that `text` holds, or None. Nothing is repaired."""
    try:
        value = well_formed_json(json.loads(text, strict=False))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def object_within(text: str) -> dict[str, Any] | None:
    """Servers that ignore the schema let a model wrap its JSON in a fence or a sentence."""
    return read_object(text[text.find("{") : text.rfind("}") + 1])


def object_so_far(text: str) -> dict[str, Any]:
    """As much as can be read of an object that is still being written. It is for showing, never for logging."""
    try:
        written: dict[str, Any] = from_json(text[text.index("{") :], allow_partial="trailing-strings")
    except ValueError:
        return {}
    return written


def well_formed_json(value: Any, depth: int = 0) -> Any:
    if depth > _DEEPEST or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError("not storable as JSON")
    if isinstance(value, str):
        return well_formed(value)
    if isinstance(value, list):
        return [well_formed_json(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {well_formed(key): well_formed_json(item, depth + 1) for key, item in value.items()}
    return value
