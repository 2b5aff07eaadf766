"""Finding the rows that name a table's columns, below any titles and filter lines."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tool_library.tables.labels import is_placeholder
from tool_library.tables.sheet import CORRECTABLE, Cell, Row, at, filled, margin, reach, text
from tool_library.tables.values import sort_of

MOST_HEADER_ROWS = 4
Spans = dict[int, dict[int, int]]
"""Cells that are merged across: by row, the first and the last column of each."""
_FIGURES = ("number", "date", "year")


@dataclass(frozen=True)
class Header:
    first: int
    end: int
    """Its rows are `top[first:end]`."""
    note: str = ""


def find_header(top: list[Row], spans: Spans, may_be_deep: bool) -> Header:
    start, stop = _first_table(top)
    found = _find_row([*[[]] * start, *top[start:stop]])
    first, end = found.first, found.end
    if not (may_be_deep and end):
        return found
    if first not in spans and _is_split_title(top[first], top[end:]):
        first, end = first + 1, end + 1
    left = min(margin(row) for row in top[first : end + 3] if filled(row))
    while end - first < MOST_HEADER_ROWS and end < len(top) - 1 and _continues(top, end, spans):
        end += 1
    while end - first < MOST_HEADER_ROWS and _groups(top, first - 1, left, spans.get(first - 1, {})):
        first -= 1
    return Header(first, end, found.note if end - first == 1 else "")


def names_in(top: list[Row], header: Header, spans: Spans) -> list[str]:
    """A name over several columns goes before each of theirs, as in "Actual Revenue"."""
    rows = top[header.first : header.end]
    width = max(map(len, rows or top), default=0)
    names: list[list[str]] = [[] for _ in range(width)]
    edges: set[int] = set()
    for level, row in enumerate(rows):
        cells, merged = [text(at(row, place)) for place in range(width)], spans.get(header.first + level, {})
        starts = {place for place, cell in enumerate(cells) if cell}
        for place in range(1, width) if len(rows) > 1 else ():
            has_lower = any(at(lower, place) != "" for lower in rows[level + 1 :])
            is_covered = any(left < place <= right for left, right in merged.items())
            is_open = not merged and has_lower and place not in edges
            cells[place] = cells[place] or (cells[place - 1] if is_covered or is_open else "")
        edges |= starts
        for name, cell in zip(names, cells, strict=True):
            name += [cell] if cell and cell not in name and not (name and cell in "-–—") else []
    return [" ".join(name) for name in names]


def distinct(header: Sequence[Cell]) -> list[str]:
    names: dict[str, str] = {}
    for number, cell in enumerate(header, 1):
        stem = " ".join(re.sub("[\0\ufeff\u200b]", "", text(cell)).split())[:200] or f"column_{number}"
        numbered = itertools.chain([stem], (f"{stem}_{n}" for n in itertools.count(2)))
        name = next(name for name in numbered if name.casefold() not in names)
        names[name.casefold()] = name
    return list(names.values())


def is_wordy(row: Row) -> bool:
    return all(sort_of(cell) not in ("number", "date") for cell in row)


def heads(row: Row, below: Sequence[Row]) -> bool:
    """Whether it reads as names over these rows: it has no amounts, and stands out from some column of figures."""
    if len(filled(row)) < 2 or any(sort_of(cell) == "number" or is_placeholder(text(cell)) for cell in row):
        return False
    sorts = [(sort_of(cell), _usual_sort(below, place)) for place, cell in enumerate(row)]
    periods = {row[place] for place, (own, usual) in enumerate(sorts) if own in ("year", "date") and usual == "number"}
    if any(own == usual and own in _FIGURES for own, usual in sorts):
        return False
    years = sorted(int(text(cell)[:4]) for cell in periods if sort_of(cell) == "year" and text(cell)[:4].isdecimal())
    is_series = len(periods) > 1 and all(later - year == 1 for year, later in itertools.pairwise(years))
    return is_series or any(own == "word" and usual in _FIGURES for own, usual in sorts)


def _usual_sort(rows: Sequence[Row], place: int) -> str:
    sorts = Counter[str](filter(None, (sort_of(at(row, place)) for row in rows)))
    if sorts["number"]:
        sorts["number"] += sorts.pop("year", 0)
    return max(sorts, key=lambda sort: (sorts[sort], sort != "word"), default="")


def _first_table(top: list[Row]) -> tuple[int, int]:
    """Where to look: not in the filter lines that a blank row sets off, and not in a second table."""
    blocks = [list(block) for has, block in itertools.groupby(range(len(top)), lambda n: bool(filled(top[n]))) if has]
    for block in blocks:
        rows = [top[number] for number in block if len(filled(top[number])) > 1]
        if not rows or all(text(filled(row)[0]).endswith(":") for row in rows):
            continue
        is_wide = max(len(filled(row)) for row in rows) > 2
        has_amounts = all(any(sort_of(cell) == "number" for cell in row) for row in rows[1:3])
        is_last = block is blocks[-1]
        if len(rows) > 2 - (is_wide or is_last) and (is_wide or has_amounts) and heads(rows[0], rows[1:6]):
            return block[0], block[-1] + 1
        if len(rows) > (2 if is_wide else 8):
            return 0, block[-1] + 1
    return 0, len(top)


def _find_row(top: list[Row]) -> Header:
    numbers = [number for number, row in enumerate(top) if filled(row)]
    reaches = Counter(reach(top[number]) for number in numbers)
    usual = max(reaches, key=lambda far: (far > 1 and reaches[far] > 1, reaches[far], far))
    width = usual - min(margin(top[number]) for number in numbers if reach(top[number]) >= usual)

    def is_full(row: Row) -> bool:
        return reach(row) >= usual and 2 * len(filled(row)) >= width + (width > 2)

    first = next((number for number in numbers if is_full(top[number])), numbers[0])
    while _is_filter(top[first]) and (later := [n for n in numbers if n > first and is_full(top[n])]):
        row, is_set_off = top[later[0]], later[0] > first + 1
        if not (_is_filter(row) or heads(row, top[later[0] + 1 :][:5]) or (is_set_off and is_wordy(row))):
            break
        first = later[0]
    if is_wordy(top[first]):
        return Header(first, first + 1)
    for above in itertools.takewhile(lambda number: len(filled(top[number])) > 1, range(first - 1, -1, -1)):
        if is_wordy(top[above]) and len(filled(top[above])) > width // 2 and not _is_filter(top[above]):
            return Header(above, above + 1)  # With a column that has no name, or above rows of uneven length.
    if sort_of(filled(top[first])[0]) == "word" and heads(top[first], top[first + 1 :][:5]):
        return Header(first, first + 1)  # Its names are dates.
    for number in numbers:
        is_set_off = first < number <= first + 8 and not filled(top[number - 1])
        if is_set_off and is_full(top[number]) and is_wordy(top[number]):
            return Header(number, number + 1)  # Above it were lines such as "Exported, 2026-01-05".
    if first == numbers[0] and all(sort_of(cell) in _FIGURES for cell in filled(top[first])):
        return Header(0, 0, "The first row is all figures, so it was taken as data and the columns were numbered.")
    return Header(first, first + 1, f"“{_line(top[first])}” holds figures, yet was taken as names.{CORRECTABLE}")


def _line(row: Row) -> str:
    return ", ".join(map(text, filled(row)))[:60]


def _is_filter(row: Row) -> bool:
    """As in "Region:, North", or a pivot table's "Region, (All)"."""
    cells = list(map(text, filled(row)))
    return len(cells) == 2 and (cells[0].endswith((":", "：")) or bool(re.fullmatch(r"\([^\W\d][\w ]+\)", cells[1])))


def _continues(top: list[Row], number: int, spans: Spans) -> bool:
    """Whether this row, under the names, holds more of them: the parts of a group, years or units."""
    upper, row, below = top[number - 1], top[number], [row for row in top[number + 1 :] if filled(row)][:5]
    places = [place for place, cell in enumerate(row) if sort_of(cell)]
    if not (places and below) or any(sort_of(row[p]) == "number" or is_placeholder(text(row[p])) for p in places):
        return False
    usual = {place: _usual_sort(below, place) for place in places}
    stands_out = {place for place in places if usual[place] in _FIGURES and sort_of(row[place]) != usual[place]}
    shared = {place for place in places if place > margin(upper) and at(upper, place) in ("", at(upper, place - 1))}
    shared |= {place - 1 for place in shared}
    shared |= {place for place in places if at(upper, place) != "" and upper.count(upper[place]) > 1}
    unexplained = [p for p in places if p not in stands_out | shared and at(upper, p) not in ("", row[p])]
    if len(places) == 1 and not (stands_out and places[0] > margin(upper)):
        return False  # A heading within the table.
    if stands_out and all(re.fullmatch(r"[(\[].*[)\]]", text(row[place])) for place in stands_out):
        return True
    if any(usual[place] in _FIGURES for place in set(places) - stands_out):
        return False
    if unexplained:
        return len(stands_out & shared) > 1 and unexplained == places[:1]
    has_gap = any(cell != "" and at(row, place) == "" and _usual_sort(below, place) for place, cell in enumerate(upper))
    return bool(stands_out or (number - 1 in spans and shared and has_gap))


def _is_split_title(upper: Row, rows: list[Row]) -> bool:
    """As in "Report, , Printed in May", right above a full row of names."""
    left = margin(upper)
    if len(rows) < 2 or at(upper, left + 1) != "" or _usual_sort(rows[1:6], left) != "word":
        return False
    names = rows[0][left : reach(rows[0])]
    is_whole = "" not in names and len(set(names)) == len(names) >= reach(upper) - left
    return (
        is_whole
        and is_wordy(names)
        and sum(_usual_sort(rows[1:6], left + n) == "number" for n in range(len(names))) > 1
    )


def _groups(top: list[Row], number: int, left: int, merged: dict[int, int]) -> bool:
    """Whether this row, above the names, gathers them into groups, and is not a title or a filter line."""
    upper, row = top[number] if number >= 0 else [], top[number + 1]
    places = [place for place, cell in enumerate(upper) if cell != ""]
    if not places or _is_filter(upper) or any(sort_of(cell) == "number" for cell in upper):
        return False
    if places[-1] <= left:  # A title is often merged across part of the table, and so is a group's name.
        return left in merged and merged[left] < reach(row) - 1 and _usual_sort(top[number + 2 :][:5], left) == "number"
    names = filled(row)
    is_incomplete = len(set(names)) < len(names) or any(at(row, place) == "" for place in places if place < reach(row))
    has_periods = any(sort_of(name) in ("year", "date") for name in names)
    is_inset = places[0] > left and (len(places) > 1 or has_periods or margin(row) > left)
    is_merged = any(start > left for start in merged)
    return places[-1] < max(map(reach, top[number + 1 :][:4])) and (is_merged or is_inset or is_incomplete)
