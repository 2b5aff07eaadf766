"""Finding a table in a sheet, among titles, blank rows, footnotes and other tables."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from engine.tool import ToolError, count
from tool_library.tables.boundaries import foot_of, starts_table
from tool_library.tables.headers import Header, Spans, distinct, find_header, names_in
from tool_library.tables.merges import Merges
from tool_library.tables.sheet import (
    MOST_COLUMNS,
    MOST_ROWS,
    Cell,
    Row,
    Sheet,
    filled,
    quotation,
    reach,
    stripped,
    too_many_rows,
)

_CELLS_AT_ONCE = 4_000  # Larger batches are slower: they outgrow the processor's cache, and keep the collector busy.
_LOOKED_AT = 60
_CONTEXT = 8


class Batch(NamedTuple):
    numbers: list[int]
    """Each row's place in the sheet, from 0."""
    columns: list[Sequence[Cell]]


class Layout:
    def __init__(
        self,
        sheet: Sheet,
        subject: str,
        header_row: int | None,
        *,
        depth: int = 1,
        start: int = 0,
        is_plain: bool = False,
        may_end_early: bool = False,
    ) -> None:
        """`header_row` is the last of `depth` rows of names. It counts from 1, with 0 for none, and None finds it.

        A plain table has one row of names, and no row of it with two cells is ever taken for a footnote.
        """
        self.sheet, self._subject, self._is_plain, self._may_end_early = sheet, subject, is_plain, may_end_early
        rows = itertools.islice(sheet.rows(), start, None)
        start += sum(1 for _ in itertools.takewhile(lambda row: not filled(stripped(row)), rows))
        start = min(start, max(0, header_row - depth)) if header_row else start
        top = list(map(stripped, itertools.islice(sheet.rows(), start, max(start, header_row or 0) + _LOOKED_AT)))
        self.is_empty = not any(map(filled, top))
        spans: Spans = {}
        for row, left, _, right in sheet.markup.merges:
            if right > left and start <= row < start + len(top):
                spans.setdefault(row - start, {})[left - sheet.left] = right - sheet.left
        if header_row and header_row > start + len(top):
            raise ToolError(f"{subject} has no row {header_row}. Choose the row that has the columns' names.")
        if header_row:
            header = Header(max(0, header_row - start - depth), header_row - start)
        else:
            header = Header(0, 0) if self.is_empty or header_row == 0 else find_header(top, spans, not is_plain)
        self.header_row = start + header.end if header.end else 0
        self.header_rows, self._titles = top[header.first : header.end], top[: header.first]
        self._first, self._header = start + header.end, names_in(top, header, spans)
        if len(self._header) > MOST_COLUMNS:
            raise ToolError(f"{subject} has {len(self._header):,} columns, and the most is {MOST_COLUMNS:,}.")
        self.names, self.named = distinct(self._header), list(map(bool, self._header))
        self.notes = [f"Left out, as a title above the table: {above}."] if (above := quotation(self._titles)) else []
        self.notes += [header.note] if header.note else []
        self.next_start: int | None = None
        """Where another table begins, further down the sheet."""
        self.after_gaps: list[int] = []
        """The rows that follow a blank one."""
        self._odd, self._recent, self._last = Counter[str](), list[Row](), self._first - 1

    def batches(self) -> Iterator[Batch]:
        """Some rows at a time, and only once. The attributes are complete when it has ended."""
        merges = Merges(self.sheet, self.names, self._first, repeats_amounts=self._is_plain)
        rows = merges.filled_in(itertools.islice(self.sheet.rows(), self._first, None))
        size, read = max(_LOOKED_AT, _CELLS_AT_ONCE // max(1, len(self.names))), self._first
        held, numbers = list[Row](), list[int]()
        while True:
            batch = list(itertools.islice(rows, size))
            places: Sequence[int] = range(read, read := read + len(batch))
            is_last = len(batch) < size
            if read > MOST_ROWS + self._first:
                raise too_many_rows(self._subject)
            if not all(map(any, batch)):
                has_cells = [row.count("") < len(row) for row in batch]
                batch, places = list(itertools.compress(batch, has_cells)), list(itertools.compress(places, has_cells))
            held += batch
            numbers += places
            # The last few wait, in case they are the foot of the table.
            end = len(held) if is_last else max(0, len(held) - _LOOKED_AT)
            if (other := self._next_table(held, numbers, is_last)) is not None:
                self.next_start, end, is_last = numbers[other], other, True
            if is_last:
                end = self._without_foot(list(map(stripped, held[:end])), numbers)
            if end and (ready := self._batch(held[:end], numbers[:end])).numbers:
                yield ready
            if is_last:
                break
            del held[:end], numbers[:end]
        self.notes += [f"{count(times, 'row')} {what}" for what, times in self._odd.items()]
        self.notes += merges.notes(self._last)

    def _gaps(self, numbers: list[int]) -> list[int]:
        if not numbers or numbers[-1] - self._last == len(numbers):
            return []
        return [n for n, (last, now) in enumerate(itertools.pairwise([self._last, *numbers])) if now > last + 1]

    def _next_table(self, rows: list[Row], numbers: list[int], is_last: bool) -> int | None:
        gaps = self._gaps(numbers) if self._may_end_early else []
        is_double_spaced = len(gaps) > 2 and 5 * len(gaps) > 4 * len(rows)
        for gap in [] if is_double_spaced else gaps:
            if is_last or gap < len(rows) - _CONTEXT:
                before = list(map(stripped, [*self._recent, *rows[max(0, gap - _CONTEXT) : gap]][-_CONTEXT:]))
                after = list(map(stripped, rows[gap : gap + _CONTEXT]))
                if before and starts_table(after, before, self.header_rows, self._titles):
                    return gap
        return None

    def _without_foot(self, rows: list[Row], numbers: list[int]) -> int:
        gaps = self._gaps(numbers[: len(rows)])
        end = foot_of(rows, gaps, self._is_plain) if sum(self.named) > 1 or len(self.names) > 1 else len(rows)
        if below := quotation(rows[end:], 240):
            self.notes.append(f"Left out, as notes below the table: {below}.")
        return end

    def _batch(self, rows: list[Row], numbers: list[int]) -> Batch:
        self.after_gaps += [numbers[gap] for gap in self._gaps(numbers) if gap or self._recent]
        self._recent, self._last = rows[-_CONTEXT:], numbers[-1]
        if set(map(len, rows)) == {len(self.names)}:  # Most batches need no look at each row.
            columns: list[Any] = list(zip(*rows, strict=True))
            if self.sheet.separator:
                columns = [list(map(str.strip, cells)) for cells in columns]
            if {"", *(row[0] for row in self.header_rows if row)}.isdisjoint(columns[0]):
                return Batch(numbers, columns)
        evened = {n: even for n, row in zip(numbers, rows, strict=True) if (even := self._evened(stripped(row), n))}
        return Batch(list(evened), list(zip(*evened.values(), strict=True)))

    def _evened(self, row: Row, number: int) -> Row | None:
        width = len(self.names)
        if row.count("") == len(row):
            return None
        if len(row) != width:
            if reach(row) > width:
                raise ToolError(
                    f"Row {number + 1:,} of {self._subject} has {reach(row)} cells, but there are {width} columns: "
                    f"{quotation([row])}. Put quotes round any value that holds the separator."
                )
            if len(row) < reach(self._header):
                self._odd["had too few cells. The missing ones are empty."] += 1
            row = [*row, *[""] * width][:width]
        if width > 1 and row in self.header_rows:
            self._odd["repeated the columns' names. Such rows were left out."] += 1
            return None
        return row
