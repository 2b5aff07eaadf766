"""Cells that are merged within a table. A label stands for each of its rows, and an amount counts once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tool_library.tables.labels import names_groups
from tool_library.tables.sheet import Cell, Row, Sheet, at, margin, text
from tool_library.tables.values import sort_of


class Merges:
    def __init__(self, sheet: Sheet, names: Sequence[str], first: int, repeats_amounts: bool) -> None:
        self._names, self._first, self._repeats_amounts = names, first, repeats_amounts
        self._by_top = defaultdict[int, list[tuple[int, int, int]]](list)
        for top, left, bottom, right in sheet.markup.merges:
            if 0 <= left - sheet.left < len(names):
                self._by_top[top].append((left - sheet.left, bottom, min(right - sheet.left, len(names) - 1)))
        self._examples: dict[int, tuple[int, str]] = {}

    def filled_in(self, rows: Iterator[Row]) -> Iterator[Row]:
        return self._filled_in(rows) if self._by_top else rows

    def notes(self, last_row: int) -> list[str]:
        return [note for row, note in self._examples.values() if row <= last_row]

    def _filled_in(self, rows: Iterator[Row]) -> Iterator[Row]:
        carried: list[tuple[range, int, Cell]] = []
        for number, row in enumerate(rows, self._first):
            for left, bottom, right in self._by_top.get(number, ()):
                cell = at(row, left)
                is_once = self._is_amount(cell, left)
                # Across the start of a row, it is a heading, a footnote or a total's label.
                repeats_across = not (is_once or left == margin(row))
                places = range(left, right + 1 if repeats_across else left + 1)
                carried.append((range(left, right + 1), bottom, ""))  # A covered cell may keep an old value.
                carried.append((places, number if is_once else bottom, cell))
                if is_once:
                    where = f"rows {number + 1} to {bottom + 1}" if bottom > number else f"{right - left + 1} columns"
                    note = f"In “{self._names[left]}”, a merged amount counts once, in its first cell"
                    self._examples.setdefault(left, (number, f"{note}: {text(cell)} is shared by {where}."))
            carried = [merge for merge in carried if merge[1] >= number]
            for places, _, cell in carried:
                row[places.start : places.stop] = [cell] * len(places)
            yield row

    def _is_amount(self, cell: Cell, place: int) -> bool:
        sort = sort_of(cell)
        is_label = names_groups(self._names[place]) or (sort == "year" and place == 0)
        return sort in ("number", "year") and not (is_label or self._repeats_amounts)
