"""Dates, times of day, amounts of time and UTC offsets, as they are written in lower case."""

import re
from dataclasses import dataclass
from datetime import date, time, timedelta
from fractions import Fraction

from engine.tool import ToolError
from tool_library.dates.wording import MONTHS, WEEKDAYS, refusal
from tool_library.dates.zones import Zone, zone_at

WORKING_DAY = "working day"
_UNITS = {
    WORKING_DAY: r"(?:working|business|work|week)[ -]?days?",
    "decade": "decades?",
    "year": "years?|yrs?|y",
    "month": "months?|mos?",
    "fortnight": "fortnights?",
    "week": "weeks?|wks?|w",
    "day": "(?:calendar )?days?|d",
    "hour": "hours?|hrs?|h",
    "minute": "minutes?|mins?",
    "second": "seconds?|secs?",
}
_MULTIPLES = {"decade": (10, "year"), "fortnight": (14, "day"), "hour": (60, "minute"), "minute": (60, "second")}
_ONES = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_NUMBER_WORDS = {"a": 1, "an": 1} | {w: n for n, w in enumerate(_ONES)} | {w: 10 * n for n, w in enumerate(_TENS, 2)}

UNIT = rf"(?:{'|'.join(_UNITS.values())})(?![a-z])"
AMOUNT = (
    r"(?P<count>[1-9]\d{0,2}(?:,\d{3})+|\d+(?:\.\d+)?"
    rf"|(?:half an|(?:{'|'.join(_TENS)})[ -](?:{'|'.join(_ONES[1:10])})|{'|'.join(_NUMBER_WORDS)})(?=[ -]))"
    rf"[ -]?(?P<unit>{UNIT})"
)
_MONTH = rf"(?:{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in MONTHS)}|sept)\b\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
NAMED_DATE = rf"(?:{_DAY}(?:\.? |-| of ){_MONTH}|{_MONTH} (?:the )?{_DAY})(?:, ?|[ -])\d{{4}}(?!\d)"
NUMERIC_DATE = r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d{4}年\d\d?月\d\d?日)(?![\d:])"
MONTH_OF_YEAR = rf"{_MONTH},? \d{{4}}(?!\d)"
WEEKDAY = rf"(?:{'|'.join(f'{name[:3]}(?:{name[3:]})?'.lower() for name in WEEKDAYS)})\b"
TIME = (
    r"(?P<hour>\d\d?)(?=:\d\d|(?:\.\d\d)? ?[ap]\.?m\b)(?:[:.](?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.0+)?)?)?(?!\d)"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?"
)
# In "UTC + 2 hours" the number is an amount.
OFFSET = rf"(?:utc|gmt) ?(?P<sign>[+-]) ?(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d))?(?![\d:]|\.\d| ?{UNIT})"


@dataclass(frozen=True)
class Amount:
    count: int
    unit: str


def read_unit(text: str) -> str:
    return next(unit for unit, pattern in _UNITS.items() if re.fullmatch(pattern, text))


def read_amount(match: re.Match[str]) -> Amount:
    written, unit = match["count"], read_unit(match["unit"])
    if written[0].isdigit():
        count = Fraction(written.replace(",", ""))
    else:
        count = (
            Fraction(1, 2) if written == "half an" else Fraction(sum(map(_NUMBER_WORDS.__getitem__, _words(written))))
        )
    while unit in _MULTIPLES and (count.denominator > 1 or unit in ("decade", "fortnight")):
        times, unit = _MULTIPLES[unit]
        count *= times
    if count.denominator > 1 or re.search(r"\.\d{3}", written):  # 1.000 is a thousand in much of the world.
        raise refusal(f"“{match[0]}” could not be read. Use a whole number, of a smaller unit if need be.")
    return Amount(int(count), unit)


def _words(text: str) -> list[str]:
    return re.split("[ -]", text)


def read_month(text: str) -> date:
    """Its first day."""
    month = next(number for number, name in enumerate(MONTHS, 1) if re.search(rf"\b{name[:3]}", text))
    return date(int(text[-4:]), month, 1)


def read_named_date(text: str) -> date:
    return read_month(text).replace(day=int(re.findall(r"\d+", text)[0]))


def read_numeric_date(text: str) -> date:
    first, second, third = map(int, re.findall(r"\d+", text))
    if re.match(r"\d{4}", text):
        return date(first, second, third)
    if first != second and max(first, second) <= 12:
        raise ToolError(f"{text} could be either of two days. Write it as year-month-day, like 2024-02-01.")
    return date(third, min(first, second), max(first, second))


def read_time(match: re.Match[str]) -> time:
    hour, half = int(match["hour"]), match["half"]
    if (half == "a" and hour > 12) or (half == "p" and hour == 0):
        raise ValueError(match[0])
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    return time(hour, int(match["minute"] or 0), int(match["second"] or 0))


def read_offset(match: re.Match[str]) -> Zone:
    offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
    return zone_at(-offset if match["sign"] == "-" else offset)
