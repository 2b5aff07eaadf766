"""Other people's JSON schemas, cut down to the part that every model's API accepts.

What is left has no references, cycles or patterns. Rules that are dropped are put into words in the description.
"""

import itertools
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from engine.tool import Json, one_line, well_formed

_DEEPEST = 6
_MOST_PARTS = 300
_TYPES = ("string", "integer", "number", "boolean", "array", "object")
_RULES = {"format": "Format", "minimum": "At least", "maximum": "At most", "pattern": "Pattern", "default": "Default"}


@dataclass(frozen=True)
class Argument:
    name: str
    schema: Json
    required: bool


def object_of(arguments: Iterable[Argument]) -> tuple[Json, list[str]]:
    """A tool's schema, and the name that each argument has in it. APIs allow only some characters in those."""
    properties: Json = {}
    required = []
    for argument in arguments:
        stem = re.sub(r"[^A-Za-z0-9_.-]+", "_", argument.name)[:58]
        stem = stem if stem == argument.name else stem.strip("_") or "value"
        name = next(
            n for n in itertools.chain([stem], (f"{stem}_{i}" for i in itertools.count(2))) if n not in properties
        )
        described = f"{argument.name}. {argument.schema.get('description', '')}".strip()
        properties[name] = argument.schema if stem == argument.name else {**argument.schema, "description": described}
        required += [name] if argument.required else []
    return {"type": "object", "properties": properties, **({"required": required} if required else {})}, list(
        properties
    )


def arguments_in(schema: Json) -> list[Argument]:
    """Of a schema that is plain already. Where it offers alternatives, their fields are all optional."""
    fields = {
        name: part for shape in schema.get("anyOf", [schema]) for name, part in shape.get("properties", {}).items()
    }
    return [Argument(name, part, name in schema.get("required", ())) for name, part in fields.items()]


def plain(schema: Any, document: Any = None) -> Json:
    return _Simplifier(schema if document is None else document).plain(schema, (), 0)


def fields_of(schema: Any, document: Any) -> Json:
    """An object's fields as they were written, with those of its `allOf`."""
    return mapping(_Simplifier(document).merged(schema, ())[0].get("properties"))


def followed(node: Any, document: Any) -> Json:
    """What a reference leads to. Nothing outside the document is ever fetched."""
    for _ in range(20):
        if not (isinstance(node, dict) and isinstance(reference := node.get("$ref"), str)):
            break
        target = document if reference.startswith("#") else None
        for part in reference.split("/")[1:]:
            key = unquote(part).replace("~1", "/").replace("~0", "~")
            holder = {str(n): item for n, item in enumerate(target)} if isinstance(target, list) else target
            target = mapping(holder).get(key)
        node = {**mapping(target), **{key: value for key, value in node.items() if key != "$ref"}}
    return mapping(node)


def mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def words(value: Any, longest: int) -> str:
    return well_formed(one_line(value, longest)) if isinstance(value, str) else ""


class _Simplifier:
    def __init__(self, document: Any) -> None:
        self._document, self._room = document, _MOST_PARTS

    def plain(self, schema: Any, inside: tuple[str, ...], depth: int) -> Json:
        reference = mapping(schema).get("$ref")
        is_cut = reference in inside or depth >= _DEEPEST or self._room <= 0
        self._room -= 1
        schema, inside = self.merged(schema, inside)
        if choices := [c for c in listed(schema.get("enum")) or [schema.get("const")] if _is_simple(c)][:200]:
            kind = _type_of(schema)
            shape = {"type": kind, "enum": choices} if kind in _TYPES[:4] else {"enum": choices}
        elif not is_cut and (alternatives := self._alternatives(schema, inside, depth)):
            shape = alternatives[0] if len(alternatives) == 1 else {"anyOf": alternatives}
        else:
            shape = self._shape(schema, inside, depth, is_cut)
        rules = (f"{word}: {schema[key]}." for key, word in _RULES.items() if _is_simple(schema.get(key)))
        description = words(" ".join([words(schema.get("description"), 400), *rules]), 600)
        return {**shape, "description": description} if description else shape

    def merged(self, schema: Any, inside: tuple[str, ...]) -> tuple[Json, tuple[str, ...]]:
        """With its references followed, and its `allOf` folded in."""
        merged: Json = {}
        waiting, seen = [schema], []
        for _ in range(50):
            if not waiting:
                break
            part = waiting.pop(0)
            reference = mapping(part).get("$ref")
            if reference is None or reference not in seen:
                seen += [reference] if isinstance(reference, str) else []
                part = followed(part, self._document)
                waiting += listed(part.get("allOf"))[:50]
                merged = _both(part, merged)
        return merged, (*inside, *seen)

    def _alternatives(self, schema: Json, inside: tuple[str, ...], depth: int) -> list[Json]:
        kinds = [kind for kind in listed(schema.get("type")) if kind in _TYPES]
        given = (
            listed(schema.get("oneOf")) or listed(schema.get("anyOf")) or [{"type": k} for k in kinds if len(kinds) > 1]
        )
        shared: Json = {key: schema[key] for key in ("type", "properties", "required", "items") if key in schema}
        found: list[Json] = []
        for alternative in given[:20]:
            if mapping(alternative).get("type") != "null" and mapping(alternative).get("$ref") not in inside:
                whole, deeper = self.merged(alternative, inside)
                shape = self.plain({**_both(shared, whole), "allOf": None}, deeper, depth + 1)
                found += [one for one in shape.get("anyOf", [shape]) if one not in found]
        return found

    def _shape(self, schema: Json, inside: tuple[str, ...], depth: int, is_cut: bool) -> Json:
        kind = _type_of(schema)
        if kind is None:
            return {"anyOf": [{"type": kind} for kind in ("string", "number", "boolean", "object")]}
        if kind == "array":
            return {"type": kind, "items": self.plain({} if is_cut else schema.get("items"), inside, depth + 1)}
        parts = {} if is_cut or kind != "object" else dict(list(mapping(schema.get("properties")).items())[:100])
        properties = {
            well_formed(str(name)): self.plain(part, inside, depth + 1)
            for name, part in parts.items()
            if not followed(part, self._document).get("readOnly")  # The server fills those in.
        }
        required = [name for name in properties if name in listed(schema.get("required"))]
        return {
            key: value for key, value in {"type": kind, "properties": properties, "required": required}.items() if value
        }


def _both(first: Json, second: Json) -> Json:
    both = {**first, **second}
    if "properties" in both:
        both["properties"] = mapping(first.get("properties")) | mapping(second.get("properties"))
    return {**both, "required": [*listed(first.get("required")), *listed(second.get("required"))]}


def _type_of(schema: Json) -> str | None:
    declared = next((kind for kind in listed(schema.get("type")) or [schema.get("type")] if kind in _TYPES), None)
    return declared or ("object" if "properties" in schema else "array" if "items" in schema else None)


def _is_simple(value: Any) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))
