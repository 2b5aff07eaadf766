"""Running a model's SQL: read-only, within limits, and without SQLite's silent surprises."""

import fnmatch
import math
import re
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from engine.tool import Result, Table, ToolError, count, one_line
from tool_library.support import derived
from tool_library.tables.catalogue import TableInfo, quoted, written
from tool_library.tables.days import BY_DAY, by_whole_days, compare_days, day_warning, without_midnight
from tool_library.tables.delimited import LONGEST_CELL
from tool_library.tables.literals import check_literals
from tool_library.tables.load import Tables
from tool_library.tables.loose_names import with_exact_names
from tool_library.tables.query_notes import Reads, notes_on, tables_read
from tool_library.tables.spellings import spelling_warning

_TOKEN = re.compile(r"""'(?:[^']|'')*+'|"(?:[^"]|"")*+"|`[^`]*`|\[[^\]]*\]|--[^\n]*|/\*.*?(?:\*/|\Z)|/""", re.DOTALL)
_ADDED_UP = re.compile(r"\b(?:sum|avg|total)\s*\(\s*(?:distinct\s+)?(?:\S+\.)?[`\[]?([^()`\]]+?)[`\]]?\s*\)", re.I)
_COMPARED = re.compile(r"(`[^`]++`|\b\w++)\s*+(?:[<>]=?|between\b)\s*-?\d", re.IGNORECASE)
_COMPARED_WITH_DATE = re.compile(r"(`[^`]++`|\b\w++)\s*+(?:<(?!>)=?|>=?|between\b)\s*'\d\d?[-/.:]\d", re.IGNORECASE)
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
_LONGEST_SHOWN = 2_000
_MOST_CHARACTERS = 200_000
_NOTHING_TO_ADD = "NULL is not 0: no row with a value fits the conditions. Check them, or leave some out."
_READ_ONLY = "The tables are read-only, and only SELECT can be used."


def run_query(tables: Tables, sql: str, most_rows: int, seconds: float) -> Result:
    try:
        return _run(tables, sql, most_rows, seconds)
    except ToolError as error:
        is_about_a_name = re.search("no such column|syntax error|unrecognized token", str(error))
        if is_about_a_name and (mended := with_exact_names(sql, tables.infos)) != sql:
            with suppress(ToolError):
                result = _run(tables, mended, most_rows, seconds)
                return replace(result, text=f"Run as: {one_line(mended, 300)}\n{result.text}")
        raise


def _run(tables: Tables, sql: str, most_rows: int, seconds: float) -> Result:
    sql = without_midnight(re.sub(r"^```(?:sql)?|```$", "", sql.strip()))
    # SQLite takes a misspelt "name" for text. A `name` is only ever a name.
    sql = _rewritten(sql, lambda token: _in_backticks(token) if token[0] == '"' else token)
    infos, deadline, reads = tables.infos, time.monotonic() + seconds, Reads()
    run = by_whole_days(sql, infos, _TOKEN)
    exact = _rewritten(run, lambda token: "* 1.0 /" if token == "/" else token)
    with derived.reading(tables.path) as database:
        _confine(database, infos, sql, deadline, reads)
        try:
            table = _fetch(database, run, most_rows)
        except (sqlite3.Error, sqlite3.Warning, ValueError, OverflowError) as error:
            raise ToolError(_explained(str(error), infos, seconds)) from error
        division = _division_warning(database, exact, table, most_rows) if exact != run else ""
        used = tables_read(sql, reads, infos)
        spelling = spelling_warning(database, sql, used)
    warnings = [table.note, check_literals(sql, used, reads), division, spelling, _text_warning(sql, used)]
    warnings.append(day_warning(sql, run != sql, used, reads))
    is_blank = len(table.rows) == 1 and all(cell is None for cell in table.rows[0]) and _ADDED_UP.search(sql)
    warnings.append(_NOTHING_TO_ADD if is_blank and not any(warnings) else "")
    # They come first, since a long result is cut short for a small model.
    lines = [*filter(None, warnings), *notes_on(used, reads)]
    table.note = " ".join(lines)
    sources = [info.source for info in used if info.source]
    if not table.rows:
        return Result("\n".join(["The query found no rows.", *lines]), sources, is_empty=True)
    return Result("\n".join([*lines, *["Result:"] * bool(lines), _as_text(table)]), sources, table)


def _rewritten(sql: str, change: Callable[[str], str]) -> str:
    return _TOKEN.sub(lambda found: change(found[0]), sql)


def _in_backticks(token: str) -> str:
    return "`" + token[1:-1].replace('""', '"').replace("`", "``") + "`"


def _confine(database: sqlite3.Connection, infos: Sequence[TableInfo], sql: str, deadline: float, reads: Reads) -> None:
    taken = {table.name.casefold() for table in infos}
    for table in infos:
        for name in table.other_names:
            if (
                name.casefold() not in taken
                and name.casefold() in sql.casefold()
                and not name.lower().startswith("sqlite_")
            ):
                taken.add(name.casefold())
                database.execute(f"CREATE TEMP VIEW {quoted(name)} AS SELECT * FROM {quoted(table.name)}")
    database.execute("PRAGMA query_only=ON")
    database.execute("SELECT * FROM pragma_table_info(''), json_each('[]')")  # Their first use counts as a change.
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 4 * LONGEST_CELL)
    database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    database.set_authorizer(partial(_only_reading, reads))
    database.create_collation(BY_DAY, compare_days)
    database.set_progress_handler(lambda: time.monotonic() > deadline, 200)
    # SQLite knows the letter case of English alone. Its own LIKE is quicker, so that stays where it is enough.
    for name in ("lower", "upper"):
        database.create_function(name, 1, lambda text, name=name: text if text is None else getattr(str(text), name)())
    if not sql.isascii():
        for arguments in (2, 3):
            database.create_function("like", arguments, _like, deterministic=True)


def _only_reading(reads: Reads, action: int, first: str | None, second: str | None, *_: str | None) -> int:
    describes = action == sqlite3.SQLITE_PRAGMA and str(first).lower() in ("table_info", "table_list")
    if action == sqlite3.SQLITE_READ:
        reads.add((str(first).casefold(), str(second).casefold()))
    elif describes:
        reads.add((str(second).casefold(), ""))
    return sqlite3.SQLITE_OK if action in _READING or describes else sqlite3.SQLITE_DENY


def _like(pattern: Any, text: Any, escape: Any = None) -> bool | None:
    if pattern is None or text is None:
        return None
    return bool(_like_pattern(str(pattern), str(escape or "")).match(str(text).lower()))


@lru_cache(maxsize=64)
def _like_pattern(pattern: str, escape: str) -> re.Pattern[str]:
    signs = re.findall(f"{re.escape(escape)}.|." if escape else ".", pattern, re.DOTALL)
    glob = "".join({"%": "*", "_": "?"}.get(sign) or re.sub(r"[*?[]", r"[\g<0>]", sign[-1].lower()) for sign in signs)
    return re.compile(fnmatch.translate(glob))  # Its patterns never backtrack without end.


def _fetch(database: sqlite3.Connection, sql: str, most_rows: int) -> Table:
    cursor = database.execute(sql)
    if cursor.description is None:
        raise ToolError("That holds no query. Write one SELECT statement.")
    names = [column[0].replace("`", '"').replace(f" COLLATE {BY_DAY}", "") for column in cursor.description]
    table, size = Table(columns=names, rows=[]), 0
    for row in cursor:
        if len(table.rows) == most_rows or size > _MOST_CHARACTERS:
            shown = count(len(table.rows), "row")
            table.note = f"There are more than these {shown}. Narrow the query, or use COUNT and SUM for totals."
            break
        table.rows.append(list(map(_cell, row)))
        size += sum(len(str(cell)) for cell in table.rows[-1])
    return table


def _cell(value: Any) -> str | int | float | None:
    if isinstance(value, bytes):
        return f"({count(len(value), 'byte')})"
    if isinstance(value, float):
        return _tidy(value) if math.isfinite(value) else str(value)
    return f"{value[:_LONGEST_SHOWN]}… [shortened]" if isinstance(value, str) and len(value) > _LONGEST_SHOWN else value


def _tidy(value: float) -> int | float:
    """Sums of prices pick up noise in their last digits. A figure that a person could have typed is never changed."""
    kept, short = float(f"{value:.15g}"), float(f"{value:.13g}")
    if not value.is_integer():
        is_noise = kept != value and abs(value) < 1e10 and short == float(f"{value:.11g}")
        value = short if is_noise else kept
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _division_warning(database: sqlite3.Connection, exact_sql: str, table: Table, most_rows: int) -> str:
    """Dropping the fraction is sometimes meant, so the result stands, with the exact one beside it."""
    warning = "Warning: SQLite drops the fraction when it divides whole numbers. Write 1.0 * a / b to keep it."
    try:
        exact = _fetch(database, exact_sql, most_rows)
    except sqlite3.Error:
        return warning
    shown = one_line("; ".join(map(_row_text, exact.rows[:10])), 400) or "no rows"
    return "" if exact.rows == table.rows else f"{warning} With exact division the result is: {shown}"


def _text_warning(sql: str, infos: Sequence[TableInfo]) -> str:
    """SQLite adds up text without complaint, as 0, and puts "85" after "1000"."""
    columns = [column for table in infos for column in table.columns]
    for pattern, effect in (
        (_ADDED_UP, "each value was counted as the number that it starts with ('7:30' as 7), or else as 0"),
        (_COMPARED, "was compared letter by letter"),
        (_COMPARED_WITH_DATE, "was compared letter by letter, not by date or time"),
    ):
        for name in (found.strip("`") for found in pattern.findall(sql)):
            named = [column for column in columns if column.name.casefold() == name.casefold()]
            is_in_order = pattern is _COMPARED_WITH_DATE and all(column.form for column in named)
            if {column.type for column in named} == {"TEXT"} and not is_in_order:
                return f"Warning: {name} is a text column, and {effect}. Do not rely on this figure."
    return ""


def _as_text(table: Table) -> str:
    return "\n".join([_row_text(table.columns), *map(_row_text, table.rows)])


def _row_text(row: Sequence[object]) -> str:
    return " | ".join("NULL" if cell is None else str(cell) for cell in row)


def _explained(error: str, infos: Sequence[TableInfo], seconds: float) -> str:
    if error.startswith("no such column"):
        listed = "; ".join(f"{written(t.name)}({', '.join(written(c.name) for c in t.columns)})" for t in infos)
        return f"{error}. The columns are: {one_line(listed, 3000)}. Text goes in 'single quotes'."
    if error.startswith("no such table"):
        return f"{error}. The tables are: {one_line(', '.join(written(table.name) for table in infos), 3000)}."
    if error == "interrupted":
        return f"The query was stopped after {seconds:g} seconds. Make it simpler, or filter sooner."
    if "one statement" in error:
        return f"Send one statement at a time. {_READ_ONLY}"
    return _READ_ONLY if re.search("authoriz|readonly|attached", error) else f"SQLite could not run that: {error}."
