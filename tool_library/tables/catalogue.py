"""What is known of a table, and how that is told to a model."""

import fnmatch
import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing

from pydantic import BaseModel, TypeAdapter

from engine.tool import Source, count, one_line
from tool_library.tables.sheet import CORRECTABLE
from tool_library.tables.values import DATES

_SAMPLED_ROWS = 2_000
_FEW_VALUES = 8
_LONGEST_DESCRIPTION = 12_000
_LONGEST_SCHEMA = 4_000
_DAY = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*"
_TIMES = ("[0-2][0-9]:[0-5][0-9]", "[0-2][0-9]:[0-5][0-9]:[0-5][0-9]")


class ColumnInfo(BaseModel):
    name: str
    type: str
    kind: str
    """How its cells were read. A person can choose another."""
    samples: list[str] = []
    notes: list[str] = []
    """Those of its table's notes that are about this column alone."""
    has_times: bool = False
    """It holds dates, and some have a time of day."""
    form: str = ""
    """One of its values, if all are dates with the year first, or all are times of day."""
    is_added: bool = False
    """It is not in the file, and tells more about a column that is."""


class TableInfo(BaseModel):
    name: str
    sheet: str
    """Its name in the file, under which corrections are kept."""
    other_names: list[str] = []
    source: Source | None = None
    shares_sheet: bool = False
    header_row: int | None = None
    header_depth: int = 1
    rows: int = 0
    totals: int = 0
    possible_totals: int = 0
    hidden_rows: int = 0
    """How many rows of each sort were found, whether or not they are in the table."""
    columns: list[ColumnInfo] = []
    notes: list[str] = []
    """Every guess that was made, and everything that was left out."""
    links: list[str] = []
    """Its foreign keys."""


TABLES = TypeAdapter(list[TableInfo])


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def written(name: str) -> str:
    """In quotes only if SQL needs them."""
    if re.fullmatch(r"[^\W\d]\w*", name):
        with closing(sqlite3.connect(":memory:")) as probe:
            try:
                if probe.execute(f"SELECT {name} FROM (SELECT 7 AS {quoted(name)})").fetchone() == (7,):
                    return name
            except sqlite3.Error:
                return quoted(name)
    return quoted(name)


def for_small_model(name: str) -> str:
    """In backticks if it needs quotes. Within JSON, such a model ends its query at the first double quote."""
    return name if written(name) == name else "`" + name.replace("`", "``") + "`"


def create(database: sqlite3.Connection, table: TableInfo) -> None:
    columns = ", ".join(f"{quoted(column.name)} {column.type}" for column in table.columns)
    database.execute(f"CREATE TABLE main.{quoted(table.name)} ({columns})")


def measure(database: sqlite3.Connection, table: TableInfo) -> None:
    """Count its rows and take samples. A column with few values shows them all, so that a query can spell them."""
    name = f"main.{quoted(table.name)}"
    table.rows = database.execute(f"SELECT count(*) FROM {name}").fetchone()[0]
    for column in table.columns:
        first = f"SELECT {quoted(column.name)} AS value FROM {name} LIMIT {_SAMPLED_ROWS}"
        query = f"SELECT DISTINCT value FROM ({first}) WHERE typeof(value) NOT IN ('null', 'blob') LIMIT ?"
        values = [value for (value,) in database.execute(query, [_FEW_VALUES + 1])]
        shown = values if len(values) <= _FEW_VALUES and column.type == "TEXT" else values[:2]
        column.samples = [f"'{one_line(v, 40)}'" if isinstance(v, str) else f"{v:.15g}" for v in shown]
        find, timed = f"SELECT {quoted(column.name)} FROM {name} WHERE {quoted(column.name)}", None
        if any(re.match(r"\d{4}-\d\d-\d\d", str(value)) for value in values):
            column.has_times = bool(timed := database.execute(f"{find} LIKE '____-__-_____:%'").fetchone())
        for form in (_DAY, *_TIMES) if values else ():
            if fnmatch.fnmatchcase(str(values[0]), form):
                is_read_so = table.header_row is not None and column.kind in DATES
                if is_read_so or not database.execute(f"{find} NOT GLOB ?", [form]).fetchone():
                    example = str((timed or values)[0])
                    column.form = example if re.fullmatch(r"[-+:. TZ\d]{,35}", example) else ""


def without_advice(note: str) -> str:
    return note.removesuffix(CORRECTABLE)


def described(tables: Sequence[TableInfo]) -> str:
    """With samples if they fit, then without, then without notes, which each query brings, then by name alone."""

    def whole(table: TableInfo, with_samples: bool, with_notes: bool) -> str:
        columns = (
            f"{written(c.name)} {c.type}".strip() + (f" ({', '.join(c.samples)})" if with_samples and c.samples else "")
            for c in table.columns
        )
        notes = (f"\n  Note: {without_advice(note)}" for note in [*table.links, *table.notes * with_notes])
        return f"Table {written(table.name)}, {count(table.rows, 'row')}: {', '.join(columns)}{''.join(notes)}"

    for detail in ((True, True), (False, True), (False, False)):
        if len(text := "\n".join(whole(table, *detail) for table in tables)) <= _LONGEST_DESCRIPTION:
            return text
    names = one_line(", ".join(written(table.name) for table in tables), _LONGEST_DESCRIPTION)
    return f"Tables: {names}\nSee a table's columns with PRAGMA table_info(name)."


def as_schema(tables: Sequence[TableInfo]) -> str:
    """As SQL writes it, which a small model keeps to best. It has no notes, since each query brings those."""

    def line(column: ColumnInfo) -> str:
        samples = ", ".join(column.samples) * (column.type == "TEXT")  # A sample number gets taken for the answer.
        if fnmatch.fnmatchcase(column.form, _DAY):
            samples = f"such as '{column.form}'; a month is LIKE '{column.form[:7]}%'"
        return f"  {for_small_model(column.name)} {column.type}," + (samples and f" -- {samples}")

    def whole(table: TableInfo) -> str:
        columns = map(line, table.columns)
        opening = f"CREATE TABLE {for_small_model(table.name)} ( -- {count(table.rows, 'row')}"
        return "\n".join([opening, *columns, ");", *(f"-- {link}" for link in table.links)])

    text = "\n".join(map(whole, tables))
    text = text if len(text) <= _LONGEST_SCHEMA else described(tables)
    return f"The spreadsheets, whose rows only a query can show:\n{text}"
