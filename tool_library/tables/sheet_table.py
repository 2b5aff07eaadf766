"""Storing one table of a sheet. Its types and totals are learnt from every row before any is stored."""

import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from engine.tool import ToolError, one_line
from tool_library.tables.catalogue import ColumnInfo, TableInfo, create, quoted
from tool_library.tables.columns import Column, Formats
from tool_library.tables.corrections import Corrections
from tool_library.tables.headers import distinct
from tool_library.tables.layout import Batch, Layout
from tool_library.tables.looks import survey
from tool_library.tables.outline import find_outline
from tool_library.tables.row_notes import hidden_notes, outline_note, shape_notes, total_notes
from tool_library.tables.sheet import listed, text
from tool_library.tables.spool import Spool
from tool_library.tables.totals import find_totals
from tool_library.tables.values import AMOUNTS, DURATION, NUMBERS, TITLES

_STRAYS_NAMED = 4


def store(
    database: sqlite3.Connection,
    table: TableInfo,
    layout: Layout,
    corrections: Corrections,
    on_share: Callable[[float], None],
) -> None:
    """Fills in `table`, which comes with its name and its sheet."""
    with tempfile.TemporaryFile() as file:
        spool, key, markup = Spool(file), table.sheet, layout.sheet.markup
        columns = _columns(_spooled(layout, spool), layout, corrections.types.get(key, {}))
        on_share(0)
        found = survey(spool, columns, layout)
        totals = find_totals(found.amounts, found.looks, found.breaks, found.unread)
        unsure = {*totals.doubtful, *totals.lookalikes}
        aside = {"found": totals.found, "none": set(), "all": totals.found | unsure}[corrections.totals_of(key)]
        numbers = (number for batch in spool for number in batch.numbers) if markup.hidden_rows else ()
        hidden = [row for row, number in enumerate(numbers) if number in markup.hidden_rows and row not in aside]
        keeps_hidden = not corrections.without_hidden.get(key)
        table.totals, table.possible_totals, table.hidden_rows = len(totals.found), len(unsure), len(hidden)
        table.notes = [
            *total_notes(totals, aside, spool, columns),
            *hidden_notes(hidden, keeps_hidden, spool),
            *layout.sheet.notes,
            *layout.notes,
            *shape_notes(found, totals, spool, columns, layout),
        ]
        if found.first_label is not None and (outline := find_outline(found.gaps, totals.found)):
            if outline.is_sure:
                spool.filled_down, spool.filled_rows = found.first_label, outline.members
            table.notes.append(outline_note(columns[found.first_label].name, len(outline.members), outline.is_sure))
        left_out = aside.union(() if keeps_hidden else hidden)
        if left_out or spool.filled_down is not None:  # A label such as Total is no stray word.
            # Often the total alone is formatted as a duration, and its parts as times of day.
            durations = {column.name: DURATION for column in columns if column.has_typed_durations}
            columns = _columns(spool.without(left_out), layout, durations | corrections.types.get(key, {}))
        writer = _Writer(columns, layout)
        table.columns = writer.infos
        create(database, table)
        insert, done = f"INSERT INTO {quoted(table.name)} VALUES ({', '.join('?' * len(table.columns))})", 0
        database.execute("BEGIN")
        for batch in spool.without(left_out):
            on_share((done := done + len(batch.numbers)) / spool.rows)
            database.executemany(insert, zip(*writer.values(batch), strict=True))
        database.execute("COMMIT")
    writer.add_notes()
    table.notes += [note for column in table.columns for note in column.notes]


def _spooled(layout: Layout, spool: Spool) -> Iterator[Batch]:
    for batch in layout.batches():
        spool.add(batch)
        yield batch


def _formats(layout: Layout, place: int, batch: Batch) -> Formats:
    formats = layout.sheet.markup.formats.get(place + layout.sheet.left)
    return list(map(formats.get, batch.numbers)) if formats else None


def _columns(batches: Iterable[Batch], layout: Layout, types: dict[str, str]) -> list[Column]:
    # A correction may name its column by one row of a header that has several.
    places = {name: place for row in layout.header_rows[::-1] for place, name in enumerate(distinct(row))}
    places |= {name: place for place, name in enumerate(layout.names)}
    chosen = {places[name]: kind for name, kind in types.items() if name in places and kind in TITLES}
    columns = [Column(name, chosen.get(place), layout.sheet.separator) for place, name in enumerate(layout.names)]
    for batch in batches:
        for place, (column, cells) in enumerate(zip(columns, batch.columns, strict=True)):
            column.see(cells, _formats(layout, place, batch))
    for column in columns:
        column.settle(columns)
    return columns


class _Writer:
    """Where a note cannot say all that a column's cells show, a column at the end of the table does."""

    def __init__(self, columns: list[Column], layout: Layout) -> None:
        self._layout = layout
        self._kept = {place: c for place, c in enumerate(columns) if layout.named[place] or not c.is_empty}
        if not self._kept:
            raise ToolError(f"There is nothing in or below row {layout.header_row}. Choose another row for the names.")
        self._strays: dict[int, list[str]] = {place: [] for place, column in self._kept.items() if column.strays}
        added = [(place, "unit") for place, c in self._kept.items() if c.kind in NUMBERS and len(c.units) > 1]
        added += [(place, "text") for place in self._strays if columns[place].strays > _STRAYS_NAMED]
        names = distinct([*layout.names, *(f"{columns[place].name}_{what}" for place, what in added)])
        self._added = dict(zip(added, names[len(columns) :], strict=True))
        self.infos = [ColumnInfo(name=c.name, type=c.sql_type, kind=c.kind) for c in self._kept.values()]
        self.infos += [ColumnInfo(name=name, type="TEXT", kind="text", is_added=True) for name in self._added.values()]

    def values(self, batch: Batch) -> list[list[Any]]:
        formats = {place: _formats(self._layout, place, batch) for place in self._kept}
        values = {place: c.converted(batch.columns[place], formats[place]) for place, c in self._kept.items()}
        strays: dict[int, list[str | None]] = {}
        for place, examples in self._strays.items():
            pairs = zip(batch.columns[place], values[place], strict=True)
            strays[place] = [text(cell) if self._kept[place].is_stray(cell, value) else None for cell, value in pairs]
            for row, stray in enumerate(strays[place]):
                if stray and len(examples) < _STRAYS_NAMED:
                    examples.append(f"“{one_line(stray, 40)}” in {self._row_name(batch, row, place)}")
        added = []
        for place, what in self._added:
            codes = formats[place] or [None] * len(batch.numbers)
            added.append(
                strays[place] if what == "text" else list(map(self._kept[place].unit_of, batch.columns[place], codes))
            )
        return [*values.values(), *added]

    def add_notes(self) -> None:
        for (place, column), info in zip(self._kept.items(), self.infos, strict=False):
            info.notes = list(column.notes)
            if unit := self._added.get((place, "unit")):
                advice = f"Do not add or compare values in different units. “{unit}” has each row's."
                info.notes.insert(0, f"“{column.name}” mixes {listed(column.units)}. {advice}")
            if examples := self._strays.get(place):
                where = f" “{name}” has their text." if (name := self._added.get((place, "text"))) else ""
                sort = "number" if column.kind in AMOUNTS else "date"
                info.notes.insert(
                    0, f"In “{column.name}”, what is not a {sort} is NULL: {listed(examples, column.strays)}.{where}"
                )
            if place + self._layout.sheet.left in self._layout.sheet.markup.hidden_columns:
                info.notes.append(f"The column “{column.name}” is hidden in the workbook.")

    def _row_name(self, batch: Batch, row: int, place: int) -> str:
        first = next(iter(self._kept))
        label = one_line(text(batch.columns[first][row]), 30) if first != place else ""
        return f"row {batch.numbers[row] + 1}" + (f" ({label})" if label else "")
