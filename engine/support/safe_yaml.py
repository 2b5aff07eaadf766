"""Reading and writing the YAML (and so JSON) that people edit by hand."""

import codecs
import json
import math
import re
from typing import Any

import yaml

from engine.errors import UserError
from engine.support.text import one_line

_MAX_VALUES = 100_000
_MAX_CHARACTERS = 5_000_000
_DEEPEST = 50
_TOO_MANY = f"The file holds over {_MAX_VALUES:,} values, which is too many. Is it the right file?"
_TOO_DEEP = "The file is nested too deeply. Is it the right file?"
_TAG = "tag:yaml.org,2002:"
_PLAIN_TAGS = {None, "!", *(_TAG + name for name in ("str", "int", "float", "bool", "null", "timestamp", "seq", "map"))}
_SWITCHES = dict.fromkeys(("true", "True", "TRUE"), True) | dict.fromkeys(("false", "False", "FALSE"), False)
_MARKS = ((codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"))


def read_yaml(content: bytes) -> Any:
    return _parse(decode(content))


def write_yaml(value: Any) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)


def decode(content: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if content.startswith(mark)), "utf-8-sig")
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UserError(f"Line {line} is not UTF-8 text. Save the file as UTF-8 and try again.") from error


def _parse(text: str) -> Any:
    try:
        # JSON may be indented with tabs and may escape emoji in pairs; YAML allows neither.
        try:
            value = json.loads(text, object_pairs_hook=_without_repeats)
        except ValueError:
            value = _Reader(text).document()
        _check_storable(value)
        return value
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # Newer builds of libyaml scan ahead, and can object first.
            raise UserError(_TOO_DEEP) from error
        mark = error.problem_mark
        where = f"Line {mark.line + 1}" if mark else "The file"
        raise UserError(
            f"{where} is not valid YAML: {error.problem}. Indent with spaces, "
            "and put quotes round text that holds a colon or starts with a bracket."
        ) from error
    except (yaml.YAMLError, ValueError) as error:
        raise UserError(
            "The file holds characters or values that YAML does not allow. Is it the right file?"
        ) from error
    except RecursionError as error:
        raise UserError(_TOO_DEEP) from error


def _without_repeats(pairs: list[tuple[Any, Any]]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for key, value in pairs:
        if not isinstance(key, str):
            raise UserError("A setting's name must be plain text. Put quotes round text that holds { or [.")
        key.encode()  # JSON can escape half of a surrogate pair, which UTF-8 cannot hold.
        if key in settings:
            raise UserError(f"“{one_line(key, 80)}” is set twice. Keep one of them.")
        settings[key] = value
    return settings


def _check_storable(value: Any) -> None:
    """YAML aliases let a small file stand for a vast one, so this measures what it stands for."""
    found, characters = [(value, 0)], 0
    for item, depth in found:
        if isinstance(item, dict):
            characters += sum(map(len, item))
            found += ((inner, depth + 1) for inner in item.values())
        elif isinstance(item, list):
            found += ((inner, depth + 1) for inner in item)
        elif isinstance(item, str):
            characters += len(item)
            item.encode()
        elif isinstance(item, float) and not math.isfinite(item):
            raise ValueError("not storable as JSON")
        if depth > _DEEPEST:
            raise UserError(_TOO_DEEP)
        if len(found) > _MAX_VALUES:
            raise UserError(_TOO_MANY)
        if characters > _MAX_CHARACTERS:
            raise UserError(f"The file stands for over {_MAX_CHARACTERS:,} characters. Use fewer * aliases.")


class _Reader:
    """Builds values from libyaml's events. PyYAML's own loaders cannot be stopped at a depth or a count."""

    def __init__(self, text: str) -> None:
        self._events = yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        self._anchors: dict[str, Any] = {}
        self._room = _MAX_VALUES

    def document(self) -> Any:
        values: list[Any] = []
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent) and values:
                raise _invalid(event, "a second document starts here")
            if isinstance(event, yaml.NodeEvent):
                values.append(self._value(event, 0))
        return values[0] if values else None

    def _value(self, event: Any, depth: int) -> Any:
        self._room -= 1
        if depth > _DEEPEST or self._room < 0:
            raise UserError(_TOO_DEEP if depth > _DEEPEST else _TOO_MANY)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise _invalid(event, "a * names no anchor that ends before it")
            return self._anchors[event.anchor]
        if event.tag not in _PLAIN_TAGS:
            raise _invalid(event, "a ! tag cannot be used")
        value = _scalar(event) if isinstance(event, yaml.ScalarEvent) else self._collection(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _collection(self, start: yaml.Event, depth: int) -> Any:
        items, is_mapping = [], isinstance(start, yaml.MappingStartEvent)
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            items.append(self._value(event, depth + 1))
            if items[-1] == "<<" and is_mapping and len(items) % 2 and not getattr(event, "style", None):
                raise _invalid(event, "settings cannot be merged with <<")
        return _without_repeats(list(zip(items[::2], items[1::2], strict=True))) if is_mapping else items


def _scalar(event: yaml.ScalarEvent) -> Any:
    """`no`, `007`, `1:30` and dates stay the text that was typed. The spec converts what should be numbers."""
    text = event.value
    if event.tag == f"{_TAG}str" or (event.style and not event.tag):
        return text
    if text in ("", "~", "null", "Null", "NULL"):
        return None
    if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", text):
        return int(text)
    if re.fullmatch(r"-?[0-9]+\.[0-9]+", text) and repr(float(text)) == text:
        return float(text)
    return _SWITCHES.get(text, text)


def _invalid(event: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)


class _Dumper(yaml.SafeDumper):
    """Writes text of several lines as a readable block."""


def _text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    # YAML reads these as line breaks unless they are escaped.
    style = '"' if re.search("[\x85\u2028\u2029]", text) else "|" if "\n" in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style=style)


_Dumper.add_representer(str, _text)
