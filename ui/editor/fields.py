"""Describing settings for the editor to draw, from their pydantic fields."""

from collections.abc import Collection, Iterator
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from engine.spec import IS_MODEL
from engine.values.event_parts import Json

_BOUNDS = ("ge", "gt", "le", "lt", "min_length", "max_length")
_LONGEST_LINE = 2_000


def describe(shape: type[BaseModel], leave_out: Collection[str] = ()) -> list[Json]:
    """A flat list. A setting within a group has a path such as `limits.steps`."""
    kept = ((name, field) for name, field in shape.model_fields.items() if name not in leave_out)
    return [one for name, field in kept for one in _described(name, field)]


def _described(name: str, field: FieldInfo) -> Iterator[Json]:
    types, rules = _unwrapped(field.annotation)
    is_optional, types = NoneType in types, [one for one in types if one is not NoneType]
    if len(types) == 1 and isinstance(group := types[0], type) and issubclass(group, BaseModel):
        needed = next((inner for inner, its in group.model_fields.items() if its.is_required()), None)
        if is_optional or not needed:
            # A group that may be left out is there just while its required field is filled in.
            needs = {"needs": f"{name}.{needed}"} if needed else {}
            yield from ({**one, "path": f"{name}.{one['path']}", **needs} for one in describe(group))
            return
    rules += field.metadata
    words = field.json_schema_extra if isinstance(field.json_schema_extra, dict) else {}
    bounds = {bound: limit for rule in rules for bound in _BOUNDS if (limit := getattr(rule, bound, None)) is not None}
    yield {
        "path": name,
        "title": field.title or name.replace("_", " ").capitalize(),
        "help": field.description or "",
        "unset": words.get("unset", ""),
        "default": None if field.is_required() else to_jsonable_python(field.get_default(call_default_factory=True)),
        "isRequired": field.is_required(),
        **bounds,
        **_kind(types, rules, words, bounds.get("max_length")),
    }


def _kind(types: list[Any], rules: list[Any], words: Json, longest: int | None) -> Json:
    labels = words.get("labels", {})
    if IS_MODEL in rules:
        return {"type": "model"}
    if types == [bool] and not labels:
        return {"type": "switch"}
    if choices := _choices(types, labels):
        return {"type": "choice", "choices": choices}
    if types in ([int], [float]):
        return {"type": "whole" if types == [int] else "number"}
    if types == [str]:
        return {"type": "line" if longest and longest <= _LONGEST_LINE else "text"}
    if len(types) == 1 and get_origin(types[0]) in (tuple, list):
        inner, _ = _unwrapped(get_args(types[0])[0])
        if choices := _choices(inner, labels):
            return {"type": "choices", "choices": choices}
        if inner == [str]:
            return {"type": "lines"}
    return {"type": "json"}


def _choices(types: list[Any], labels: dict[str, str]) -> list[tuple[Any, str]]:
    if not all(one is bool or get_origin(one) is Literal for one in types):
        return []
    values = [value for one in types for value in ((True, False) if one is bool else get_args(one))]
    return [(value, labels.get(str(value)) or str(value)[:1].upper() + str(value)[1:]) for value in values]


def _unwrapped(annotation: Any) -> tuple[list[Any], list[Any]]:
    """The types that it allows, and the rules that come with them."""
    if get_origin(annotation) is Annotated:
        inner, *own = get_args(annotation)
        types, rules = _unwrapped(inner)
        return types, [*rules, *own]
    if get_origin(annotation) in (Union, UnionType):
        parts = list(map(_unwrapped, get_args(annotation)))
        return [one for types, _ in parts for one in types], [one for _, rules in parts for one in rules]
    return [annotation], []
