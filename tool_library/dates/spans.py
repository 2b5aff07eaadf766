"""The time between two dates, or two times of day."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Literal

from dateutil.relativedelta import relativedelta

from tool_library.dates.literals import WORKING_DAY
from tool_library.dates.moments import Moment
from tool_library.dates.wording import amounts, clock, refusal

Order = Literal["forward", "any", "dash"]
"""From the first to the second, either way, or with a dash that may be a range or a subtraction."""

HOLIDAYS = "Working days are Monday to Friday. Public holidays are not known, so they count as working days."
_SECONDS = {"week": 604_800, "day": 86_400, "hour": 3_600, "minute": 60, "second": 1}


def between(start: Moment, end: Moment, order: Order, unit: str | None, inclusive: bool, today: date) -> str:
    if not any(moment.clock and not moment.is_now for moment in (start, end)):
        if unit not in ("hour", "minute", "second") or start.is_now == end.is_now:
            return _between_days(start.day or today, end.day or today, order, unit, inclusive)
        start, end = (replace(moment, clock=moment.clock or time()) for moment in (start, end))
        return f"{between(start, end, order, unit, inclusive, today)} The date is taken at 00:00."
    if not (start.clock and end.clock):
        raise refusal("Only one of the two has a time of day. Give a time with both, or with neither.")
    if inclusive or unit in (WORKING_DAY, "month", "year"):
        raise refusal("That is counted between dates. Leave the times of day out.")
    first = datetime.combine(start.day or end.day or today, start.clock)
    last = datetime.combine(end.day or start.day or today, end.clock)
    if last >= first:
        return f"That is {_length(last - first, unit)}."
    if start.day and end.day:
        backward = f" The end, {last.date()} {clock(last)}, is that long before the start, so the span is negative."
        return f"That is {_length(first - last, unit)}.{backward * (order == 'forward')}"
    overnight = f"That is {_length(last + timedelta(days=1) - first, unit)}. This runs past midnight to {clock(last)}."
    if order == "forward" and (start.is_now or end.is_now or first.hour > 12):
        return overnight
    return f"{overnight} On the same day, {clock(last)} is {_length(first - last, unit)} before {clock(first)}."


def span(one: date, other: date) -> str:
    gap, days = relativedelta(max(one, other), min(one, other)), amounts(day=abs((one - other).days))
    if gap.years:
        return f"{amounts(year=gap.years, month=gap.months, day=gap.days)} ({days} in all)"
    return days


def in_unit(one: date, other: date, unit: str | None) -> str:
    """A further sentence, if `span` does not use the unit that was asked for."""
    days, gap = abs((one - other).days), relativedelta(max(one, other), min(one, other))
    match unit:
        case "month":
            return f" That is {amounts(month=12 * gap.years + gap.months, day=gap.days)}."
        case "week":
            return f" That is {amounts(week=days // 7, day=days % 7)}."
        case "hour" | "minute" | "second":
            return f" From midnight to midnight, that is {amounts(**{unit: days * 86_400 // _SECONDS[unit]})}."
    return ""


def _between_days(start: date, end: date, order: Order, unit: str | None, inclusive: bool) -> str:
    first, last = sorted((start, end))
    days = (last - first).days
    if unit == WORKING_DAY:
        weeks, rest = divmod(days + 1, 7)
        count = 5 * weeks + sum((first.weekday() + day) % 7 < 5 for day in range(rest))
        text = f"From {first} to {last} is {amounts(**{WORKING_DAY: count})}, counting both ends. {HOLIDAYS}"
    elif inclusive:
        text = f"From {first} to {last} is {amounts(day=days + 1)}, counting both ends."
    else:
        text = f"From {first} to {last} is {span(first, last)}.{in_unit(first, last, unit)}"
    if order == "forward" and end < start:
        return f"{text} The end, {end}, is before the start, {start}, so in the order asked the span is negative."
    if order == "dash" and start < end:
        return f"{text} As a subtraction it is negative, since {start} is the earlier date."
    return text


def _length(gap: timedelta, unit: str | None) -> str:
    minutes, seconds = divmod(int(gap.total_seconds()), 60)
    if unit in ("day", "week"):
        return f"{amounts(day=gap.days, hour=minutes // 60 % 24, minute=minutes % 60)} ({amounts(minute=minutes)})"
    if seconds or unit == "second":
        parts = amounts(hour=minutes // 60, minute=minutes % 60, second=seconds)
        return f"{parts} ({amounts(second=60 * minutes + seconds)})"
    return f"{amounts(hour=minutes // 60, minute=minutes % 60)} ({amounts(minute=minutes)})"
