"""Values as Python source. Users' text enters a script in no other way."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

WIDTH = 120


@dataclass(frozen=True)
class Name:
    """Something that the script defines."""

    text: str


@dataclass(frozen=True)
class Called:
    function: Name
    args: Sequence[Any] = ()
    keywords: Mapping[str, Any] = field(default_factory=dict)


def assignment(name: str, value: Any, most_depth: int = 100) -> str:
    """What is too wide is folded, but only down to `most_depth`."""
    return _written(f"{name} = ", value, "", most_depth)


def _written(lead: str, value: Any, indent: str, depth: int) -> str:
    flat = f"{indent}{lead}{_flat(value)}"
    if len(flat) < WIDTH or not depth or (isinstance(value, str) and " " not in value):  # A path stays in one piece.
        return flat
    if isinstance(value, str):
        pieces = re.findall(rf"(?s)[^\n]{{0,{max(40, WIDTH - 12 - len(indent))}}}(?:[ \n]|\Z)|.{{1,100}}", value)
        return "\n".join([f"{indent}{lead}(", *(f"{indent}    {_flat(one)}" for one in pieces if one), f"{indent})"])
    opening, entries, closing = _parts(value)
    lines: list[str] = []
    for text in (f"{_written(key, item, indent + '    ', depth - 1)}," for key, item in entries):
        if (
            lines
            and (isinstance(value, Called) or depth == 1)
            and len(shared := f"{lines[-1]} {text.lstrip()}") <= WIDTH
        ):
            lines[-1] = shared
        else:
            lines.append(text)
    return "\n".join([f"{indent}{lead}{opening}", *lines, f"{indent}{closing}"]) if lines else flat


def _flat(value: Any) -> str:
    if isinstance(value, str) and '"' in value:
        return repr(value)
    if isinstance(value, str):
        return '"' + repr(value)[1:-1] + '"'
    opening, entries, closing = _parts(value)
    return opening + ", ".join(key + _flat(item) for key, item in entries) + closing


def _parts(value: Any) -> tuple[str, list[tuple[str, Any]], str]:
    match value:
        case Name():
            return value.text, [], ""
        case Called():
            keywords = [(f"{key}=", item) for key, item in value.keywords.items()]
            return f"{value.function.text}(", [*(("", item) for item in value.args), *keywords], ")"
        case dict():
            return "{", [(f"{_flat(key)}: ", item) for key, item in value.items()], "}"
        case list():
            return "[", [("", item) for item in value], "]"
    return repr(value), [], ""
