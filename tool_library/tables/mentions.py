"""The cells that a task mentions, as in "booking TK-1064". A small model would rather guess where they are."""

import re
import sqlite3
import time
from contextlib import suppress
from typing import NamedTuple

from tool_library.support import derived
from tool_library.tables.catalogue import for_small_model, quoted
from tool_library.tables.load import Tables

_WORD = re.compile(r"\w+(?:[-/.&]\w+)*")
_MOST_WORDS_IN_A_NAME = 3
_SHORTEST_NAME = 3
_MOST_MENTIONS = 6
_SECONDS = 2


class _Mention(NamedTuple):
    table: str
    condition: str
    rows: int


def query_for_named_row(tables: Tables, task: str) -> str:
    """Empty unless the task names a value that only one row has."""
    named = (mention for mention in _mentions(tables, task) if mention.rows == 1)
    return next((f"SELECT * FROM {mention.table} WHERE {mention.condition}" for mention in named), "")


def conditions_for(tables: Tables, task: str) -> str:
    mentions = [mention for mention in _mentions(tables, task) if mention.rows > 1]
    listed = "; ".join(f"{mention.table}.{mention.condition}" for mention in mentions)
    return listed and f"If you need the spreadsheet, these words of the task are values in it: {listed}"


def _mentions(tables: Tables, task: str) -> list[_Mention]:
    """The longest first."""
    names, found, deadline = _names_in(task), list[tuple[str, _Mention]](), time.monotonic() + _SECONDS
    marks = ", ".join("?" * len(names))
    with derived.reading(tables.path) as database, suppress(sqlite3.OperationalError):  # Out of time.
        database.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
        for table in tables.infos if names else ():
            # A number is a name only in the first column, where ids are kept.
            for column in (c for c in table.columns if not c.form and (c.type == "TEXT" or c is table.columns[0])):
                name = quoted(column.name)
                matching = f"FROM {quoted(table.name)} WHERE {name} COLLATE NOCASE IN ({marks}) GROUP BY {name}"
                for value, rows in database.execute(f"SELECT quote({name}), count(*) {matching}", names):
                    condition = f"{for_small_model(column.name)} = {value}"
                    found.append((value, _Mention(for_small_model(table.name), condition, rows)))
    return [mention for _, mention in sorted(found, key=lambda pair: -len(pair[0]))[:_MOST_MENTIONS]]


def _names_in(task: str) -> list[str]:
    words = _WORD.findall(task)
    runs = (" ".join(words[at : at + size + 1]) for at in range(len(words)) for size in range(_MOST_WORDS_IN_A_NAME))
    names = (name for run in runs for name in (run, run.removesuffix("s"), run.removesuffix("es")))
    return [name for name in dict.fromkeys(names) if len(name) >= _SHORTEST_NAME]
