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
        self.filled_rows: Collection[int] = ()
        """The column, if any, whose empty cells stand for the label above them, and the rows in which they do."""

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
                cells = zip(own, batch.columns[place], strict=True)
                labels = ((row, cell, label := label if cell == "" else cell) for row, cell in cells)
                batch.columns[place] = [above if row in self.filled_rows else cell for row, cell, above in labels]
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
