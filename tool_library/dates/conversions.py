"""A time in one zone, as it is in another."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

from engine.tool import ToolError
from tool_library.dates.tokens import Token, local_zone, shape_of
from tool_library.dates.wording import amounts, clock, refusal, spoken
from tool_library.dates.zones import Zone

_SOURCE = "(?:[w@]?T[if]?Z|w?[if]?Z@?T)"
# Whether the first zone is the one that the time is given in. The first form that fits decides.
_FORMS = [
    (rf"qiZ{_SOURCE}|q?i?Z(?=w){_SOURCE}|q?iZ(?:@T[if]?Z|TZ)|q?Z@TZ|iZq{_SOURCE}|TtZfZ", False),
    (rf"q?{_SOURCE}(?:q?t|qi?)Z|q?w?@?(?:T[if]?Z|ZT)iZq?|TZZ|q?f?Z[ti]Z@?T", True),
]


def converted(tokens: list[Token], now: datetime, asks_gap: bool) -> str | None:
    """None if the tokens do not say which zone is which."""
    zones: list[Zone] = [token.value for token in tokens if token.kind == "Z"]
    days: list[date] = [token.value for token in tokens if token.kind == "D"]
    times: list[time] = [token.value for token in tokens if token.kind == "T"]
    shape = shape_of(tokens).replace("D", "")
    if len(days) > 1 or len(zones) > 2:
        return None
    if not times:
        is_now = all(token.text == "today" for token in tokens if token.kind == "D")
        if re.fullmatch("q?N?(?:BZ&|lZ|[fi]?ZN?[ti&l])ZN?" if asks_gap else "q?N?BZ&ZN?", shape):
            return _gap(zones[0], zones[1], now if is_now else datetime.combine(days[0], time(12), UTC))
        if is_now and not asks_gap and re.fullmatch("q?N*(?:[if]?ZN?[ti]|[it@]?)Zq?N*", shape):
            return _there(now.replace(second=0), zones[-1])
        return None
    moment = datetime.combine(days[0] if days else now.date(), times[0])
    if asks_gap or "N" in shape:
        return None
    if re.fullmatch("q?@?T[it]Z|q?iZ[w@]T", shape):
        here = local_zone(now)
        return f"{_convert(moment, here, zones[0])} This takes {clock(moment)} to be in {here.label}."
    for form, is_first_the_source in _FORMS:
        if re.fullmatch(form, shape):
            return _convert(moment, *(zones if is_first_the_source else zones[::-1]))
    raise refusal("It is unclear which time zone that time is in, and which one is wanted. Name both, in that order.")


def _convert(moment: datetime, source: Zone, target: Zone) -> str:
    early, late = (moment.replace(tzinfo=source.rules, fold=fold) for fold in (0, 1))
    if (one := _offset(early)) != (other := _offset(late)):
        when = f"{clock(moment)} on {moment.date()}"
        if one < other:
            raise ToolError(f"There is no {when} in {source.label}: the clocks go forward over it. Check the time.")
        offsets = f"{timezone(one)} for the first or {timezone(other)} for the second"
        raise ToolError(f"{when} comes twice in {source.label}, as the clocks go back. Give its zone as {offsets}.")
    text = _there(early, target)
    if source.region and _offset(meant := moment.replace(tzinfo=ZoneInfo(source.region))) != one:
        otherwise = clock(meant.astimezone(target.rules))
        text += f" {source.region} is not on {source.label} that day. If its clocks were meant, it is {otherwise}."
    return text


def _there(moment: datetime, zone: Zone) -> str:
    there = moment.astimezone(zone.rules)
    text = f"It is {clock(there)} on {spoken(there.date())} in {zone.label}."
    if zone.region and _offset(meant := moment.astimezone(ZoneInfo(zone.region))) != _offset(there):
        text += f" {zone.region} is not on {zone.label} that day, and its clocks show {clock(meant)}."
    return text


def _gap(one: Zone, other: Zone, moment: datetime) -> str:
    minutes = (_offset(moment.astimezone(other.rules)) - _offset(moment.astimezone(one.rules))) // timedelta(minutes=1)
    gap = amounts(hour=abs(minutes) // 60, minute=abs(minutes) % 60)
    relation = f"{gap} {'ahead of' if minutes > 0 else 'behind'}" if minutes else "on the same time as"
    return f"On {moment.date()}, {other.label} is {relation} {one.label}."


def _offset(moment: datetime) -> timedelta:
    return moment.utcoffset() or timedelta()
