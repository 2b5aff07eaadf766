"""A table's rows, waiting on disk while its types and totals are worked out."""

import itertools
import marshal
from collections.abc import Collection, Iterator
from typing import IO

from tool_library.tables.layout import Batch
from tool_library.tables.sheet import Cell, Row


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._sizes = file, list[tuple[int, int]]()
        self.rows = 0
        self.filled_down: int | None = None
        """The column, if any, whose empty cells stand for the label above them."""

    def add(self, batch: Batch) -> None:
        size = self._file.write(marshal.dumps(tuple(batch), 2))  # Later versions look for repeats, which is slow.
        self._sizes.append((size, len(batch.numbers)))
        self.rows += len(batch.numbers)

    def __iter__(self) -> Iterator[Batch]:
        return self.without(())

    def without(self, rows: Collection[int]) -> Iterator[Batch]:
        """Rows count from 0 among the table's own."""
        label: Cell = ""
        for own, batch in self._batches(None):
            if (place := self.filled_down) is not None:
                batch.columns[place] = [label := cell or label for cell in batch.columns[place]]
            if rows and not all(kept := [row not in rows for row in own]):
                numbers = list(itertools.compress(batch.numbers, kept))
                batch = Batch(numbers, [list(itertools.compress(cells, kept)) for cells in batch.columns])
            if batch.numbers:
                yield batch

    def picked(self, rows: Collection[int]) -> dict[int, tuple[int, Row]]:
        """The place in the sheet and the cells of each of a few rows."""
        return {
            row: (batch.numbers[row - own.start], [cells[row - own.start] for cells in batch.columns])
            for own, batch in self._batches(rows)
            for row in rows
            if row in own
        }

    def _batches(self, holding: Collection[int] | None) -> Iterator[tuple[range, Batch]]:
        offset = first = 0
        for size, rows in self._sizes:
            own = range(first, first := first + rows)
            if holding is None or any(row in own for row in holding):
                self._file.seek(offset)
                yield own, Batch(*marshal.loads(self._file.read(size)))
            offset += size
