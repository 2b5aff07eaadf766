"""Pydantic's findings, in words that a person or a model can act on."""

import difflib
from collections.abc import Iterable
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from engine.errors import UserError
from engine.support.text import clipped, one_line

Shape = TypeVar("Shape", bound=BaseModel)
_MOST_SHOWN = 5
_MOST_LISTED = 10_000  # Pydantic can only list all of its findings, which takes time and memory for each.


def checked(shape: type[Shape], value: Any, subject: str) -> Shape:
    try:
        return shape.model_validate(value)
    except ValidationError as error:
        raise UserError(f"{subject}: {explain(error, shape)}") from error


def explain(error: ValidationError, shape: type[BaseModel]) -> str:
    if error.error_count() > _MOST_LISTED:
        return f"It has over {_MOST_LISTED:,} mistakes. Check that it is the right one."
    return " ".join(_explain_one(problem, shape) for problem in error.errors()[:_MOST_SHOWN])


def choices_hint(given: str, choices: Iterable[str]) -> str:
    names = list(choices)
    if close := difflib.get_close_matches(given[:200], names, n=1):
        return f"Did you mean “{close[0]}”?"
    return f"The choices are: {', '.join(names)}." if names else "Remove it."


def _explain_one(problem: ErrorDetails, shape: type[BaseModel]) -> str:
    place = problem["loc"]
    field = one_line(".".join(str(part + 1 if isinstance(part, int) else part) for part in place), 80)
    if problem["type"] == "missing":
        return f"“{field}” is missing."
    if problem["type"] == "extra_forbidden":
        return f"“{field}” is not a known setting. {choices_hint(str(place[-1]), _siblings(shape, place))}"
    if problem["type"] in ("too_short", "string_too_short") and not str(problem["input"]).strip():
        return f"“{field}” cannot be empty."
    message = reason(problem)
    return f"“{field}” is wrong: {message}." if field else f"{message[0].upper()}{message[1:]}."


def reason(problem: ErrorDetails) -> str:
    """Without the field's name, and with no capital or full stop."""
    message = {
        "model_type": "it should be a set of named settings",
        "tuple_type": "it should be a list",
    }.get(problem["type"], problem["msg"])
    return clipped(message.removeprefix("Value error, "), 1_000).replace("Input should", "it should", 1).rstrip(".")


def _siblings(shape: type[BaseModel], place: tuple[int | str, ...]) -> list[str]:
    for part in place[:-1]:
        field = shape.model_fields.get(str(part))
        if not (field and isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel)):
            return []
        shape = field.annotation
    return list(shape.model_fields)
