"""Grading a result field by field."""

from typing import Any

from engine.analysis import grading
from engine.errors import UserError
from engine.spec import FieldSpec
from engine.support.text import one_line
from engine.values import fields


def expected_value(field: FieldSpec, written: str) -> Any:
    """None where nothing should be found, which is what an empty cell says."""
    return None if fields.says_nothing(field, written) else fields.read(field, written)


def mistake(field: FieldSpec, value: Any, written: str, tolerance: float) -> str:
    """Empty if the value is the expected one. A list's order does not count."""
    try:
        expected = expected_value(field, written)
    except UserError as error:
        return str(error)
    given, wanted = ([] if one is None else one if isinstance(one, list) else [one] for one in (value, expected))
    pairs = zip(*(sorted(side, key=_order) for side in (given, wanted)), strict=False)
    if len(given) == len(wanted) and all(_is_same(field, one, other, tolerance) for one, other in pairs):
        return ""
    is_, should_be = (f"“{one_line(fields.shown(one), 60)}”" if one else "empty" for one in (given, wanted))
    return f"{field.name} is {is_}, and should be {should_be}."


def _order(value: Any) -> Any:
    return value.casefold() if isinstance(value, str) else value


def _is_same(field: FieldSpec, given: Any, wanted: Any, tolerance: float) -> bool:
    if field.type == "number":
        return bool(abs(given - wanted) <= tolerance + 1e-9)
    return bool(grading.equals(given, wanted).passed if field.type == "text" else given == wanted)
