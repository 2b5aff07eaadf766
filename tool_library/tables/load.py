"""Making one SQLite database of a tool's files."""

import itertools
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from engine.tool import Progress, Source, StoredFile, Supplies, ToolError
from tool_library.support import derived
from tool_library.support.isolation import isolated
from tool_library.support.office import damaged
from tool_library.tables.catalogue import TABLES, TableInfo, create, measure, quoted
from tool_library.tables.corrections import Corrections, corrections_of
from tool_library.tables.layout import Layout
from tool_library.tables.readers import WORKBOOKS, sheets_of
from tool_library.tables.sheet import Sheet, listed
from tool_library.tables.sheet_table import store
from tool_library.tables.sqlite_file import copy_tables, is_sqlite

_DATABASES = (".sqlite", ".sqlite3", ".db")
SUFFIXES = (".csv", ".tsv", ".tab", *WORKBOOKS, *_DATABASES)
_MOST_TABLES_IN_SHEET = 50


@dataclass(frozen=True)
class Tables:
    folder: Path

    @property
    def path(self) -> Path:
        return self.folder / "tables.db"

    @property
    def infos(self) -> list[TableInfo]:
        return TABLES.validate_json((self.folder / "tables.json").read_bytes())


def tables_of(files: Sequence[StoredFile], supplies: Supplies) -> Tables:
    if len(files) > 1:
        return Tables(derived.of_set(supplies.derived, files, "tables2", partial(_combine, files, supplies)))
    [file] = files
    load = partial(isolated, file.name, _load, file, progress=supplies.progress)
    return Tables(derived.of_file(supplies.derived, file, "tables2", load))


def _load(file: StoredFile, folder: Path, progress: Progress) -> None:
    corrections, stem = corrections_of(file), PurePosixPath(file.name).stem
    progress(f"Reading {file.name}", 0)
    with derived.writing(folder / "tables.db") as database:
        if is_sqlite(file):
            tables = copy_tables(file, database)
        elif PurePosixPath(file.name).suffix.lower() in _DATABASES:
            raise damaged(file, "SQLite")
        else:
            tables = _load_sheets(file, database, corrections, progress)
        if not tables:
            raise ToolError(f"“{file.name}” holds no table. Check that it is the right file.")
        if len(tables) == 1:
            tables[0].other_names += [stem, _plain(stem)]
        for table in tables:
            progress(f"Loading {file.name}", 1)
            measure(database, table)
            table.source = Source(
                title=f"Table {table.name} in {file.name}",
                file=file.name,
                sha256=file.sha256,
                table=table.name,
                settings=dict(file.settings),
            )
    (folder / "tables.json").write_bytes(TABLES.dump_json(tables))


def _load_sheets(
    file: StoredFile, database: sqlite3.Connection, corrections: Corrections, progress: Progress
) -> list[TableInfo]:
    def storing(share: float) -> None:
        progress(f"Loading {file.name}", (1 + share) / 2)

    stem, tables, by_sheet = PurePosixPath(file.name).stem, list[TableInfo](), list[list[TableInfo]]()
    for sheet in sheets_of(file, lambda share: progress(f"Reading {file.name}", share / 2)):
        first = len(tables)
        for ending, key, layout in _layouts(file, sheet, corrections):
            table = TableInfo(name=_free(_plain(f"{stem} {sheet.name}") + ending, tables), sheet=key)
            table.other_names = [sheet.name + ending, _plain(sheet.name) + ending] if sheet.name else [stem + ending]
            table.header_row, table.header_depth = layout.header_row, max(1, len(layout.header_rows))
            store(database, table, layout, corrections, _every_percent(storing))
            tables.append(table)
        by_sheet += [tables[first:]] if tables[first:] else []
    for number, table in enumerate(tables, 1) if len(by_sheet) == 1 else ():
        _rename(database, table, _plain(stem) + f"_{number}" * (number > 1), tables)
    for own in (own for own in by_sheet if len(own) > 1):
        for table in own:
            table.shares_sheet = True
            others = listed([other.name for other in own if other is not table])
            table.notes.insert(0, f"Its sheet holds {len(own)} tables, one below another. See also {others}.")
    return tables


def _layouts(file: StoredFile, sheet: Sheet, corrections: Corrections) -> Iterator[tuple[str, str, Layout]]:
    """Each table of a sheet, with the ending of its name and its key. Where one ends is known once it is stored."""
    subject = f"sheet “{sheet.name}” of “{file.name}”" if sheet.name else f"“{file.name}”"
    start: int | None = 0
    for number in itertools.count(1):
        if start is None:
            return
        key = sheet.name + f"/{number}" * (number > 1)
        row, depth = corrections.header_rows.get(key), corrections.header_depths.get(key, 1)
        may_end_early = number < _MOST_TABLES_IN_SHEET and not corrections.unsplit.get(sheet.name)
        layout = Layout(sheet, subject, row and max(0, row), depth=depth, start=start, may_end_early=may_end_early)
        if number == _MOST_TABLES_IN_SHEET:
            layout.notes.append(f"A sheet gives at most {number} tables, so any further ones are mixed into this one.")
        if not layout.is_empty:
            yield f"_{number}" * (number > 1), key, layout
        start = layout.next_start


def _every_percent(on_share: Callable[[float], None]) -> Callable[[float], None]:
    """Each report is a message to another process."""
    told = set[int]()

    def tell(share: float) -> None:
        if int(100 * share) not in told:
            told.add(int(100 * share))
            on_share(share)

    return tell


def _rename(database: sqlite3.Connection, table: TableInfo, name: str, tables: Sequence[TableInfo]) -> None:
    if name == _free(name, tables):
        database.execute(f"ALTER TABLE {quoted(table.name)} RENAME TO {quoted(name)}")
        table.other_names.append(table.name)
        table.name = name


def _combine(files: Sequence[StoredFile], supplies: Supplies, folder: Path) -> None:
    tables: list[TableInfo] = []
    with derived.writing(folder / "tables.db") as database:
        for number, file in enumerate(files):
            own = tables_of([file], supplies)
            supplies.progress("Putting the tables together", number / len(files))
            database.execute("ATTACH ? AS file", [derived.read_only(own.path)])
            for table in own.infos:
                source, table.name = table.name, _free(table.name, tables)
                if table.source and source != table.name:
                    table.notes.append(f"It comes from {file.name}.")
                    table.source.title = f"Table {table.name} in {file.name}"
                create(database, table)
                database.execute(f"INSERT INTO main.{quoted(table.name)} SELECT * FROM file.{quoted(source)}")
                tables.append(table)
            database.execute("DETACH file")
    (folder / "tables.json").write_bytes(TABLES.dump_json(tables))


def _plain(name: str) -> str:
    return re.sub(r"(?i)^sqlite_", "sqlite", re.sub(r"\W+", "_", name).strip("_")) or "data"


def _free(name: str, tables: Sequence[TableInfo]) -> str:
    taken = {table.name.casefold() for table in tables}
    numbered = itertools.chain([name], (f"{name}_{number}" for number in itertools.count(2)))
    return next(free for free in numbered if free.casefold() not in taken)
