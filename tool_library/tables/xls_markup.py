"""What calamine leaves out of an XLS sheet. No library gives its formulas."""

import io
from collections.abc import Callable
from typing import Any

import xlrd  # type: ignore[import-untyped]

from engine.tool import StoredFile
from tool_library.tables.number_formats import BUILT_IN
from tool_library.tables.sheet import Markup
from tool_library.tables.values import raised

_SUPERSCRIPT = 1
_BY_COUNTRY = (14, 22)


def xls_markup(file: StoredFile, wants: Callable[[str], bool]) -> dict[str, Markup]:
    book = xlrd.open_workbook(
        file_contents=file.path.read_bytes(), formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    own = {key: each.format_str for key, each in book.format_map.items() if key not in _BY_COUNTRY}
    codes = [own.get(style.format_key) or BUILT_IN.get(style.format_key, "General") for style in book.xf_list]
    styles = {number: code for number, code in enumerate(codes) if code.lower() != "general" and wants(code)}
    return {sheet.name: _sheet(book, sheet, styles) for sheet in book.sheets()}


def _sheet(book: Any, sheet: Any, styles: dict[int, str]) -> Markup:
    markup = Markup(
        hidden_rows={row for row, about in sheet.rowinfo_map.items() if about.hidden},
        hidden_columns={column for column, about in sheet.colinfo_map.items() if about.hidden},
    )
    for row in range(sheet.nrows):
        for column, cell in enumerate(sheet.row(row)):
            if cell.ctype == xlrd.XL_CELL_ERROR:
                markup.texts[row][column] = xlrd.error_text_from_code.get(cell.value, "#N/A")
            elif cell.value != "" and cell.xf_index in styles:
                markup.formats[column][row] = styles[cell.xf_index]
    for (row, column), runs in sheet.rich_text_runlist_map.items():
        text = sheet.cell_value(row, column)
        for (start, font), (end, _) in zip(runs, [*runs[1:], (len(text), 0)], strict=True):
            if font < len(book.font_list) and book.font_list[font].escapement == _SUPERSCRIPT:
                markup.texts[row][column] = text = text[:start] + raised(text[start:end]) + text[end:]
    return markup
