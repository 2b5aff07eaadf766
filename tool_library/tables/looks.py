"""Going through a table's rows for what the search for totals needs: the amounts, and the rows that look the part."""

import itertools
import operator
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field

from tool_library.tables.columns import Column
from tool_library.tables.labels import is_average, is_total, may_hold_total, names_groups
from tool_library.tables.layout import Batch, Layout
from tool_library.tables.sheet import text
from tool_library.tables.spool import Spool
from tool_library.tables.sums import Amounts
from tool_library.tables.total_search import Look
from tool_library.tables.values import AMOUNTS

_MOST_AMOUNTS = 4_000_000  # In a larger table, fewer columns are added up.
_MOST_LABELS = 200_000
_LABEL_COLUMNS = 4
_LAST_ROWS = 6


@dataclass
class Survey:
    """Rows count from 0 among the table's own."""

    places: list[int]
    """Of the columns in `amounts`."""
    amounts: Amounts
    looks: dict[int, Look] = field(default_factory=dict)
    breaks: set[int] = field(default_factory=set)
    headings: list[int] = field(default_factory=list)
    """Rows with a first label and nothing else."""
    unread: list[list[int]] = field(default_factory=list)
    """For each column in `amounts`, the rows that hold something other than a number."""
    first_label: int | None = None
    """The place of the first of several label columns."""
    gaps: list[bytearray] = field(default_factory=list)
    """For each label column, whether it is empty in each row."""


def survey(spool: Spool, columns: list[Column], layout: Layout) -> Survey:
    used = [place for place, column in enumerate(columns) if not column.is_empty]
    numeric = [place for place in used if columns[place].kind in AMOUNTS]
    places = [place for place in numeric if not names_groups(columns[place].name)] or numeric[-1:]
    places = places[-max(2, _MOST_AMOUNTS // max(1, spool.rows)) :]
    labels = [place for place in used if place not in places and (not places or place < places[-1])]
    labels = labels[:_LABEL_COLUMNS] or used[:1] * (len(used) > 1)
    worded = [place for place in used if columns[place].kind == "text" or columns[place].strays]
    found = Survey(places, [array("d") for _ in places], unread=[[] for _ in places])
    gaps, words, formulas = {place: bytearray() for place in labels}, dict[int, str](), dict[int, bool]()
    after_gaps, formula_rows, first = set(layout.after_gaps), layout.sheet.markup.formula_rows, 0
    for batch in spool:
        for place, amounts, unread in zip(places, found.amounts, found.unread, strict=True):
            values = columns[place].converted(batch.columns[place], None)
            if columns[place].strays and None in values:
                empty_rows = (row for row, value in enumerate(values) if value is None)
                unread += [
                    first + row for row in empty_rows if columns[place].is_stray(batch.columns[place][row], None)
                ]
            amounts.fromlist(list(map(float, values if all(values) else [value or 0 for value in values])))
        for place, empty in gaps.items():
            cells = batch.columns[place]
            empty.extend(map(operator.eq, cells, itertools.repeat("")) if "" in cells else bytes(len(cells)))
        # In the middle of a long table, only the first labels are read, unless some are missing.
        is_end = not first or first + len(batch.numbers) + _LAST_ROWS > spool.rows
        is_likely = is_end or any(empty.count(1, first) for empty in gaps.values())
        for place in worded[: None if is_likely else max(1, _MOST_LABELS // spool.rows)][::-1]:
            words |= _labelled(batch, place, first, spool.rows)
        for row, number in enumerate(batch.numbers, first) if after_gaps or formula_rows else ():
            if number in after_gaps:
                found.breaks.add(row)
            if number in formula_rows:
                formulas[row] = formula_rows[number]
        if len(used) > 1 and places and "" in batch.columns[used[1]]:
            found.headings += _headings(batch, used, first)
        first += len(batch.numbers)
    if len(places) > 1 and places[0] == used[0] and _is_numbering(found.amounts[0]):
        del found.places[0], found.amounts[0], found.unread[0]  # Ranks 1, 2, 3 add up, and mean nothing by it.
    if len(labels) > 1 and labels[0] == used[0]:
        found.first_label, found.gaps = used[0], list(gaps.values())
    found.headings = [row for row in found.headings if row not in words]
    found.breaks.update(found.headings)
    if 2 * len(found.breaks) > spool.rows:  # It is double-spaced.
        found.breaks.clear()
    if 2 * len(formulas) > spool.rows + 2:  # Each row is worked out from the last.
        formulas = {row: True for row, is_summary in formulas.items() if is_summary and row in words}
    for row in sorted({*words, *formulas, *_with_gaps(gaps, spool.rows)}.difference(found.headings)):
        own = tuple(place for place, empty in gaps.items() if empty[row])
        is_unlabelled = bool(own) and len(own) == len(gaps)
        found.looks[row] = Look(words.get(row, ""), own, is_unlabelled, row in formulas, formulas.get(row, False))
    return found


def _labelled(batch: Batch, place: int, first: int, size: int) -> dict[int, str]:
    cells = batch.columns[place]
    texts = [cell for cell in set(cells) if type(cell) is str and not cell.isdecimal() and len(cell) < 200]
    labels = set(filter(is_total, texts)) if may_hold_total("\n".join(texts)) else set()
    rows = {row: text(cell) for row, cell in enumerate(cells, first) if cell in labels} if labels else {}
    for row in range(max(first, size - _LAST_ROWS), first + len(cells)):
        if is_average(label := text(cells[row - first])):
            rows[row] = label
    return rows


def _headings(batch: Batch, used: list[int], first: int) -> list[int]:
    rows = [row for row, cell in enumerate(batch.columns[used[0]]) if cell and isinstance(cell, str)]
    for place in used[1:]:
        rows = [row for row in rows if batch.columns[place][row] == ""]
    return [first + row for row in rows]


def _is_numbering(amounts: Sequence[float]) -> bool:
    return list(amounts[:3]) == [1, 2, 3] and all(amount in (0, row) for row, amount in enumerate(amounts, 1))


def _with_gaps(gaps: dict[int, bytearray], size: int) -> set[int]:
    """Totals do not come in long runs, so a column that is empty for many rows on end is merely sparse."""
    rows = set[int]()
    for empty in gaps.values():
        is_sparse = b"\1" * 5 in empty
        rows.update(itertools.compress(range(size), empty) if not is_sparse else ())
    return rows | {row for row in (0, size - 1) if size and gaps and all(empty[row] for empty in gaps.values())}
