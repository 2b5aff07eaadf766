"""The charts, diagrams and pictures that Word and PowerPoint share."""

import math
import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from tool_library.documents.blocks import Block, ListItem, Paragraph, Table, unread
from tool_library.documents.office.parts import A, Part, R, number_in
from tool_library.tables.number_formats import shown

_C = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"
_DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}"
_DAY_ZERO = date(1899, 12, 30)
_SMALLEST_PICTURE = 720_000  # Two centimetres. Smaller ones are icons.


def graphic(holder: Any, owner: Part, description: str, size: int, page: int | None) -> Iterator[Block]:
    """`size` is its shorter side."""
    chart, diagram = holder.find(f".//{_C}chart"), holder.find(f".//{_DIAGRAM}relIds")
    if chart is not None and (part := owner.linked(chart.get(f"{R}id"))):
        yield from _chart(part.xml(), page)
    elif diagram is not None and (part := owner.linked(diagram.get(f"{R}dm"))):
        yield from (ListItem(_words(text), page=page) for text in part.xml().iter(f"{_DIAGRAM}t"))
    elif description or size >= _SMALLEST_PICTURE:
        yield Paragraph(unread("A picture", description), page)


def _chart(chart: Any, page: int | None) -> Iterator[Block]:
    """The figures that it is drawn from."""
    title = " ".join(map(_words, chart.findall(f"{_C}chart/{_C}title")))
    series = list(chart.iter(f"{_C}ser"))
    names = [" ".join(one.xpath("*[local-name()='tx']//*[local-name()='v']/text()")) or "Value" for one in series]
    labels, values = [_points(one, "cat", "xVal") for one in series], [_points(one, "val", "yVal") for one in series]
    if not any(values):
        yield Paragraph(unread("A chart", title), page)
        return
    yield Paragraph(f"Chart: {title}" if title else "Chart", page)
    if all(own in ({}, labels[0]) for own in labels):
        places = sorted({place for own in values for place in own})
        yield Table(
            ["", *names], [[labels[0].get(at, ""), *(own.get(at, "") for own in values)] for at in places], page
        )
    else:
        each = zip(names, labels, values, strict=True)
        yield Table(["", "x", "y"], [[name, xs.get(at, ""), y] for name, xs, ys in each for at, y in ys.items()], page)


def _points(series: Any, *kinds: str) -> dict[int, str]:
    points: dict[int, str] = {}
    for holder in (found for kind in kinds for found in series.findall(f"{_C}{kind}")):
        code = holder.findtext(f".//{_C}formatCode")
        for point in holder.iter(f"{_C}pt"):
            at, text = number_in(point.get("idx")), point.findtext(f"{_C}v") or ""
            points[at] = f"{text if code is None else _shown(text, code)} {points.get(at, '')}".strip()
    return points


def _shown(text: str, code: str) -> str:
    try:
        value = float(text)
    except ValueError:
        return text
    # A date is stored as a count of days.
    is_date = re.search("[dy]", re.sub(r'"[^"]*"|\[[^]]*]', "", code), re.IGNORECASE) and 0 < value < 100_000
    return shown(_DAY_ZERO + timedelta(value) if is_date else value, code) if math.isfinite(value) else text


def _words(element: Any) -> str:
    return " ".join("".join(text.text or "" for text in line.iter(f"{A}t")) for line in element.iter(f"{A}p")).strip()
