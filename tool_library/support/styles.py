"""Writing a value in one of OpenAPI's parameter styles, which extend the templates of RFC 6570."""

import json
from collections.abc import Callable, Iterator
from typing import Any, Literal
from urllib.parse import quote

Style = Literal["form", "spaceDelimited", "pipeDelimited", "deepObject", "simple", "label", "matrix"]
_DELIMITERS = {"spaceDelimited": "%20", "pipeDelimited": "%7C"}


def as_text(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(as_text, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def escaped(value: Any) -> str:
    return quote(as_text(value), safe="")


def as_pairs(name: str, value: Any, style: Style, explode: bool) -> list[tuple[str, str]]:
    """For a query, a form or a cookie. Both halves are escaped, so a comma in a value differs from one between two."""
    if style == "deepObject":
        return [(escaped(key), escaped(leaf)) for key, leaf in _leaves(name, value)]
    if explode and isinstance(value, dict):
        fields = _fields(value).items()
        return [(escaped(key), escaped(item)) for key, field in fields for item in _items(_unless_object(field))]
    items = [escaped(item) for item in _items(value)]
    if explode or not items:
        return [(escaped(name), item) for item in items]
    return [(escaped(name), _DELIMITERS.get(style, ",").join(items))]


def as_word(name: str, value: Any, style: Style, explode: bool, escape: Callable[[Any], str] = escaped) -> str:
    """For a part of a path, or a header."""
    if style == "matrix":
        return "".join(f";{key}={item}" if item else f";{key}" for key, item in as_pairs(name, value, style, explode))
    if explode and isinstance(value, dict):
        items = [f"{escape(key)}={escape(field)}" for key, field in _fields(value).items()]
    else:
        items = [escape(item) for item in _items(value)]
    return "." + ("." if explode else ",").join(items) if style == "label" else ",".join(items)


def _items(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [part for pair in _fields(value).items() for part in pair]
    return [item for item in (value if isinstance(value, list) else [value]) if item is not None]


def _fields(value: dict[str, Any]) -> dict[str, Any]:
    return {key: field for key, field in value.items() if field is not None}


def _unless_object(field: Any) -> Any:
    """No style says how to write an object inside an object, so it goes as JSON."""
    return as_text(field) if isinstance(field, dict) else field


def _leaves(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """OpenAPI defines one level. Deeper ones go as the services that take them expect: a[b][0]=c."""
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(f"{name}[{key}]", part)
    elif value is not None:
        yield name, value
