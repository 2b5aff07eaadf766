"""Questions about spreadsheets, in SQL."""

from functools import partial

from pydantic import Field

from engine.tool import (
    Arguments,
    Example,
    ExampleStep,
    Json,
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
from tool_library.attachments import contents
from tool_library.tables.catalogue import as_schema, described
from tool_library.tables.load import SUFFIXES, tables_of
from tool_library.tables.mentions import conditions_for, query_for_named_row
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
    infos = tables_of(supplies.files, supplies).infos
    return Tool(
        "Runs one read-only SQLite query on the spreadsheets, to find, count or add up their rows.\n"
        f"Sample values are in brackets.\n{described(infos)}",
        Query,
        lambda call: run_query(tables_of(supplies.files, supplies), call.sql, options.rows, options.seconds),
        seconds=options.seconds + 5,
        reach=Reach(private="description"),  # It holds sample values.
        first_look=partial(_named_row, supplies),
        contents=as_schema(infos),
        hint=lambda task: conditions_for(tables_of(supplies.files, supplies), task),
    )


def _named_row(supplies: Supplies, task: str) -> Json | None:
    query = query_for_named_row(tables_of(supplies.files, supplies), task)
    return {"sql": query} if query else None


def _prepare(file: StoredFile, supplies: Supplies) -> Report:
    tables = tables_of([file], supplies).infos
    sizes = f"{count(sum(table.rows for table in tables), 'row')}, {count(len(tables[0].columns), 'column')}"
    if len(tables) == 1:
        return Report(f"Table {tables[0].name}: {sizes}", tables[0].notes)
    notes = [f"{table.name}: {note}" for table in tables for note in table.notes]
    return Report(f"{count(len(tables), 'table')}, {count(sum(table.rows for table in tables), 'row')}", notes)


RUN_SQL = ToolKind(
    id="run_sql",
    title="Spreadsheets",
    summary="Answers questions about your CSV, Excel, ODS and SQLite files, in SQL. It cannot change them. "
    "Until you give it files, it has a sample shop.",
    build=_build,
    options=Settings,
    touches="files",
    reader=Reader(_prepare, SUFFIXES, samples=["sample-shop.sqlite"], attach=contents.of_spreadsheet, is_tabular=True),
    examples=[
        Example(
            "What did the levy bring in?",
            [
                ExampleStep(
                    "Count the rows of boats whose kind is Yacht, times 6.",
                    "run_sql",
                    "SELECT 6 * COUNT(*) FROM boats WHERE kind = 'Yacht'",
                    "84",
                )
            ],
            "Answer.",
            "It brought in 84.",
            given="Documents: Each yacht pays a levy of 6.\nTable boats: name, kind ('Yacht', 'Tug')",
            asked="the levy from all yachts",
            known="It is 6 for each. The table boats has the column kind.",
        )
    ],
)
