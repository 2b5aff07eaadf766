"""The notes that come with a query's result: those on each table that it read."""

import re
from collections.abc import Sequence

from engine.tool import count, one_line
from tool_library.tables.catalogue import TableInfo, without_advice

Reads = set[tuple[str, str]]
"""Each table and column that SQLite said it would read, in lower case."""

_ROOM = 2_000  # Half of what a small model is shown of a result.
_LONGEST_NOTE = 600
_SHORTEST_NOTE = 120


def tables_read(sql: str, reads: Reads, infos: Sequence[TableInfo]) -> list[TableInfo]:
    read = {table for table, _ in reads}
    # SQLite does not report a table whose only column in use is the one that it is joined by.
    has_silent_join = re.search(r"\b(?:using|natural)\b", sql, re.IGNORECASE)

    def is_read(table: TableInfo) -> bool:
        names = "|".join(map(re.escape, (table.name, *table.other_names)))
        is_joined = has_silent_join and re.search(rf"(?<![\w'])({names})(?![\w'])", sql, re.IGNORECASE)
        return bool(is_joined or table.name.casefold() in read)

    return list(filter(is_read, infos))


def notes_on(tables: Sequence[TableInfo], reads: Reads) -> list[str]:
    """A line for each table. When room is short, notes on columns that were not read go first, and the rest shrink."""
    noted = [table for table in tables if table.notes]
    return [line for table in noted if (line := _line(table, reads, max(2 * _SHORTEST_NOTE, _ROOM // len(noted))))]


def _line(table: TableInfo, reads: Reads, room: int) -> str:
    unread = [c for c in table.columns if (table.name.casefold(), c.name.casefold()) not in reads]
    beside_the_point = {note for column in unread for note in column.notes}
    notes = [one_line(without_advice(note), _LONGEST_NOTE) for note in table.notes]
    if sum(map(len, notes)) > room:
        needed = [without_advice(note) for note in table.notes if note not in beside_the_point]
        longest = _LONGEST_NOTE
        while longest > _SHORTEST_NOTE and sum(min(longest, len(note)) for note in needed) > room:
            longest -= 20
        notes = [one_line(note, longest) for note in needed]
    kept = len(notes)
    while kept > 1 and sum(map(len, notes[:kept])) > room:
        kept -= 1
    rest = [f"And {count(len(notes) - kept, 'more note')}: query fewer columns to see them."] * (kept < len(notes))
    return " ".join([f"Notes on {table.name}:", *notes[:kept], *rest] if notes else [])
