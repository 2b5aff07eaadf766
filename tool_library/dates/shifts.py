"""A date or a time, plus or minus some amounts of time."""

import re
from datetime import datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from tool_library.dates.literals import WORKING_DAY, Amount
from tool_library.dates.moments import Moment
from tool_library.dates.spans import HOLIDAYS
from tool_library.dates.tokens import Token, shape_of
from tool_library.dates.wording import clock, spoken

Step = tuple[int, list[Amount]]
"""A sign, and the amounts that share it."""

_AMOUNTS = "A(?:&?A)*"
# The way to the first step, and its sign. Without an M, it starts from now.
_OPENINGS = [
    (rf"{_AMOUNTS}(?:[afs+]|lf)M", 1),
    (rf"{_AMOUNTS}(?:b|gf?)M", -1),
    (rf"(?:\+{_AMOUNTS}[tfa]|[ia]{_AMOUNTS}f)M", 1),
    (rf"(?:[-~]{_AMOUNTS}f|\+~{_AMOUNTS}t)M", -1),
    (rf"(?:f?M)?(?:{_AMOUNTS}l|[ia]{_AMOUNTS})", 1),
    (rf"(?:f?M)?{_AMOUNTS}g", -1),
    ("(?:f?M)?", 0),
]
_FURTHER = rf"&?(?:\+?[-~]|\+){_AMOUNTS}"


def shifted(tokens: list[Token], now: datetime, skips_weekends: bool) -> str | None:
    """None if the tokens do not say which way to go, and from where."""
    if (steps := _steps(tokens)) is None:
        return None
    start: Moment = next((token.value for token in tokens if token.kind == "M"), Moment.at(now))
    is_today = start.day == now.date() and any(token.text == "today" for token in tokens)
    moment = datetime.combine(start.day or now.date(), start.clock or (is_today and Moment.at(now).clock) or time())
    units = set()
    for sign, group in steps:
        counts: dict[str, int] = {}
        for amount in group:
            unit = WORKING_DAY if skips_weekends and amount.unit == "day" else amount.unit
            counts[unit] = counts.get(unit, 0) + sign * amount.count
        units |= set(counts)
        working_days = counts.pop(WORKING_DAY, 0)
        moment = _plus_working_days(moment + relativedelta(**{f"{u}s": n for u, n in counts.items()}), working_days)
    if skips_weekends and units != {WORKING_DAY}:
        return None
    has_hours = bool(units & {"hour", "minute", "second"})
    shows_time = has_hours or (start.clock is not None and not start.is_now)
    text = f"That is {f'{clock(moment)} on ' * shows_time}{spoken(moment.date())}."
    if has_hours and not (start.clock or is_today):
        text += f" No time of day was given, so this counts from 00:00 on {start.day}."
    if WORKING_DAY in units:
        text += f" The starting day is not counted. {HOLIDAYS}"
    return text


def _steps(tokens: list[Token]) -> list[Step] | None:
    shape = shape_of(tokens)

    def amounts_in(start: int, end: int) -> list[Amount]:
        return [token.value for token in tokens[start:end] if token.kind == "A"]

    for opening, sign in _OPENINGS:
        if match := re.fullmatch(f"({opening})(?:{_FURTHER})*", shape):
            further = re.compile(_FURTHER).finditer(shape, match.end(1))
            steps = [(-1 if re.search("[-~]", step[0]) else 1, amounts_in(*step.span())) for step in further]
            return [(sign, amounts_in(*match.span(1))), *steps]
    return None


def _plus_working_days(moment: datetime, count: int) -> datetime:
    if not count:
        return moment
    step = timedelta(days=1 if count > 0 else -1)
    weeks, rest = divmod(abs(count) - 1, 5)
    moment += 7 * weeks * step
    for _ in range(rest + 1):
        moment += step
        while moment.weekday() > 4:
            moment += step
    return moment
