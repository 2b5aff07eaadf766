"""A schedule in plain words, and the times that it means."""

import heapq
import itertools
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError

from engine.errors import UserError
from engine.support.text import one_line

_EXAMPLES = "“every weekday at 9:00”, “every Monday at 8am”, “on the 1st of every month at 7:30” or “every 15 minutes”"
_DAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_DAY = r"\b(sun|mon|tue|wed|thu|fri|sat)(?:s|r|rs|(?:s|nes|rs|ur)?days?)?\b"
_TIME = re.compile(r"\b(?:(noon|midday|midnight)\b|(\d\d?)(?:[:.h](\d\d))? ?(?:([ap])\.?m\b\.?)?(?!\w))")
_FILLERS = re.compile(r"\b(every|each|at|on|the|of|and|once|a|o'clock|day|days|daily|week|weekly)\b|[,.&]")


def cron_lines(words: str) -> list[str]:
    """Every word must be understood, since a schedule that means something else would run at the wrong times."""
    text = " ".join(words.lower().split())
    try:
        if len(text.split()) == 5 and re.match(r"[\d*][\d*,/-]* [\d*]", text):
            next(CronSim(text, datetime.now(UTC)))
            return [text]
        return _understood(text)
    except (CronSimError, ValueError, StopIteration):
        raise UserError(f"“{one_line(words, 80)}” is not a schedule that Loopglass knows. Try {_EXAMPLES}.") from None


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise UserError(f"“{one_line(name, 60)}” is not a time zone. Choose one such as Europe/London.") from None


def times_after(words: str, zone: str, moment: datetime) -> Iterator[datetime]:
    """In UTC. A time that a change of the clocks skips comes straight after it, and one that it repeats comes once."""
    local = moment.astimezone(zone_named(zone))
    each = ((time.astimezone(UTC) for time in CronSim(line, local)) for line in cron_lines(words))
    return (time for time, _ in itertools.groupby(heapq.merge(*each)) if time > moment)


def _understood(text: str) -> list[str]:
    if re.search(r"\bevery \d+ ?(?!min|hour|\d| )", text):  # Or "every 2 days" would be read as two o'clock.
        raise ValueError
    text, weekdays = _weekdays(text)
    if interval := re.search(r"\bevery (?:(\d+) ?)?(min|hour)(?:ute)?s?\b|\bhourly\b", text):
        number, is_minutes = int(interval[1] or 1), interval[2] == "min"
        _check_nothing_left(text.replace(interval[0], ""))
        if not number or (60 if is_minutes else 24) % number:
            whole, even = ("an hour", "5, 10, 15, 20 or 30") if is_minutes else ("a day", "2, 3, 4, 6, 8 or 12")
            raise UserError(
                f"Every {number} {'minutes' if is_minutes else 'hours'} does not divide {whole}. Choose {even}."
            )
        step = "*" if number == 1 else f"*/{number}"
        return [
            f"0 * * * {weekdays}"
            if number == 60
            else f"{step} * * * {weekdays}"
            if is_minutes
            else f"0 {step} * * {weekdays}"
        ]
    text, days = _days_of_month(text)
    if days != "*" and weekdays != "*":
        raise ValueError
    times = [_clock(found) for found in _TIME.finditer(text)]
    _check_nothing_left(_TIME.sub("", text))
    if re.search(r"\bweek", text) and weekdays == "*":
        raise ValueError
    if not times:
        raise UserError(f"Say at what time, as in {_EXAMPLES}.")
    return [f"{minute} {hour} {days} * {weekdays}" for hour, minute in times]


def _weekdays(text: str) -> tuple[str, str]:
    chosen = set[int]()

    def span(found: re.Match[str]) -> str:
        first, last = _DAYS.index(found[1]), _DAYS.index(found[2] or found[1])
        chosen.update(day % 7 for day in range(first, last + 7 * (last < first) + 1))
        return ""

    text = re.sub(r"\bweekends?\b", "sat-sun", re.sub(r"\b(week|work|working|business) ?days?\b", "mon-fri", text))
    text = re.sub(rf"(?:from )?{_DAY}(?: ?(?:to|through|-|–) ?{_DAY})?", span, text)
    return text, ",".join(map(str, sorted(chosen))) or "*"


def _days_of_month(text: str) -> tuple[str, str]:
    if not re.search(r"\bmonth(ly)?\b", text):
        return text, "*"
    ordinal = r"\b(?:(\d\d?)(?:st|nd|rd|th)|(first)|last)\b"
    days = [number or ("1" if first else "L") for number, first in re.findall(ordinal, text)]
    if not days:
        raise UserError(
            "Say on which day, as in “on the 1st of every month at 7:30” or “on the last day of every month at 18:00”."
        )
    if any(day.isdecimal() and 28 < int(day) <= 31 for day in days):
        raise UserError(
            "Some months have no such day. Write “on the last day of every month”, or a day up to the 28th."
        )
    if any(day.isdecimal() and not 0 < int(day) <= 28 for day in days):
        raise ValueError
    return re.sub(rf"{ordinal}|\bmonth(ly)?\b", "", text), ",".join(days)


def _clock(found: re.Match[str]) -> tuple[int, int]:
    if found[1]:
        return 12 * (found[1] != "midnight"), 0
    hour, minute, half = int(found[2]), int(found[3] or 0), found[4]
    if hour > 23 or minute > 59 or (half and not 0 < hour <= 12):
        raise ValueError
    if not (half or found[3]) and 0 < hour < 7:
        raise UserError(f"“{hour}” could be {hour}am or {hour}pm. Write whichever you mean.")
    return (hour % 12 + 12 * (half == "p") if half else hour), minute


def _check_nothing_left(text: str) -> None:
    if _FILLERS.sub("", text).strip():
        raise ValueError
