"""Writing tables as XLSX or CSV. Text stays text: no cell can become a formula or a link."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from engine.sheets.sheet import Row, Sheet
from engine.support.text import as_cell, key_of
from engine.tool import Chart
from engine.values.fields import shown

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_LONGEST_CELL, _SHORTENED = 32_767, "… [shortened]"  # Excel's own limit.
_PLAIN_NUMBER = re.compile(r"\s*[-+]?[$€£]?\d[\d., ]*%?\s*")
_CHART_TYPES = {"bars": "column", "line": "line", "pie": "pie"}


def with_results(sheet: Sheet, rows: Iterable[Row]) -> Iterator[Sequence[Any]]:
    """The sheet as it came, with the agent's columns after its own."""
    heading, fields = sheet.plan.heading, [field.name for field in sheet.plan.start.agent.output]
    taken, names = set(map(key_of, heading.columns)), list[str]()
    for name in ("answer", *fields, "ending", "cost_usd", "note"):
        while key_of(name) in taken:
            name += " (agent)"
        names.append(name)
        taken.add(key_of(name))
    yield from heading.top[:-1]
    yield [*heading.top[-1], *names]
    for row in rows:
        if result := row.result:
            values = [(result.output or {}).get(name) for name in fields]
            cost = result.cost_usd and round(result.cost_usd, 6)
            yield [*row.cells, result.answer, *map(_one_cell, values), result.ending, cost, result.note]
        else:
            yield [*row.cells, *[None] * (1 + len(fields)), None if row.state == "blank" else "not_run", None, None]


def write_csv(file: IO[bytes], rows: Iterable[Sequence[Any]], separator: str = ",") -> None:
    """With a byte order mark, without which Excel does not read UTF-8."""

    def written(cell: Any) -> object:
        cell = cell[0] if isinstance(cell, tuple) else cell
        if isinstance(cell, float) and separator == ";":  # Where a sheet has semicolons, its decimals have commas.
            return repr(cell).replace(".", ",")
        return cell if isinstance(cell, str) and _PLAIN_NUMBER.fullmatch(cell) else as_cell(cell)

    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    csv.writer(text, delimiter=separator).writerows(map(written, row) for row in rows)
    text.detach()


def write_xlsx(file: IO[bytes], rows: Iterable[Sequence[Any]], names_at: int = 0, chart: Chart | None = None) -> None:
    """A `chart` is of these rows: their first column, and one more for each of its series."""
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        sheet, bold, formats = book.add_worksheet("Sheet1"), book.add_format({"bold": True}), dict[str, Any]()
        sheet.set_column(0, 100, 18)
        sheet.freeze_panes(names_at + 1, 0)
        for number, row in enumerate(rows):
            for place, cell in enumerate(row):
                look = bold if number == names_at else None
                if isinstance(cell, tuple):
                    _, cell, code = cell
                    look = formats[code] = formats.get(code) or book.add_format({"num_format": code or "General"})
                if isinstance(cell, bool):
                    sheet.write_boolean(number, place, cell, look)
                elif isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < 10**15):
                    sheet.write_number(number, place, cell, look)
                elif text := "" if cell is None else str(cell):
                    _write_text(sheet, number, place, text, look)
        if chart:
            sheet.insert_chart(1, len(chart.series) + 2, _drawn(book, chart))


def _write_text(sheet: Any, row: int, column: int, text: str, look: Any) -> None:
    if len(text) > _LONGEST_CELL:
        text = text[: _LONGEST_CELL - len(_SHORTENED)] + _SHORTENED
    # The library takes text of this shape for its own markup, and would write it unescaped.
    sheet.write_string(row, column, f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text, look)


def _drawn(book: Any, chart: Chart) -> Any:
    drawn, last = book.add_chart({"type": _CHART_TYPES[chart.shape]}), len(chart.labels)
    for place in range(1, len(chart.series) + 1):
        ranges = {"categories": ["Sheet1", 1, 0, last, 0], "values": ["Sheet1", 1, place, last, place]}
        drawn.add_series({"name": ["Sheet1", 0, place], **ranges})
    drawn.set_title({"name": chart.title.replace("!", "！")})  # With that sign, it could be read as a cell's address.
    return drawn


def _one_cell(value: Any) -> Any:
    return shown(value) if isinstance(value, list | bool) else value
