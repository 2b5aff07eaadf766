"""Questions about spreadsheets, in SQL."""

from pydantic import Field

from engine.tool import (
    Arguments,
    Example,
    ExampleStep,
    Options,
    Reach,
    Reader,
    Report,
    Result,
    StoredFile,
    Supplies,
    Tool,
    ToolKind,
    count,
)
from tool_library.tables.catalogue import described
from tool_library.tables.load import SUFFIXES, tables_of
from tool_library.tables.query import run_query

_NO_TABLES = "There are no spreadsheets or tables to query. Use another tool, or say that you do not have the data."


class Settings(Options):
    rows: int = Field(default=100, ge=1, le=1_000, title="Rows in a result, at most")
    seconds: int = Field(default=10, ge=1, le=300, title="Seconds for a query, at most")


class Query(Arguments):
    sql: str = Field(min_length=1, max_length=100_000, description="One SELECT statement.")


def _build(options: Settings, supplies: Supplies) -> Tool:
    if not supplies.files:
        return Tool(_NO_TABLES, Query, lambda _: Result(_NO_TABLES, is_empty=True), reach=Reach(), is_empty=True)
    tables = described(tables_of(supplies.files, supplies).infos)
    return Tool(
        f"Runs one read-only SQLite query. Sample values are in brackets.\n{tables}",
        Query,
        lambda call: run_query(tables_of(supplies.files, supplies), call.sql, options.rows, options.seconds),
        seconds=options.seconds + 5,
        reach=Reach(private="description"),  # It holds sample values.
    )


def _prepare(file: StoredFile, supplies: Supplies) -> Report:
    tables = tables_of([file], supplies).infos
    sizes = f"{count(sum(table.rows for table in tables), 'row')}, {count(len(tables[0].columns), 'column')}"
    if len(tables) == 1:
        return Report(f"Table {tables[0].name}: {sizes}", tables[0].notes)
    notes = [f"{table.name}: {note}" for table in tables for note in table.notes]
    return Report(f"{count(len(tables), 'table')}, {count(sum(table.rows for table in tables), 'row')}", notes)


def _example(task: str, thought: str, sql: str, result: str, answer: str) -> Example:
    return Example(task, [ExampleStep(thought, "run_sql", sql, result)], "The query gave it, so I can answer.", answer)


RUN_SQL = ToolKind(
    id="run_sql",
    title="Spreadsheets",
    summary="Answers questions about your CSV, Excel, ODS and SQLite files, in SQL. It cannot change them. "
    "Until you give it files, it has a sample shop.",
    build=_build,
    options=Settings,
    touches="files",
    reader=Reader(_prepare, SUFFIXES, samples=["sample-shop.sqlite"]),
    examples=[
        _example(
            "How many boats are from Tessel?",
            "I need to count rows of the table boats.",
            "SELECT COUNT(*) FROM boats WHERE port = 'Tessel'",
            "COUNT(*)\n14",
            "14 boats are from Tessel.",
        ),
        _example(
            "How many boats are there for each kind?",
            "I need to count rows for each kind in the table boats.",
            "SELECT kind, COUNT(*) FROM boats GROUP BY kind ORDER BY 2 DESC",
            "kind | COUNT(*)\nyacht | 21\nferry | 8\ntug | 3",
            "There are 21 yachts, 8 ferries and 3 tugs.",
        ),
        _example(
            "What is the total fee for each port?",
            "I need to add up fee for each port in the table boats.",
            "SELECT port, SUM(fee) FROM boats GROUP BY port ORDER BY 2 DESC",
            "port | SUM(fee)\nTessel | 910\nOrl | 245",
            "Tessel has 910 and Orl has 245.",
        ),
    ],
)
