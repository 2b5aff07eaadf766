"""The ways in which a cell can spell a number, a date or a duration. A reader gives None for other text."""

import re
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Literal

Read = Callable[[str], int | float | str | None]

MISSING = frozenset(["", "-", "–", "—", "--", "na", "n/a", "n.a.", "nan", "null", "none", "\\n"])
UNIT = re.compile(
    r"(?:US|CA|AU|NZ|HK|[ACRS])\$|[$€£¥￥₽₹₩₺₴₪₫฿%元円]|USD|EUR|GBP|RUB|CNY|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN"
    r"|руб\.?|р\.|zł|Kč|kr\.?"
)
PIVOT_YEAR = 30
"""Two-digit years below it are in this century, as in Excel."""
TRIANGLES = "▲△▼▽"
"""Japanese accounts write them for a minus sign."""
DURATION = "duration"
CLOCK = re.compile(r"([-−]?)([0-9]{1,6}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?")
_MINUS = "-−–—‐‑‒﹣"
_NEGATIVE = {*_MINUS, *TRIANGLES, "()", "<>"}
_MARK = re.compile(r"(?<=[^\s(])\s*(?:[*†‡§⁰¹²³⁴-⁹ᵃ-ᶻ⁽⁾]+|\(\w\)|\[\w\w?\])$")
_POWER_OF_TEN = re.compile(r"10[⁰¹²³⁴-⁹]+")
_NARROW = str.maketrans("０１２３４５６７８９．，－＋％＄／：（）", "0123456789.,-+%$/:()")
_RAISED = str.maketrans("0123456789()-abcdep", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾⁻ᵃᵇᶜᵈᵉᵖ")
MONTHS = ["january", "february", "march", "april", "may", "june", "july"]
MONTHS += ["august", "september", "october", "november", "december"]
_TIME = r"(?:(?:,? |T)(?P<hour>\d\d?):(?P<minute>\d\d)(?P<rest>:\d\d(?:\.\d+)?)?(?: ?(?P<half>[AaPp])[Mm])?"
_TIME += r"(?P<zone>Z|[+-]\d\d:\d\d)?)?"


def _number_pattern(point: str, group: str) -> re.Pattern[str]:
    # A leading zero marks a code, and so do more digits than a spreadsheet keeps.
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} '’\xa0\u202f]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}(?!,)"
    unit = rf"(?:{UNIT.pattern})"
    opening, closing = rf"[{_MINUS}{TRIANGLES}(<]", rf"[{_MINUS})>]"
    return re.compile(
        rf"(?:(?P<before>{opening}|\+(?! |\d{{8}}))\s?)?(?:{unit}\s?)?(?:(?P<inner>{opening})\s?)?(?=[{point}]?\d)"
        rf"(?P<whole>{grouped}|[1-9]\d{{0,14}}|0)?(?:[{point}](?:(?P<part>\d+)|[-–—]{{1,2}}))?"  # 48,- has no cents.
        rf"(?P<power>[eE][-+]\d\d?|(?(part)[eE]\d\d?|(?!)))?"
        rf"(?:\s?(?P<behind>{closing}))?(?:\s?{unit})?(?:\s?(?P<after>{closing}))?"
    )


def _number(pattern: re.Pattern[str], text: str) -> int | float | None:
    found = pattern.fullmatch(text)
    if not found:
        return None
    signs = "".join(filter(None, found.group("before", "inner", "behind", "after")))
    if signs not in ("", "+") and signs not in _NEGATIVE:
        return None
    digits = ("" if signs in ("", "+") else "-") + re.sub(r"\D", "", found["whole"] or "0")
    if found["part"] or found["power"] or len(digits) > 18:
        return float(f"{digits}.{found['part'] or 0}{found['power'] or ''}")
    return int(digits)


def hours(text: str) -> float | None:
    if not (found := CLOCK.fullmatch(text)):
        return None
    seconds = 3600 * int(found[2]) + 60 * int(found[3]) + float(found[4] or 0)
    return (-seconds if found[1] else seconds) / 3600


def _date(pattern: re.Pattern[str], text: str) -> str | None:
    found = pattern.fullmatch(text)
    if not found:
        return None
    year, month = int(found["year"]), found["month"].lower()
    year += 0 if len(found["year"]) == 4 else 2000 if year < PIVOT_YEAR else 1900
    named = (number for number, name in enumerate(MONTHS, 1) if name.startswith(month))
    try:
        day = date(year, int(month) if month.isdecimal() else next(named, 0), int(found["day"])).isoformat()
    except ValueError:
        return None
    if not found["hour"]:
        return day
    hour = int(found["hour"]) % 12 + 12 * (found["half"] in "Pp") if found["half"] else int(found["hour"])
    return f"{day} {hour:02}:{found['minute']}{found['rest'] or ':00'}{found['zone'] or ''}"


def _dates(*shapes: str) -> Read:
    parts = {"D": r"(?P<day>\d\d?)", "M": r"(?P<month>\d\d?)", "N": r"(?P<month>[A-Za-z]{3,9})\.?"}
    parts |= {"Y": r"(?P<year>\d{4})", "y": r"(?P<year>\d{4}|\d\d)", "~": r"(?:st|nd|rd|th)?"}
    patterns = [re.compile("".join(parts.get(sign, sign) for sign in shape) + _TIME) for shape in shapes]
    return lambda text: next(filter(None, (_date(pattern, text) for pattern in patterns)), None)


_PLAIN_DATES = ("Y[-/.]M[-/.]D", "Y年M月D日", "D~[- ]N,?[- ]y", "N D~,? Y")
NUMBERS: dict[str, Read] = {
    "number": partial(_number, _number_pattern(".", ",")),
    "number_comma": partial(_number, _number_pattern(",", ".")),
}
DATES: dict[str, Read] = {
    "date": _dates(*_PLAIN_DATES),
    "day_first": _dates("D[-/.]M[-/.]y", *_PLAIN_DATES),
    "month_first": _dates("M[-/.]D[-/.]y", *_PLAIN_DATES),
}
READERS = NUMBERS | DATES
AMOUNTS = (*NUMBERS, DURATION)
"""The types that can be added up."""
TITLES = {
    "text": "Text",
    "number": "Number, as in 1,234.5",
    "number_comma": "Number, as in 1.234,5",
    DURATION: "Hours, as in 7:30",
    "date": "Date, year first",
    "day_first": "Date, day first",
    "month_first": "Date, month first",
}


def unmarked(text: str) -> str:
    """Without a footnote's mark, as in 500¹ or 500 (a), and with full-width digits as ordinary ones."""
    return text if _POWER_OF_TEN.fullmatch(text) else _MARK.sub("", text.translate(_NARROW))


def raised(text: str) -> str:
    return text.translate(_RAISED)


def sort_of(cell: str | float) -> Literal["", "year", "number", "date", "word"]:
    """Years are told apart because they are common as the names of columns."""
    if not isinstance(cell, str):
        return "year" if 1900 <= cell < 2100 and cell % 1 == 0 else "number"
    if cell.casefold() in MISSING:
        return ""
    text = unmarked(cell[:100])
    if any(read(text) is not None for read in NUMBERS.values()):
        return "year" if re.fullmatch(r"(19|20)\d\d", text) else "number"
    return "date" if any(read(text) is not None for read in DATES.values()) else "word"
