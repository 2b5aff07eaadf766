"""Numbers, dates and times of day, each with every reading that a person might give it."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal

from engine.analysis.grading.units import MONEY, SCALES, SIGNS, UNITS, Unit, any_of


@dataclass(frozen=True, slots=True)
class Token:
    kind: Literal["word", "mark", "number", "date", "time"]
    text: str
    key: str = ""
    """A word or a mark, as it is compared."""
    readings: tuple[Any, ...] = ()
    """The usual one first. A date is (year, month, day), with None for a missing part. A time is in seconds."""
    is_sure: bool = True
    """Whether the first reading is the one that nearly everybody would take."""
    unit: Unit = frozenset()
    scale: str = ""
    is_spelled: bool = False


_ONES = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_NUMBER_WORDS = {word: n for n, word in enumerate(_ONES)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_SMALL = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_ONES[1:10])}))?|{'|'.join(_ONES)})\b"
_LARGE = r"(?:hundred|thousand|million|billion)\b"
_DIGITS = (
    r"(?P<commas>[1-9]\d{0,2}(?:(?:,\d{3}){1,9}|(?:,\d\d){1,5},\d{3})(?:\.\d{1,30})?)(?!\d|,\d)"
    r"|(?P<points>[1-9]\d{0,2}(?:(?:\.\d{3}){1,9},\d{1,30}|(?:\.\d{3}){2,9}))(?!\d|\.\d)"
    r"|(?P<spaces>[1-9]\d{0,2}(?:[ ']\d{3}){1,9}(?:[.,]\d{1,30})?)(?![\d/])"
    r"|(?:(?P<whole>\d{1,9}) (?=\d\d?/\d\d?\b))?(?P<fraction>\d{1,9}/[1-9]\d{0,8})(?!\d|[/.,]\d)"
    r"|(?P<simple>(?<!\d,)\d{1,40},\d{1,30}(?!\d|[.,]\d)|\d{1,40}(?:\.\d{1,30})?(?!\d|\.\d)|(?<![\w.])\.\d{1,30}(?!\d))"
)
_SIGNS = "|".join(map(re.escape, sorted(SIGNS, key=len, reverse=True)))
NUMBER = re.compile(
    r"(?P<minus>(?<![a-z\d)%€°-])[-—]|(?<!\d )\b(?:minus|negative) |负|マイナス)?"
    rf"(?:(?P<before>{_SIGNS}) ?(?P<inner>-)?)?"
    rf"(?:(?:{_DIGITS})(?:(?:e| ?[x×*] ?10\^)(?P<exponent>[+-]?\d\d?)(?!\d)|(?<=\b10)\^(?P<power>-?\d\d?)(?!\d))?"
    rf"|(?P<spelled>(?:{_SMALL}|a(?= {_LARGE}))(?:(?: {_LARGE}){{1,2}}(?:(?: and)? {_SMALL})?){{0,4}}))"
    rf"(?: ?(?P<scale>{any_of(list(SCALES))})|(?P<letter>(?-i:[MB])\b|(?(before)[mb]\b|(?!))))?"
    rf"(?:[ -]?(?P<after>{any_of(list(UNITS))})(?(before)(?<![$€£¥])|(?!(?<=[$€£¥])\d))|(?P<ordinal>st|nd|rd|th)\b)?"
    r"(?P<below> below zero)?(?![a-z\d])",
    re.I,
)
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH = rf"(?:{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in _MONTHS)}|sept)\b"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
DATE = re.compile(
    r"(?P<iso>\d{4}[-/.年]\d\d?[-/.月]\d\d?)(?!\d)(?:日|t(?=\d))?|(?P<numeric>\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d)(?!\d)"
    rf"|(?!(?-i:\d\d? may |may \d\d? )(?!\d{{4}}))"
    rf"(?:{_DAY}(?:\.? |-| of ){_MONTH}|{_MONTH}\.? {_DAY}\b(?![.,:]\d\d?\d?\b))(?:\.?,?[ -](?P<year>\d{{4}})(?!\d))?"
    rf"|{_MONTH},? (?P<year_only>\d{{4}})(?!\d)",
    re.I,
)
TIME = re.compile(
    r"(?P<hour>2[0-4]|[01]?\d)(?=:\d\d|(?:\.\d\d)? ?[ap]\.?m\b)(?:[:.](?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?"
    r"(?![\d:]\d|\d)(?: ?(?P<half>[ap])(?:m\b|\.m\b\.?))?|(?P<noon>noon\b)",
    re.I,
)


def read_number(match: re.Match[str]) -> Token:
    readings = [_spelled(match["spelled"])] if match["spelled"] else _in_digits(match)
    if match["power"]:
        readings = [Fraction(10) ** int(match["power"])]
    before, after = (UNITS.get((match[side] or "").casefold(), frozenset()) for side in ("before", "after"))
    scale = {"m": "million", "b": "billion"}.get((match["letter"] or "").lower(), (match["scale"] or "").lower())
    factor = SCALES.get(scale, 1) * Fraction(10) ** int(match["exponent"] or 0)
    if match["minus"] or match["inner"] or match["below"]:
        factor = -factor
    unit = (before & after or after) if before and after & MONEY else before or after
    return Token(
        "number",
        match[0],
        readings=tuple(reading * factor for reading in readings),
        # 1.234 € is written by those to whom it is over a thousand, and by those to whom it is not.
        is_sure=not (match["simple"] and len(readings) > 1 and match["after"] == "€"),
        unit=frozenset(["ordinal"]) if match["ordinal"] else unit,
        scale=scale,
        is_spelled=bool(match["spelled"]),
    )


def negated(number: Token) -> Token:
    return replace(number, readings=tuple(-reading for reading in number.readings))


def _in_digits(match: re.Match[str]) -> list[Fraction]:
    if match["fraction"]:
        return [int(match["whole"] or 0) + Fraction(match["fraction"])]
    if written := match["commas"]:
        usual, other = written.replace(",", ""), written.replace(",", ".")
    else:
        written = match["points"] or match["spaces"] or match["simple"]
        usual = re.sub("[ '.]" if match["points"] else "[ ']", "", written).replace(",", ".")
        other = written.replace(".", "")
    return [Fraction(usual), Fraction(other)] if re.fullmatch(r"[1-9]\d?\d?[.,]\d{3}", written) else [Fraction(usual)]


def _spelled(text: str) -> Fraction:
    total = part = 0
    for word in re.split("[ -]", text.casefold()):
        if word == "hundred":
            part = (part or 1) * 100
        elif word in SCALES:
            total, part = total + (part or 1) * SCALES[word], 0
        else:
            part += _NUMBER_WORDS.get(word, 0)
    return Fraction(total + part)


def read_date(match: re.Match[str]) -> Token:
    numbers = [int(digits) for digits in re.findall(r"\d+", match[0])]
    readings: list[tuple[int | None, ...]]
    if match["iso"]:
        readings = [tuple(numbers)]
    elif match["numeric"]:
        first, second, year = numbers
        orders = [(second, first)] if "." in match[0] else dict.fromkeys([(second, first), (first, second)])
        readings = [(year if year > 99 else 2000 + year, *order) for order in orders if order[0] <= 12]
    else:
        month = next((n for n, name in enumerate(_MONTHS, 1) if re.search(rf"\b{name[:3]}", match[0], re.I)), None)
        written = match["year"] or match["year_only"]
        readings = [(int(written) if written else None, month, None if match["year_only"] else numbers[0])]
    if not readings:
        return Token("word", match[0], match[0])
    return Token("date", match[0], readings=tuple(readings), is_sure=len(readings) == 1)


def month_named(word: str) -> int | None:
    return _MONTHS.index(word) + 1 if word in _MONTHS else None


def read_time(match: re.Match[str]) -> Token:
    hour, half = int(match["hour"] or 12), (match["half"] or "").lower()
    hours = [hour % 12 + 12 * (half == "p")] if half and hour <= 12 else [hour]
    if not (half or match["noon"]) and hour <= 12 and match["hour"][0] != "0":
        hours.append((hour + 12) % 24)
    rest = 60 * int(match["minute"] or 0) + int(match["second"] or 0)
    return Token("time", match[0], readings=tuple(3600 * hour + rest for hour in hours))
