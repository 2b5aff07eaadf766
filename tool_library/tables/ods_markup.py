"""What calamine leaves out of an ODS sheet. Each cell holds the text that it shows, which tells its format."""

import re
import zipfile
from datetime import timedelta
from typing import Any

from lxml import etree

from engine.tool import StoredFile
from tool_library.tables.formulas import summarises
from tool_library.tables.sheet import MOST_COLUMNS, Markup, check_size
from tool_library.tables.values import TRIANGLES, raised

_TABLE, _OFFICE, _TEXT, _STYLE, _NUMBER = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("table", "office", "text", "style", "datastyle")
)
_FIGURE = re.compile(r"\d(?:[\d.,\s'’]*\d)?(?:E[+-]\d+)?")
_TIME = re.compile(r"(-?)P(?:(\d{1,6})D)?T(?:(\d{1,7})H)?(?:(\d{1,7})M)?(?:(\d{1,9}(?:\.\d+)?)S)?")
_MOST_HIDDEN = 1 << 20  # The empty rest of a sheet may be hidden as one repeated row.


def ods_markup(file: StoredFile, as_shown: bool) -> dict[str, Markup]:
    sheets: dict[str, Markup] = {}
    markup, superscripts, row, column, width = Markup(), set[str](), 0, 0, 0
    tags = [f"{_STYLE}style", f"{_TABLE}table", f"{_TABLE}table-row", f"{_TABLE}table-column", f"{_NUMBER}time-style"]
    elapsed, elapsed_columns = set[str](), set[int]()  # The styles whose hours go past 24, and the columns in them.
    with zipfile.ZipFile(file.path) as archive, archive.open("content.xml") as content:
        for _, element in etree.iterparse(content, tag=tags, resolve_entities=False):
            is_hidden = element.get(f"{_TABLE}visibility", "visible") != "visible"
            if element.tag == tags[0]:
                if any(re.match("super|[1-9]", part.get(f"{_STYLE}text-position", "")) for part in element):
                    superscripts.add(element.get(f"{_STYLE}name"))
                if element.get(f"{_STYLE}data-style-name") in elapsed:
                    elapsed.add(element.get(f"{_STYLE}name"))
            elif element.tag == tags[4]:
                if element.get(f"{_NUMBER}truncate-on-overflow") == "false":
                    elapsed.add(element.get(f"{_STYLE}name"))
            elif element.tag == tags[1]:
                elapsed_columns.clear()
                sheets[element.get(f"{_TABLE}name")] = markup
                markup, row, column, width = Markup(), 0, 0, 0
            elif element.tag == tags[2]:
                rows = range(row, row := row + int(element.get(f"{_TABLE}number-rows-repeated", 1)))
                markup.hidden_rows.update(rows[: _MOST_HIDDEN * is_hidden])
                for cell, columns in _cells(element):
                    check_size(file.name, row, width := max(width, columns.stop))
                    _read(cell, rows, columns, markup, superscripts, as_shown)
                    if (value := cell.get(f"{_OFFICE}time-value")) and not as_shown:
                        style = cell.get(f"{_TABLE}style-name")
                        is_elapsed = style in elapsed if style else columns[0] in elapsed_columns
                        _read_duration(value, is_elapsed, rows, columns, markup)
            else:
                columns = range(column, column := column + int(element.get(f"{_TABLE}number-columns-repeated", 1)))
                markup.hidden_columns.update(columns[: 20 * MOST_COLUMNS * is_hidden])
                if element.get(f"{_TABLE}default-cell-style-name") in elapsed:
                    elapsed_columns.update(columns[: 20 * MOST_COLUMNS])
            element.clear()
    return sheets


def _cells(row: Any) -> list[tuple[Any, range]]:
    cells, column = [], 0
    for cell in row:
        columns = range(column, column := column + int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
        if len(cell) or cell.get(f"{_OFFICE}value-type") or cell.get(f"{_TABLE}formula"):
            cells.append((cell, columns))
    return cells


def _read(cell: Any, rows: range, columns: range, markup: Markup, superscripts: set[str], as_shown: bool) -> None:
    down, across = (int(cell.get(f"{_TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns"))
    if down * across > 1:
        markup.merges.append((rows[0], columns[0], rows[0] + down - 1, columns[0] + across - 1))
    has_raised = False
    for span in cell.iter(f"{_TEXT}span") if superscripts else ():
        if span.get(f"{_TEXT}style-name") in superscripts:
            span.text, has_raised = raised(span.text or ""), True
    for space in cell.iter(f"{_TEXT}s"):
        space.text = " "
    text = "\n".join("".join(line.itertext()) for line in cell.iterfind(f"{_TEXT}p")).strip()
    kind, formula = cell.get(f"{_OFFICE}value-type"), cell.get(f"{_TABLE}formula", "")
    if formula:
        markup.lacks_results |= not (kind or len(cell))
        plain = re.sub(r"^\w+:|\[\.|(?<=:)\.|\]", "", formula).replace("[", "!")  # What is left is in another sheet.
        if (is_summary := summarises(plain, columns[0])) is not None:
            markup.formula_rows[rows[0]] = is_summary or markup.formula_rows.get(rows[0], False)
    is_error = formula and text.startswith(("#", "Err:"))
    if text and (has_raised or is_error or text in ("TRUE", "FALSE") or (as_shown and kind != "string")):
        for row in rows:
            markup.texts[row].update(dict.fromkeys(columns, text))
    elif kind in ("float", "percentage", "currency") and (code := _format(cell.get(f"{_OFFICE}value"), kind, text)):
        for column in columns:
            markup.formats[column].update(dict.fromkeys(rows, code))


def _read_duration(value: str, is_elapsed: bool, rows: range, columns: range, markup: Markup) -> None:
    """A time of day is stored in the same way, and only its style or its size tells them apart."""
    if found := _TIME.fullmatch(value):
        days, hours, minutes, seconds = (float(part or 0) for part in found.groups()[1:])
        span = timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds) * (-1 if found[1] else 1)
        for row in rows if is_elapsed or span.days else ():
            markup.durations[row].update(dict.fromkeys(columns, span))


def _format(value: str | None, kind: str, text: str) -> str:
    """As much of an Excel format as bears on the number's meaning."""
    if kind == "percentage":
        return "0.0%"
    if not value or text == value or not (figure := _FIGURE.search(text)):
        return ""
    number, digits = abs(float(value)), re.sub(r"\D", "", text)
    if re.fullmatch(r"[^.,/]*", text) and int(digits) == number and re.match(r"\D*0\d|.*\d\W*-\d", text):
        return re.sub(r"\d", "0", re.sub(r"\D+", r'"\g<0>"', text))
    before_point = re.sub(r"[.,]\d\d?$", "", figure[0])
    whole, decimals = int(re.sub(r"\D", "", before_point)), ".00"[: len(figure[0]) - len(before_point)]
    scales = (
        n for n in (1, 2, 3) if 0 < 100 * whole < number and "E" not in figure[0] and abs(number / 1000**n - whole) < 1
    )
    commas = "," * next(scales, 0)
    before, after = text[: figure.start()].strip(f"-−( {TRIANGLES}"), text[figure.end() :].strip("-) ")
    has_unit = (before or after) and not re.search(r"[\d/]", after)
    return f'"{before}"#,##0{decimals}{commas}"{after}"' if commas or has_unit else ""
