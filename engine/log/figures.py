"""Tracing each figure in an answer back to where the agent could have got it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import cast

from engine.events import AnyEvent, Observation, Response, Start

FIGURE = r"(?<![A-Za-z0-9_])[0-9]+(?:[.,\u00a0\u202f][0-9]+| [0-9]{3}(?![0-9]))*"
"""The browser uses this too, to find the same figures."""
_LIST_NUMBER = re.compile(r"(?m)^[\s*#]*\d{1,2}[.)] (?=\S)")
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
    text = _LIST_NUMBER.sub("", answer)
    found = {match[0]: _scales(text[match.end() : match.end() + 12]) for match in re.finditer(FIGURE, text)}
    sources = [(event, _values(said)) for event, said in _sources(events, answer)] if found else []
    return {
        figure: _origin(figure, [1], sources, exactly=True) or _origin(figure, scales, sources, exactly=False)
        for figure, scales in list(found.items())[:_MOST_FIGURES]
    }


def _sources(events: Sequence[AnyEvent], answer: str) -> Iterator[tuple[AnyEvent, str]]:
    """Newest first, then whatever the agent was told to begin with, then errors."""
    for event in reversed(events):
        if (isinstance(event, Observation) and event.ok and not event.is_empty) or isinstance(event, Response):
            yield event, event.text
    start = cast(Start, events[0])
    told = [start.task, *(part for turn in start.earlier for part in (turn.task, *turn.found))]
    told += [start.today] if start.today[:4] in answer else []  # Or the month would vouch for any small number.
    for member in start.everyone():
        told += [member.agent.instructions, *member.agent.memory.pinned]
        told += _ROW_COUNT.findall("\n".join(tool.description for tool in member.tools if tool.files))
    yield start, "\n".join(told)
    yield from ((event, event.text) for event in events if isinstance(event, Observation) and not event.ok)


def _origin(
    figure: str, scales: list[float], sources: list[tuple[AnyEvent, set[float]]], exactly: bool
) -> AnyEvent | None:
    def holds(values: set[float], number: float, decimals: int) -> bool:
        if exactly or number in values:
            return number in values
        return any(abs(value * scale - number) <= 0.500001 * 10**-decimals for value in values for scale in scales)

    readings, parts = _readings(figure), re.findall(r"\d+", figure)
    for event, values in sources:
        if any(holds(values, *reading) for reading in readings) or (
            len(parts) > 1 and not readings and {*map(float, parts)} <= values
        ):
            return event
    return None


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


def _values(text: str) -> set[float]:
    figures, words = set(re.findall(FIGURE, text)), set(re.findall(r"[a-z]+", text.lower()))
    values = {number for figure in figures for number, _ in _readings(figure)}
    values |= {
        float(part)
        for figure in figures
        if " " in figure or not _readings(figure)
        for part in re.findall(r"\d+", figure)
    }
    return values | {float(number) for number, word in enumerate(_WORDS) if word in words}
