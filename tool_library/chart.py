"""A chart for the answer. It is drawn from a query's own rows, so a model has no figure to retype."""

from dataclasses import replace
from typing import Literal

from pydantic import Field

from engine.tool import (
    Arguments,
    Chart,
    Example,
    ExampleStep,
    Options,
    Reach,
    Result,
    Supplies,
    Table,
    Tool,
    ToolError,
    ToolKind,
)
from tool_library.tables.load import tables_of
from tool_library.tables.query import run_query

_MOST_POINTS = {"bars": 40, "line": 400, "pie": 8}
_MOST_SERIES = 6
_SECONDS = 10
_NO_TABLES = "There are no spreadsheets to draw from. The agent needs the Spreadsheets tool, with a file."


class Drawing(Arguments):
    sql: str = Field(
        min_length=1, max_length=100_000, description="One SELECT statement: a column of labels, then numbers."
    )
    title: str = Field(default="", max_length=200, description="What the chart shows.")
    shape: Literal["bars", "line", "pie"] = Field(default="bars", description="A line is for change over time.")


def _build(options: Options, supplies: Supplies) -> Tool:
    def draw(call: Drawing) -> Result:
        if not supplies.files:
            raise ToolError(_NO_TABLES)
        most = _MOST_POINTS[call.shape]
        result = run_query(tables_of(supplies.files, supplies), call.sql, most + 1, _SECONDS)
        if result.table is None:
            raise ToolError(f"There is nothing to draw. {result.text}")
        if not result.sources:
            raise ToolError("The figures must come from the tables. Select them, and do not write them out.")
        if len(result.table.rows) > most:
            raise ToolError(f"A chart of this shape holds {most} rows at most. Group them, or use ORDER BY and LIMIT.")
        chart = _chart(result.table, call)
        return replace(
            result, text=f"The chart is drawn, and will appear with your answer.\n{result.text}", chart=chart
        )

    return Tool(
        "Runs a query on the spreadsheets, and draws its rows as a chart that appears with your answer.",
        Drawing,
        draw,
        seconds=_SECONDS + 5,
        reach=Reach(private="results"),
        is_empty=not supplies.files,
    )


def _chart(table: Table, call: Drawing) -> Chart:
    columns = [[row[place] for row in table.rows] for place in range(len(table.columns))]
    if len(columns) == 3 and not _are_numbers(columns[1]) and _are_numbers(columns[2]):
        labels, series = _pivoted(table)
    else:
        labels = list(map(_label, columns[0]))
        series = list(zip(table.columns[1:], columns[1:], strict=True))
        if not series or not all(_are_numbers(values) for _, values in series):
            raise ToolError("Select a column of labels first, and then only columns of numbers.")
        if len(set(labels)) < len(labels):
            raise ToolError(f"Several rows have the same {table.columns[0]}. Add them up with GROUP BY.")
    if len(series) > (1 if call.shape == "pie" else _MOST_SERIES):
        raise ToolError(f"That is {len(series)} sets of numbers, which is too many for this shape. Select fewer.")
    chart = Chart.model_validate(
        {
            "shape": call.shape if len(labels) > 1 else "bars",
            "title": call.title or f"{table.columns[-1]} by {table.columns[0]}",
            "labels": labels,
            "series": [{"name": name, "values": values} for name, values in series],
        }
    )
    shares = [value or 0 for value in chart.series[0].values]
    if chart.shape == "pie" and (min(shares) < 0 or not any(shares)):
        raise ToolError("A pie cannot show numbers below 0, or a total of 0. Use bars.")
    return chart


def _pivoted(table: Table) -> tuple[list[str], list[tuple[str, list[str | int | float | None]]]]:
    """Rows of a label, a group and a number give one series for each group."""
    cells = {(_label(label), _label(group)): value for label, group, value in table.rows}
    if len(cells) < len(table.rows):
        raise ToolError("Several rows have the same labels. Add them up with GROUP BY.")
    labels, groups = (list(dict.fromkeys(names)) for names in zip(*cells, strict=True))
    return labels, [(group, [cells.get((label, group)) for label in labels]) for group in groups]


def _are_numbers(values: list[str | int | float | None]) -> bool:
    return not any(isinstance(value, str) for value in values) and any(value is not None for value in values)


def _label(value: object) -> str:
    return "(empty)" if value is None else str(value)


CHART = ToolKind(
    id="chart",
    title="Chart",
    summary="Draws bars, a line or a pie from the rows of your spreadsheets, and puts it in the answer. "
    "It reads the files of the Spreadsheets tool.",
    build=_build,
    touches="files",
    files_of="run_sql",
    examples=[
        Example(
            "Draw the boats by kind.",
            [
                ExampleStep(
                    "Draw the count of each kind.",
                    "chart",
                    {"sql": "SELECT kind, COUNT(*) AS boats FROM boats GROUP BY kind", "title": "Boats by kind"},
                    "The chart is drawn.\nkind | boats\nTug | 3\nYacht | 14",
                )
            ],
            "Answer.",
            "There are 14 yachts and 3 tugs.",
            given="Table boats: name, kind ('Yacht', 'Tug')",
            asked="a chart of the boats of each kind",
            known="The table boats has the column kind.",
        )
    ],
)
