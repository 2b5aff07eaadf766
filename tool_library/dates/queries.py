"""Telling what a query asks. All of it must fit one form, or it is refused."""

import re
from datetime import datetime

from dateutil.relativedelta import relativedelta

from engine.tool import ToolError
from tool_library.dates import spans
from tool_library.dates.conversions import converted
from tool_library.dates.literals import WORKING_DAY
from tool_library.dates.moments import Moment, with_moments, without_weekday_names
from tool_library.dates.shifts import shifted
from tool_library.dates.tokens import Token, shape_of, tokens_of
from tool_library.dates.wording import WEEKDAYS, refusal, spoken

MAX_LENGTH = 500
# Two moments, how they are ordered, and whether the second is the start.
_SPANS: list[tuple[str, spans.Order, bool]] = [
    ("[fsB]?MtM|[as]MM|MbM|-MfM", "forward", False),
    ("M[-asf]M|tM[fs]M|bMM", "forward", True),
    ("f?M~M", "dash", False),
    ("B?M&?M", "any", False),
]


def answer(query: str, now: datetime) -> str:
    """`now` carries the computer's time zone."""
    if len(query) > MAX_LENGTH:
        raise refusal(f"The query is over {MAX_LENGTH} characters. Send only the dates and what to do with them.")
    try:
        tokens = tokens_of(query, now)
        if result := _answer(tokens, now):
            return result
    except (ValueError, OverflowError) as error:
        raise ToolError(f"There is no such date or time: {error}.") from None
    if name := next((token for token in tokens if token.kind in "PW"), None):
        raise refusal(f"“{name.text}” could not be read as one day. Give each date in full, with its year.")
    raise refusal(f"It is unclear what “{' '.join(query.split())[:80]}” asks. Ask one thing at a time, in full.")


def _answer(every_token: list[Token], now: datetime) -> str | None:
    tokens = without_weekday_names(_without(every_token, r"\."))
    if all(token.kind in "qN&" or token.text == "today" for token in tokens) and "N" in shape_of(tokens):
        return _today(now)
    kinds, units = set(shape_of(tokens)), {token.value for token in tokens if token.kind == "U"}
    if "D" in kinds and any(token.text in ("midnight", "12 midnight", "24:00") for token in tokens):
        raise refusal("Midnight may be the start or the end of that day. Write 00:00, with the day that it begins.")
    if re.search("[-+~abfs]q", shape_of(tokens)):  # "30 days after what date is DATE" runs the other way.
        return None
    if "Z" in kinds and not _is_in_one_fixed_zone(tokens):
        if kinds & {"A", "x", "c"} or not units <= {"hour"}:
            return None
        return converted(_without(tokens, "i?U|[hk]"), now, asks_gap=bool(kinds & {"h", "U"}))
    tokens = with_moments(_without(_one_date_for_two_times(tokens), "^q?w|w(?=h)|i?Z|(?:i|&)?U|[hkqxc@]"), now)
    if "A" in kinds:
        return None if kinds & {"h", "U", "c"} else shifted(tokens, now, skips_weekends="x" in kinds)
    if "x" in kinds:
        units = {WORKING_DAY} | (units - {"day"})
    if units & {"decade", "fortnight"} or (len(units) > 1 and WORKING_DAY in units):
        return None
    unit = next((unit for unit in ("week", "month") if unit in units and "year" not in units), min(units, default=None))
    if not tokens:
        asks_today = any(re.search("date|time|day", token.text) for token in every_token) and not units
        return _today(now) if asks_today and kinds <= {"q", "k"} else None
    if shape_of(tokens) == "M" and not kinds & {"h", "U", "x", "c"}:
        return _weekday(tokens[0].value, now)
    return None if "k" in kinds else _span(tokens, unit, kinds, now)


def _span(tokens: list[Token], unit: str | None, kinds: set[str], now: datetime) -> str | None:
    shape, moments = shape_of(tokens), [token.value for token in tokens if token.kind == "M"]
    inclusive, today = "c" in kinds, now.date()
    if re.fullmatch("i?P", shape) and unit in ("day", WORKING_DAY):
        first = tokens[-1].value
        return spans.between(Moment(first), Moment(first + relativedelta(day=31)), "any", unit, True, today)
    if len(moments) == 2:
        # "How many days is A after B" counts from B, but a bare "A after B" asks something else.
        for form, order, is_swapped in _SPANS if kinds & {"h", "U"} or not kinds & {"a", "b"} else ():
            if re.fullmatch(form, shape):
                start, end = reversed(moments) if is_swapped else moments
                if (
                    start.day is None
                    and end.day
                    and not end.is_now
                    and not re.match(r"\d\d?\b|\d\d?[ap]", tokens[-1].text)
                ):
                    return None  # In "22:00 to DATE 06:00", the day of the start is a guess.
                if "-" in shape and not (start.day or end.day) and end.clock < start.clock:
                    return None
                return spans.between(start, end, order, unit, inclusive, today)
        return None
    if not re.fullmatch("[tsg]M|Mg" + ("|[bf]M" if kinds & {"h", "U"} else "") + ("|M" if "h" in kinds else ""), shape):
        return None
    moment, is_ahead = moments[0], shape[0] in "tb"
    if moment.clock or unit in (WORKING_DAY, "hour", "minute", "second") or inclusive or moment.day == today:
        if shape == "M":
            return None
        start, end = (Moment.at(now), moment) if is_ahead else (moment, Moment.at(now))
        return spans.between(start, end, "forward", unit, inclusive, today)
    side = "after" if moment.day > today else "before"
    gap = f"It is {spans.span(moment.day, today)} {side} today.{spans.in_unit(moment.day, today, unit)}"
    return f"{_weekday(moment, now)} {gap}"


def _weekday(moment: Moment, now: datetime) -> str | None:
    if moment.day is None:
        return None
    return _today(now) if moment.day == now.date() else f"{moment.day} is a {WEEKDAYS[moment.day.weekday()]}."


def _today(now: datetime) -> str:
    return f"Today is {spoken(now.date())}. The time is {now:%H:%M} ({now.tzname()})."


def _is_in_one_fixed_zone(tokens: list[Token]) -> bool:
    """Then a span or a shift comes out the same without the zone, as with two timestamps in UTC."""
    zones, shape = {token.value for token in tokens if token.kind == "Z"}, shape_of(tokens)
    is_fixed = len(zones) == 1 and zones.pop().label.startswith("UTC")
    return (
        is_fixed and "N" not in shape and shape.count("TZ") == shape.count("T") == shape.count("Z") > ("A" not in shape)
    )


def _one_date_for_two_times(tokens: list[Token]) -> list[Token]:
    """Reads "DATE from 09:00 to 17:00" as "DATE 09:00 to 17:00"."""
    return _without(tokens, "(?<=D)[fB](?=T[t&~]T$)")


def _without(tokens: list[Token], pattern: str) -> list[Token]:
    dropped = {at for match in re.finditer(pattern, shape_of(tokens)) for at in range(*match.span())}
    return [token for at, token in enumerate(tokens) if at not in dropped]
