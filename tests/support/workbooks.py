"""One sheet as XLSX, XLS or ODS, with formats, formulas, merges and hidden parts."""

import csv
import io
import re
import zipfile
from dataclasses import dataclass
from datetime import date, time, timedelta
from html import escape

KINDS = ["xlsx", "xls", "ods"]


@dataclass
class Cell:
    value: object = None
    format: str = ""
    shown: str = ""
    """An ODS file holds the text that its format gives."""
    formula: str = ""
    mark: str = ""
    """Raised text after the value."""


def workbook(kind, rows, merged=(), hidden_rows=(), hidden_columns=()):
    """`merged` has the top, left, bottom and right of each range. Everything counts from 0."""
    rows = [[cell if isinstance(cell, Cell) else Cell(cell) for cell in row] for row in rows]
    write = {"xlsx": _xlsx, "xls": _xls, "ods": _ods, "csv": _csv}[kind]
    write(output := io.BytesIO(), rows, merged, hidden_rows, hidden_columns)
    return output.getvalue()


def grid(lines):
    """Rows from text such as "Item,Cost / Rent,900"."""
    rows = [line.strip().split(",") for line in lines.split(" / ")]
    return [[float(c) if re.fullmatch(r"-?\d+(\.\d+)?", c) else c or None for c in row] for row in rows]


def rewritten(content, change):
    """An XLSX file with its sheet's XML changed."""
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(output := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name).decode()) if "worksheets/sheet" in name else old.read(name))
    return output.getvalue()


def _filled(rows):
    return [(r, c, cell) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell != Cell()]


def _csv(output, rows, *_):
    lines = [[f"{c.value:.15g}" if isinstance(c.value, float) else c.value for c in row] for row in rows]
    csv.writer(text := io.StringIO()).writerows(lines)
    output.write(text.getvalue().encode())


def _xlsx(output, rows, merged, hidden_rows, hidden_columns):
    import xlsxwriter

    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Data")
        for area in merged:
            sheet.merge_range(*area, None)
        for row, column, cell in _filled(rows):
            style = book.add_format({"num_format": cell.format}) if cell.format else None
            if cell.mark:
                sheet.write_rich_string(row, column, cell.value, book.add_format({"font_script": 1}), cell.mark)
            elif cell.formula:
                sheet.write_formula(row, column, cell.formula, style, cell.value)
            else:
                sheet.write(row, column, cell.value, style)
        for row in hidden_rows:
            sheet.set_row(row, options={"hidden": True})
        for column in hidden_columns:
            sheet.set_column(column, column, options={"hidden": True})


def _xls(output, rows, merged, hidden_rows, hidden_columns):
    import xlwt

    sheet = (book := xlwt.Workbook()).add_sheet("Data", cell_overwrite_ok=True)
    for top, left, bottom, right in merged:
        sheet.merge(top, bottom, left, right)
    for row, column, cell in _filled(rows):
        if cell.mark:
            sheet.write_rich_text(row, column, [cell.value, (cell.mark, xlwt.easyfont("escapement superscript"))])
        elif cell.formula and str(cell.value).startswith("#"):
            sheet.row(row).set_cell_error(column, cell.value)
        else:
            sheet.write(row, column, cell.value, xlwt.easyxf(num_format_str=cell.format or "General"))
    for row in hidden_rows:
        sheet.row(row).hidden = True
    for column in hidden_columns:
        sheet.col(column).hidden = True
    book.save(output)


def _ods(output, rows, merged, hidden_rows, hidden_columns):
    spans = {(top, left): (bottom - top + 1, right - left + 1) for top, left, bottom, right in merged}
    hidden = ' table:visibility="collapse"'
    body = [f"<table:table-column{hidden * (n in hidden_columns)}/>" for n in range(max(map(len, rows)))]
    for r, row in enumerate(rows):
        cells = "".join(_ods_cell(cell, spans.get((r, c))) for c, cell in enumerate(row or [Cell()]))
        body.append(f"<table:table-row{hidden * (r in hidden_rows)}>{cells}</table:table-row>")
    spaces = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
        for n in ("office", "table", "text", "style", "datastyle")
    )
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {" ".join(spaces)}><office:automatic-styles><style:style style:name="up">'
            '<style:text-properties style:text-position="super 58%"/></style:style>'
            '<datastyle:time-style style:name="N1" datastyle:truncate-on-overflow="false"/>'
            '<style:style style:name="elapsed" style:data-style-name="N1"/></office:automatic-styles>'
            f'<office:body><office:spreadsheet><table:table table:name="Data">{"".join(body)}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )


def _ods_cell(cell, span):
    value = cell.value
    if value is None:
        return "<table:table-cell/>"
    if isinstance(value, str):
        about = 'office:value-type="string"'
    elif isinstance(value, date):
        about = f'office:value-type="date" office:date-value="{value.isoformat()}"'
    elif isinstance(value, time):
        about = f'office:value-type="time" office:time-value="{value:PT%HH%MM%SS}"'
    elif isinstance(value, timedelta):
        hours, minutes = divmod(value // timedelta(minutes=1), 60)
        about = f'table:style-name="elapsed" office:value-type="time" office:time-value="PT{hours:02}H{minutes:02}M00S"'
    else:
        about = f'office:value-type="{"percentage" if "%" in cell.format else "float"}" office:value="{value}"'
    if span:
        about += f' table:number-rows-spanned="{span[0]}" table:number-columns-spanned="{span[1]}"'
    if cell.formula:
        formula = re.sub(r"[A-Z]\d+(:[A-Z]\d+)?", lambda cells: f"[.{cells[0].replace(':', ':.')}]", cell.formula)
        about += f' table:formula="of:{escape(formula)}"'
    mark = f'<text:span text:style-name="up">{cell.mark}</text:span>' * bool(cell.mark)
    return f"<table:table-cell {about}><text:p>{escape(cell.shown or str(value))}{mark}</text:p></table:table-cell>"
