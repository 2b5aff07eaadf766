"""A workbook's number formats: what one says about its number, and the text that it shows."""

import operator
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from tool_library.tables.values import MONTHS

# A file gives these by number alone. Those of 14 and 22 depend on the reader's country, so they are ISO here.
BUILT_IN = {1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?"}
BUILT_IN |= {5: "$#,##0;($#,##0)", 6: "$#,##0;($#,##0)", 7: "$#,##0.00;($#,##0.00)", 8: "$#,##0.00;($#,##0.00)"}
BUILT_IN |= {13: "# ??/??", 14: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM"}
BUILT_IN |= {19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm", 45: "mm:ss", 46: "[h]:mm:ss"}
BUILT_IN |= dict.fromkeys((37, 38, 41), "#,##0;(#,##0)") | dict.fromkeys((39, 40, 43), "#,##0.00;(#,##0.00)")
BUILT_IN |= {42: BUILT_IN[5], 44: BUILT_IN[7], 47: "mm:ss.0", 48: "##0.0E+0", 49: "@"}

IN_HOURS = "[h]:mm:ss"
"""The format that is given to a workbook's duration, whose cell holds its hours."""

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|AM/PM|A/P|General|E[+-]0+|y+|m+|d+|h+|(?<=s)\.0+|s+|.', re.I | re.S)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_TESTS = {"<=": operator.le, ">=": operator.ge, "<>": operator.ne, "<": operator.lt, ">": operator.gt, "=": operator.eq}
_CLOCK = re.compile(r"y+|m+|d+|h+|s+|\[(?:h+|m+|s+)\]", re.IGNORECASE)
_DIGITS = ("0", "#", "?")
_DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_EPOCH = datetime.combine(date(1899, 12, 30), time())
_ROUNDING = Context(prec=700, rounding=ROUND_HALF_UP)
Tokens = tuple[str, ...]


@dataclass(frozen=True)
class Meaning:
    unit: str = ""
    is_percent: bool = False
    """The cell holds a fraction, and shows it times 100."""
    is_scaled: bool = False
    """It is shown in thousands or millions."""
    is_code: bool = False
    """It is shown with leading zeros, or with signs among its digits."""


@lru_cache(maxsize=1024)
def meaning(code: str) -> Meaning:
    tokens = _sections(code)[0]
    if any(map(_CLOCK.fullmatch, tokens)):
        return Meaning()
    places = [place for place, token in enumerate(tokens) if token in _DIGITS]
    among = "".join(map(_literal, tokens[places[0] : places[-1]])) if places else ""
    is_whole = not {".", ",", "/", "%"}.intersection(tokens) and not any(_is_exponent(token) for token in tokens)
    if is_whole and (tokens.count("0") > 1 or "-" in among):
        return Meaning(is_code=True)
    outside = [*tokens[: places[0]], *tokens[places[-1] :]] if places else tokens
    unit = "".join(map(_literal, outside)).strip(" ()+-\xa0")
    if _thousands(tokens):
        return Meaning(re.sub(r"(?i)\s*\b(k|m|mm|mn|bn?|thousands?|millions?|mio\.?)(?!\w)", "", unit), is_scaled=True)
    return Meaning(unit, "%" in tokens)


def shown(value: float | date | time | timedelta, code: str) -> str:
    """With English names and separators, since a file does not say which its reader has."""
    if not isinstance(value, int | float):
        return _clock(value, _sections(code)[0])
    if code and not code.strip("0") and 0 <= value < 1e15 and value % 1 == 0:  # A column of codes can be long.
        return f"{value:0{len(code)}.0f}"
    tokens, has_sign = _section_for(value, _sections(code))
    tokens = ("General",) if any(map(_CLOCK.fullmatch, tokens)) else tokens  # No date has this number.
    body = _number(Decimal(f"{abs(value):.15g}"), tokens).strip()
    return "-" * (has_sign and bool(re.search("[1-9]", body))) + body


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[Tokens]:
    sections: list[Tokens] = [()]
    for token in _TOKEN.findall(code[:255] or "General"):
        sections[-1:] = [sections[-1], ()] if token == ";" else [(*sections[-1], token)]
    return sections


def _section_for(value: float, sections: list[Tokens]) -> tuple[Tokens, bool]:
    """The part of the format that applies, and whether a minus sign must be added to it."""
    sections = [tokens for tokens in sections[:3] if "@" not in tokens] or [("General",)]
    conditions = [next(filter(None, map(_CONDITION.fullmatch, tokens)), None) for tokens in sections]
    if any(conditions):
        pairs = zip(sections, conditions, strict=True)
        fitting = (tokens for tokens, test in pairs if not test or _TESTS[test[1]](value, float(test[2])))
        return next(fitting, ("General",)), value < 0
    place = 1 if value < 0 else 2 if value == 0 else 0
    return (sections[place], False) if place < len(sections) else (sections[0], value < 0)


def _literal(token: str) -> str:
    if token[0] in '"\\':
        return token.strip('"') if token[0] == '"' else token[1:]
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    is_silent = token[0] in "[_*" or token in (*_DIGITS, ",", ".", "@") or token.lower() == "general"
    return "" if is_silent or _is_exponent(token) else token


def _is_exponent(token: str) -> bool:
    return token[:2].upper() in ("E+", "E-")


def _thousands(tokens: Tokens) -> int:
    """A comma that no digit follows divides by a thousand."""
    return sum(map(len, re.findall(r"(?<=[0#?]),+(?![0#?,])", "".join(token[0] for token in tokens))))


def _number(value: Decimal, tokens: Tokens) -> str:
    value = value.scaleb(2 * tokens.count("%") - 3 * _thousands(tokens))
    shape = "".join(token[0] for token in tokens)
    if not re.search("[0#?]", shape):
        return "".join(f"{float(value):.15g}" if token.lower() == "general" else _literal(token) for token in tokens)
    if fraction := re.search(r"([0#?] +)?[0#?]+/([?#]+|\d+)", "".join(tokens).replace("\\", "")):
        return _fraction(value, bool(fraction[1]), fraction[2])
    exponent = next(filter(_is_exponent, tokens), "")
    power = value.adjusted() if exponent and value else 0
    point = shape.index(".") if "." in shape else len(shape)
    places = sum(token in _DIGITS for token in tokens[point:])
    rounded = _ROUNDING.quantize(value.scaleb(-power), Decimal(1).scaleb(-places))
    whole, _, part = f"{rounded:f}".partition(".")
    decimals, after = list(part.rstrip("0")), ""
    for token in tokens[point:]:
        if token in _DIGITS:
            after += decimals.pop(0) if decimals else "0" * (token == "0")
        else:
            after += "." if token == "." else _literal(token)
    before = _whole(whole.lstrip("0"), tokens[:point], bool(re.search("[0#?],[0#?]", shape)))
    return before + after + (f"E{power:+0{len(exponent) - 1}}" if exponent else "")


def _whole(digits: str, tokens: Tokens, is_grouped: bool) -> str:
    places = [place for place, token in enumerate(tokens) if token in _DIGITS]
    digits, parts = digits.zfill(tokens.count("0")), list(map(_literal, tokens))
    if is_grouped:
        digits = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", digits)
    for place in [] if is_grouped else places[:0:-1]:
        parts[place], digits = digits[-1:], digits[:-1]
    parts.insert(places[0] if places else len(parts), digits)
    return "".join(parts)


def _fraction(value: Decimal, has_whole: bool, below: str) -> str:
    nearest = Fraction(value).limit_denominator(10 ** len(below) - 1)
    denominator = int(below) if below.isdecimal() and int(below) else nearest.denominator
    numerator = round((Fraction(value) if below.isdecimal() else nearest) * denominator)
    whole, numerator = divmod(numerator, denominator) if has_whole else (0, numerator)
    return f"{whole or ''} {numerator}/{denominator}" if numerator else str(whole)


def _clock(value: date | time | timedelta, tokens: Tokens) -> str:
    if isinstance(value, timedelta):
        span = abs(value)
    elif isinstance(value, time):
        span = datetime.combine(_EPOCH, value) - _EPOCH
    else:
        span = (value if isinstance(value, datetime) else datetime.combine(value, time())) - _EPOCH
    decimals = next((len(token) - 1 for token in tokens if token.startswith(".0")), 0)
    seconds = round(span.total_seconds(), decimals)
    moment, lower = _EPOCH + timedelta(seconds=seconds), [token.lower() for token in tokens]
    hour = (moment.hour - 1) % 12 + 1 if {"am/pm", "a/p"}.intersection(lower) else moment.hour
    month, day, half = MONTHS[moment.month - 1].title(), _DAYS[moment.weekday()], "AP"[moment.hour // 12]
    names = {"mmm": month[:3], "mmmm": month, "mmmmm": month[0], "ddd": day[:3], "dddd": day}
    names |= {"am/pm": f"{half}M", "a/p": half, ",": ",", ".": ".", "yyyy": str(moment.year), "yyy": str(moment.year)}
    figures = {"y": moment.year % 100, "m": moment.month, "d": moment.day, "h": hour, "s": moment.second}
    figures |= {"[h": int(seconds // 3600), "[m": int(seconds // 60), "[s": int(seconds)}
    fields = {place: token.strip("[")[0] for place, token in enumerate(lower) if _CLOCK.fullmatch(token)}
    order = ["", *fields.values(), ""]
    minutes = {place for n, place in enumerate(fields) if order[n] == "h" or order[n + 2] == "s"}
    parts = ["-"] * (isinstance(value, timedelta) and value.days < 0)
    for place, token in enumerate(lower):
        if token in names:
            parts.append(names[token])
        elif token.startswith(".0"):
            parts.append(f".{moment.microsecond:06}"[: len(token)])
        elif place in fields:
            key = token[:2] if token[0] == "[" else token[0]
            figure = moment.minute if key == "m" and place in minutes else figures[key]
            parts.append(str(figure).zfill(min(2, len(token.strip("[]")))))
        else:
            parts.append(_literal(tokens[place]))
    return "".join(parts).strip()
