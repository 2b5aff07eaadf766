"""A tool from a few typed or pasted rows."""

import csv
import difflib
import io
import re
import unicodedata
from functools import partial

from pydantic import Field

from engine.tool import Json, Options, Reach, Result, Supplies, Tool, ToolError, ToolKind, one_line
from tool_library.support.schemas import Argument, object_of
from tool_library.tables.delimited import separator_of

_MOST_MATCHES = 20


class Rows(Options):
    rows: str = Field(min_length=1, max_length=100_000)
    """The columns' names, then a row on each line. The first column is what is looked up."""


def parsed(text: str) -> list[list[str]]:
    lines = io.StringIO(text.lstrip("\ufeff"), newline="").readlines()
    lines = [re.sub(r"^\s*\||\|(?=\s*$)", "", line) for line in lines]  # As in a Markdown table.
    reader = csv.reader(lines, delimiter=separator_of(lines[:1]), skipinitialspace=True, strict=True)
    try:
        numbered = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
        rows = {line: row for line, row in numbered if "".join(row).strip(" -:")}
    except csv.Error:
        raise ToolError(f"a quotation mark is out of place or never closed, by line {reader.line_num}.") from None
    names = next(iter(rows.values()), [])
    if len(rows) < 2 or len(names) < 2:
        raise ToolError("it needs a line of at least two column names, and a row below. Put commas between the cells.")
    for line, row in rows.items():
        if any(row[len(names) :]):
            raise ToolError(
                f"line {line} has {len(row)} cells, but there are {len(names)} columns. "
                "Put quotes round any value that holds a comma."
            )
    return [[*row, *[""] * len(names)][: len(names)] for row in rows.values()]


def _build(options: Rows, supplies: Supplies) -> Tool:
    names, *rows = parsed(options.rows)
    examples = one_line(", ".join(row[0] for row in rows[:3]), 120)
    schema, _ = object_of([Argument(names[0].lower(), {"type": "string", "description": f"Such as {examples}."}, True)])
    description = f"Looks up {', '.join(names[1:])} by {names[0]}."
    return Tool(description, schema, partial(_look_up, names, rows), reach=Reach(private="results"))


def _look_up(names: list[str], rows: list[list[str]], call: Json) -> Result:
    [asked] = call.values()
    text, is_found = rows_for(asked, names, rows)
    return Result(text, is_empty=not is_found)


def rows_for(asked: str, names: list[str], rows: list[list[str]]) -> tuple[str, bool]:
    """What the model is told, and whether any row was found."""
    wanted = _plain(asked)
    tests = (
        lambda row: row[0].casefold() == asked.strip().casefold(),
        lambda row: _plain(row[0]) == wanted,
        lambda row: wanted in map(_plain, row),
        lambda row: f" {wanted} " in f" {_plain(row[0])} " or f" {_plain(row[0])} " in f" {wanted} ",
    )
    for test in tests if wanted else tests[:1]:
        if found := list(filter(test, rows)):
            lines = [
                ", ".join(f"{name}: {cell}" for name, cell in zip(names, row, strict=True) if cell) for row in found
            ]
            more = [f"And {len(lines) - _MOST_MATCHES} more."] if len(lines) > _MOST_MATCHES else []
            return "\n".join([*lines[:_MOST_MATCHES], *more]), True
    keys = [row[0] for row in rows]
    offered = ", ".join(keys if len(keys) <= _MOST_MATCHES else difflib.get_close_matches(asked[:100], keys, 8, 0))
    return f"There is no row for “{one_line(asked, 80)}”. There are rows for: {offered}.", False


def _plain(text: str) -> str:
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return " ".join(re.findall(r"\w+", unaccented.casefold()))


LOOKUP_TABLE = ToolKind(
    id="lookup_table",
    title="Lookup table",
    summary="Rows that you type or paste. The model names a row, and gets the rest of it.",
    build=_build,
    options=Rows,
    shelf="own",
)
