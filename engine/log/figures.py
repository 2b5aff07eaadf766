"""Tracing each figure in an answer back to where the agent could have got it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, cast

from engine.events import AnyEvent, Notice, Observation, Response, Section, Start
from engine.spec import FieldSpec

FIGURE = r"(?<![A-Za-z0-9_])[0-9]+(?:[.,\u00a0\u202f][0-9]+| [0-9]{3}(?![0-9])|:[0-5][0-9](?![0-9.,]?[0-9]))*"
"""The browser uses this too, to find the same figures."""
_LIST_NUMBER = re.compile(r"(?m)^[\s*#]*\d{1,2}[.)] (?=\S)")
_IN_ROUND_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d\d0")
_ROW_COUNT = re.compile(r"(?m)^Table .*?, ([\d,]+) rows?:")
_SCALES = {
    " ?(%|per ?cent|процент)": 100,
    " ?(k\\b|thousand|тыс)": 1e-3,
    " ?万": 1e-4,
    " ?(m\\b|million|млн|миллион)": 1e-6,
}
_SCALES |= {" ?亿": 1e-8, " ?(bn|billion|млрд|миллиард)": 1e-9}
_WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_MOST_FIGURES = 200


def origins(answer: str, events: Sequence[AnyEvent]) -> dict[str, AnyEvent | None]:
    """Each figure as it is written, with the event that holds it. Rounding is allowed for."""
    found = _figures_in(answer)
    sources = [(event, values_in(said)) for event, said in _sources(events, answer)] if found else []
    return {
        figure: _origin(figure, [1], sources, exactly=True) or _origin(figure, scales, sources, exactly=False)
        for figure, scales in found.items()
    }


def missing_from(text: str, values: set[float]) -> list[str]:
    """The figures in a text that are none of these values."""
    found = _figures_in(text).items()
    return [figure for figure, scales in found if not _is_among(figure, scales, values, exactly=False)]


def told(start: Start, with_today: bool = True) -> str:
    """What the agent had to begin with."""
    parts = [start.brief, *(part for turn in start.earlier for part in (turn.task, *turn.found))]
    for member in start.everyone():
        parts += [member.agent.instructions, *member.agent.memory.pinned]
        parts += _ROW_COUNT.findall("\n".join(tool.description for tool in member.tools if tool.files))
    return "\n".join([*parts, *[start.today] * with_today])


def given_values(events: Sequence[AnyEvent]) -> set[float]:
    """Every figure that the agent was told, or that a tool gave."""
    return set().union(*(values_in(said) for _, said in _sources(events, "")))


def of_field(field: FieldSpec, value: Any) -> str:
    """The part of a result field that needs a source. A month is often written as a word, and a year left out."""
    values = [] if value is None else value if isinstance(value, list) else [value]
    if field.type == "date":
        return "; ".join(str(one)[-2:] for one in values)
    return "; ".join(map(str, values)) if field.type in ("number", "text") else ""


def _figures_in(text: str) -> dict[str, list[float]]:
    """Each with the scales that the words after it allow."""
    text = _LIST_NUMBER.sub("", text)
    found = {match[0]: _scales(text[match.end() : match.end() + 12]) for match in re.finditer(FIGURE, text)}
    return dict(list(found.items())[:_MOST_FIGURES])


def _sources(events: Sequence[AnyEvent], answer: str) -> Iterator[tuple[AnyEvent, str]]:
    """Newest first, then whatever the agent was told to begin with, then errors."""
    # Guidance has said that these steps gave a tool a figure from nowhere.
    notices = (event for event in events if isinstance(event, Notice) and event.kind == "unsourced")
    untrusted = tuple(f"{notice.path.rpartition('/')[0]}/call/" for notice in notices)
    # Another agent's answer is no source either. What its own tools gave is in this log.
    delegated = {event.path for event in events if isinstance(event, Section) and event.kind == "agent"}
    for event in reversed(events):
        if event.path.startswith(untrusted) or (event.path in delegated and not getattr(event, "sources", None)):
            continue
        if (isinstance(event, Observation) and event.ok and not event.is_empty) or isinstance(event, Response):
            yield event, event.text
    start = cast(Start, events[0])
    yield start, told(start, with_today=start.today[:4] in answer)  # Or the month would vouch for any small number.
    yield from ((event, event.text) for event in events if isinstance(event, Observation) and not event.ok)


def _origin(
    figure: str, scales: list[float], sources: list[tuple[AnyEvent, set[float]]], exactly: bool
) -> AnyEvent | None:
    return next((event for event, values in sources if _is_among(figure, scales, values, exactly)), None)


def _is_among(figure: str, scales: list[float], values: set[float], exactly: bool) -> bool:
    def holds(number: float, decimals: int) -> bool:
        if exactly or number in values:
            return number in values
        return any(abs(value * scale - number) <= 0.500001 * 10**-decimals for value in values for scale in scales)

    readings, parts = _readings(figure), re.findall(r"\d+", figure)
    if _IN_ROUND_THOUSANDS.fullmatch(figure):  # Read with decimals, 1,000 would pass wherever there is a 1.
        readings = [reading for reading in readings if not reading[1]]
    is_in_parts = len(parts) > 1 and not readings and {*map(float, parts)} <= values
    return is_in_parts or any(holds(*reading) for reading in readings)


def _scales(following: str) -> list[float]:
    return [1, *(scale for sign, scale in _SCALES.items() if re.match(sign, following, re.IGNORECASE))]


def _readings(figure: str) -> list[tuple[float, int]]:
    """With a decimal point, and with a decimal comma. Each has its number of decimals."""
    readings = []
    for point, group in (".,", ",."):
        whole, _, part = re.sub(rf"[{group}\s](?=\d{{3}}(?!\d))", "", figure).partition(point)
        with suppress(ValueError):
            readings.append((float(f"{int(whole)}.{int(part or 0):0{len(part)}}"), min(len(part), 15)))
    return readings


def values_in(text: str) -> set[float]:
    figures, words = set(re.findall(FIGURE, text)), set(re.findall(r"[a-z]+", text.lower()))
    values = {number for figure in figures for number, _ in _readings(figure)}
    values |= {
        float(part)
        for figure in figures
        if " " in figure or not _readings(figure)
        for part in re.findall(r"\d+", figure)
    }
    return values | {float(number) for number, word in enumerate(_WORDS) if word in words}
