"""Tool calls that a server left in a reply's text, because it has no parser for the model's format."""

import json
import re
from collections.abc import Mapping
from typing import Any

from engine.support.strict_json import read_object, well_formed_json
from engine.values.event_parts import Json, NativeCall

_START = re.compile(r"(?:^|(?<=[.:!>]))[ \t]*(?:<tool_call>|<function=|\[TOOL_CALLS\])", re.MULTILINE)
_NEXT = re.compile(r"(?:\s|</function>|</tool_call>)*(?:<tool_call>\s*(?:<function=)?|<function=|\[TOOL_CALLS\])")
_NAME = re.compile(r"([\w.-]+)(?:>|\[ARGS\])?\s*")
_PARAMETER = re.compile(
    r"\s*(?:<parameter=([^<>]+)>\n?(.*?)\n?</parameter>|<arg_key>([^<>]+)</arg_key>\s*<arg_value>(.*?)</arg_value>)",
    re.DOTALL,
)
_CLOSE = re.compile(r"\s*</(?:function|tool_call)>")
_JSON = json.JSONDecoder(strict=False)


def calls_in(text: str, tools: Mapping[str, Json]) -> tuple[str, list[NativeCall]]:
    """The text before the calls, and the calls. Raises `ValueError` for one that is begun and cannot be read.

    `tools` holds the parameters of each tool that was offered. A call in a code block is only being quoted.
    """
    whole = read_object(text.removeprefix("<|python_tag|>")) or {}
    if set(whole) - {"type"} in ({"name", "arguments"}, {"name", "parameters"}) and str(whole["name"]) in tools:
        return "", [_described(whole)]
    start = next((found for found in _START.finditer(text) if text.count("```", 0, found.start()) % 2 == 0), None)
    if start is None:
        return text, []
    calls, position = list[NativeCall](), start.start()
    while opening := _NEXT.match(text, position):
        read, position = _read(text, opening.end(), tools)
        calls += read
    if not calls:
        raise ValueError("no call follows the tag")
    return text[: start.start()].strip(), calls


def _read(text: str, position: int, tools: Mapping[str, Json]) -> tuple[list[NativeCall], int]:
    named = _NAME.match(text, position := len(text) - len(text[position:].lstrip()))
    if named is None:
        written, end = _JSON.raw_decode(text, position)
        return [_described(call) for call in (written if isinstance(written, list) else [written])], end
    name, position = named[1], named.end()
    if text.startswith("{", position):
        written, end = _JSON.raw_decode(text, position)
        return [_call(name, written)], end
    arguments, fields = {}, tools.get(name, {}).get("properties", {})
    while given := _PARAMETER.match(text, position):
        key, value = (given[1], given[2]) if given[1] else (given[3], given[4])
        arguments[key], position = _typed(value, fields.get(key)), given.end()
    if not _CLOSE.match(text, position):
        raise ValueError("the call is not closed")
    return [_call(name, arguments)], position


def _typed(value: str, schema: Any) -> Any:
    """Between tags every value is text, so only the tool's schema can say which are not."""
    if not isinstance(schema, dict) or schema.get("type") == "string":
        return value
    return (read_object(f'{{"value": {value}}}') or {}).get("value", value)


def _described(call: Any) -> NativeCall:
    if not (isinstance(call, dict) and isinstance(call.get("name"), str)):
        raise ValueError("the call names no tool")
    return _call(call["name"], call.get("arguments") or call.get("parameters") or {})


def _call(name: str, arguments: Any) -> NativeCall:
    written = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return NativeCall.model_validate(well_formed_json({"id": "", "name": name, "arguments": written}))
