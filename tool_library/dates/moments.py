"""Joining a date and a time of day into one token."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time

from engine.tool import ToolError
from tool_library.dates.tokens import Token, shape_of
from tool_library.dates.wording import WEEKDAYS


@dataclass(frozen=True)
class Moment:
    day: date | None = None
    clock: time | None = None
    is_now: bool = False

    @classmethod
    def at(cls, now: datetime) -> "Moment":
        return cls(now.date(), now.time().replace(second=0, microsecond=0), is_now=True)


def with_moments(tokens: list[Token], now: datetime) -> list[Token]:
    """Each date, time, pair of the two, or "now" becomes a token of the kind M."""
    joined = []
    for match in re.finditer("DT|TD|N+|.", shape_of(tokens)):
        parts = tokens[match.start() : match.end()]
        values, text = {part.kind: part.value for part in parts}, " ".join(part.text for part in parts)
        if "N" in values:
            joined.append(Token("M", text, Moment.at(now)))
        elif values.keys() & {"D", "T"}:
            joined.append(Token("M", text, Moment(values.get("D"), values.get("T"))))
        else:
            joined += parts
    return joined


def without_weekday_names(tokens: list[Token]) -> list[Token]:
    """A weekday beside a date adds nothing, if it is the right one."""
    beside: set[int] = set()
    for match in re.finditer("WD|DW", shape_of(tokens)):
        name, day = (match.start() + match[0].index(kind) for kind in "WD")
        if tokens[name].value != (weekday := tokens[day].value.weekday()) and len(tokens) > 2:
            wrong = WEEKDAYS[tokens[name].value]
            raise ToolError(f"{tokens[day].value} is a {WEEKDAYS[weekday]}, not a {wrong}. Check the date.")
        beside.add(name)
    return [token for at, token in enumerate(tokens) if at not in beside]
