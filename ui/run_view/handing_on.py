"""What can be taken from a run: a table as a workbook, and a look at a file."""

import csv
import io
import itertools
from collections.abc import Sequence
from html import escape
from pathlib import Path, PurePosixPath

from engine.errors import UserError
from engine.tool import Chart, Table
from engine.tools.blobs import Blobs
from engine.values.event_parts import Json
from ui.run_view.extras import Extras
from ui.run_view.markdown import to_html
from ui.sheets.writing import write_xlsx
from ui.widgets.downloadable import is_sheet

_LONGEST_PREVIEW, _ROWS_PREVIEWED = 100_000, 200


def workbook(table: Table, chart: Chart | None = None) -> bytes:
    """With a chart, the rows are those that were drawn, and the chart is one that a spreadsheet can edit."""
    rows: list[Sequence[object]] = [table.columns, *table.rows]
    if chart:
        rows = [[table.columns[0], *(series.name for series in chart.series)]]
        rows += [list(row) for row in zip(chart.labels, *(series.values for series in chart.series), strict=True)]
    write_xlsx(file := io.BytesIO(), [*rows, *([[], [table.note]] if table.note else [])], chart=chart)
    return file.getvalue()


def file_of(extras: Extras, blobs: Blobs, sha256: str, only_written: bool = False) -> tuple[Path, str]:
    """Its path and its name."""
    name = (extras.written_names if only_written else extras.file_names).get(sha256)
    if name is None or not (path := blobs.path(sha256)).is_file():
        raise UserError("This run has no such file.")
    return path, name


def preview(path: Path, name: str) -> Json:
    """As a page of a source. Nothing in it can run, or fetch anything: a web page is shown as its text."""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        text, is_cut = file.read(_LONGEST_PREVIEW), bool(file.read(1))
    if is_sheet(name):
        separator = max("\t;,", key=text.partition("\n")[0].count)
        rows = list(
            itertools.islice(
                csv.reader(io.StringIO(text.replace("\0", ""), newline=""), delimiter=separator), _ROWS_PREVIEWED + 1
            )
        )
        html, is_cut = _table_html(rows[:_ROWS_PREVIEWED]), is_cut or len(rows) > _ROWS_PREVIEWED
    else:
        html = (
            to_html(text)
            if PurePosixPath(name).suffix.lower() in (".md", ".markdown")
            else f"<pre>{escape(text)}</pre>"
        )
    notes = ["This is only its start. The download has all of it."] * is_cut
    return {"file": name, "sha256": path.name, "page": 1, "pages": 1, "passages": [], "notes": notes, "html": html}


def _table_html(rows: list[list[str]]) -> str:
    tags = itertools.chain(["th"], itertools.repeat("td"))
    lines = ("".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) for tag, row in zip(tags, rows, strict=False))
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"
