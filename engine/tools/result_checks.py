"""Holding a tool's result to the checks that the person set."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from engine.spec import Checks, pattern_finder
from engine.support.text import one_line
from engine.tool import Result

_NUMBER = re.compile(r"(?<![\w.])[-−]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:[eE][-+]?\d+)?")
_LONGEST_JSON = 10_000_000


def failures(result: Result, checks: Checks) -> list[str]:
    data = _data(result)
    found = ["The result is empty."] if checks.not_empty and (result.is_empty or data in (None, "", [], {})) else []
    found += [f"The result has no “{name}”." for name in checks.fields if _lacks(_values(data, name))]
    if checks.min is not None or checks.max is not None:
        found += [problem] if (problem := _out_of_range(result, data, checks)) else []
    if checks.pattern and not pattern_finder(checks.pattern)(result.text.strip()):
        found.append(f"The result does not match the pattern {checks.pattern}")
    return found


def _data(result: Result) -> Any:
    if result.table:
        return [dict(zip(result.table.columns, row, strict=True)) for row in result.table.rows]
    try:
        return json.loads(result.text) if len(result.text) < _LONGEST_JSON else result.text
    except (ValueError, RecursionError):
        return result.text


def _values(data: Any, name: str) -> list[Any]:
    """A field's value in each row. `a.b` looks inside `a`, unless a field has that very name."""
    if isinstance(data, list):
        return [value for item in data for value in _values(item, name)]
    if not isinstance(data, dict):
        return [None]
    first, _, rest = name.partition(".")
    return [data.get(name)] if name in data or not rest else _values(data.get(first), rest)


def _lacks(values: list[Any]) -> bool:
    return not values or any(value in (None, "") for value in values)


def _out_of_range(result: Result, data: Any, checks: Checks) -> str | None:
    if checks.number_in:
        numbers = [next(_numbers(value), None) for value in _values(data, checks.number_in)]
    elif isinstance(data, list | dict):
        numbers = list(_numbers(data))
    else:
        numbers = [] if result.is_empty else [next(_numbers(data), None)]
    subject = f"“{checks.number_in}”" if checks.number_in else "A number in it" if numbers[1:] else "The result"
    for number in numbers or [None]:
        if number is None or math.isnan(number):
            return f"{subject} holds no number: {one_line(result.text, 60)}"
        if checks.min is not None and number < checks.min:
            return f"{subject} is {number:.15g}, and should be at least {checks.min:.15g}."
        if checks.max is not None and number > checks.max:
            return f"{subject} is {number:.15g}, and should be at most {checks.max:.15g}."
    return None


def _numbers(data: Any) -> Iterator[float]:
    if isinstance(data, list | dict):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _numbers(item)
    else:
        yield from (float(found[0].replace(",", "").replace("−", "-")) for found in _NUMBER.finditer(str(data)))
