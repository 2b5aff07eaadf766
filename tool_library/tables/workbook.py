"""The sheets of an XLSX, XLS or ODS workbook, with the values that its formulas last had."""

import zipfile
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from engine.tool import StoredFile, ToolError
from tool_library.support.office import check_package, damaged
from tool_library.tables.number_formats import IN_HOURS, Meaning, meaning, shown
from tool_library.tables.sheet import Cell, Markup, Row, Saved, Sheet, text

MOST_UNPACKED = 1_000_000_000
_NO_RESULTS = (
    "Some formulas have no saved result, so their cells are empty. "
    "Open the workbook in a spreadsheet program and save it again."
)
_DAY_0 = datetime(1899, 12, 30)  # noqa: DTZ001
_ENCRYPTED = "EncryptedPackage".encode("utf_16_le")


def workbook_sheets(file: StoredFile, on_share: Callable[[float], None], as_shown: bool) -> Iterator[Sheet]:
    """`as_shown` gives every cell as the text that a person sees."""
    kind = "XLSX"
    try:
        markups = _markups(file, kind := _kind(file), as_shown)
        on_share(0)
        with file.path.open("rb") as content:
            book = CalamineWorkbook.from_filelike(content)
        for about in book.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and (sheet := book.get_sheet_by_name(about.name)):
                markup = markups.get(about.name, Markup())
                markup.merges += [(*first, *last) for first, last in sheet.merged_cell_ranges or []]
                notes = [_NO_RESULTS] * markup.lacks_results
                notes += ["This sheet is hidden in the workbook."] * (about.visible != SheetVisibleEnum.Visible)
                left = sheet.start[1] if sheet.start else 0
                rows = partial(_rows, sheet, markup, left, as_shown, on_share)
                saved = partial(_as_saved, sheet, markup, left, rows)
                yield Sheet(about.name, rows, notes=notes, markup=markup, left=left, as_saved=saved)
    except (ToolError, MemoryError):
        raise
    except Exception as error:  # ZIP, XML and each reader have errors of their own.
        if isinstance(error, PasswordError) or "encrypted" in str(error) or _has_password(file):
            raise ToolError(f"“{file.name}” has a password. Save it with none, and try again.") from error
        raise damaged(file, kind) from error


def _kind(file: StoredFile) -> str:
    """By its content, since names often lie."""
    with file.path.open("rb") as content:
        if content.read(2) != b"PK":
            return "XLS"
    check_package(file, "ODS" if PurePosixPath(file.name).suffix.lower() == ".ods" else "XLSX", MOST_UNPACKED)
    with zipfile.ZipFile(file.path) as archive:
        return "ODS" if "mimetype" in archive.namelist() else "XLSX"


def _has_password(file: StoredFile) -> bool:
    if not zipfile.is_zipfile(file.path):
        return _ENCRYPTED in file.path.read_bytes()
    try:
        with zipfile.ZipFile(file.path) as archive:
            return b"encryption-data" in archive.read("META-INF/manifest.xml")
    except (KeyError, zipfile.BadZipFile):
        return False


def _markups(file: StoredFile, kind: str, as_shown: bool) -> dict[str, Markup]:
    def wants(code: str) -> bool:
        return as_shown or code == "@" or meaning(code) != Meaning()

    if kind == "ODS":
        from tool_library.tables.ods_markup import ods_markup

        return ods_markup(file, as_shown)
    if kind == "XLS":
        from tool_library.tables.xls_markup import xls_markup

        return xls_markup(file, wants)
    from tool_library.tables.xlsx_markup import xlsx_markup

    return xlsx_markup(file, wants)


def _rows(sheet: Any, markup: Markup, left: int, as_shown: bool, on_share: Callable[[float], None]) -> Iterator[Row]:
    for number, values in enumerate(sheet.iter_rows() if sheet.start else ()):
        if number % 20_000 == 19_999:
            on_share(number / sheet.end[0])
        for column, duration in markup.durations[number].items() if number in markup.durations else ():
            if 0 <= column - left < len(values):
                values[column - left] = duration
        if as_shown:
            codes = (markup.formats.get(place, {}).get(number) for place in range(left, left + len(values)))
            row: Row = list(map(_shown, values, codes))
        else:
            row = [v if type(v) is float else v.strip() if type(v) is str else _cell(v) for v in values]
            if timedelta in map(type, values):
                for place, value in enumerate(values):
                    if type(value) is timedelta:
                        row[place], markup.formats[left + place][number] = value.total_seconds() / 3600, IN_HOURS
        for column, own in markup.texts[number].items() if number in markup.texts else ():
            if 0 <= column - left < len(row):
                row[column - left] = own.strip()
        yield row


def _as_saved(sheet: Any, markup: Markup, left: int, rows: Callable[[], Iterator[Row]]) -> Iterator[list[Saved]]:
    for number, (values, seen) in enumerate(zip(sheet.iter_rows() if sheet.start else (), rows(), strict=True)):
        codes = (markup.formats.get(place, {}).get(number, "") for place in range(left, left + len(values)))
        yield list(map(_saved, values, map(text, seen), codes))


def _saved(value: Any, seen: str, code: str) -> Saved:
    """A workbook stores dates and times as numbers of days."""
    match value:
        case str():
            return value if value.strip() == seen else seen
        case datetime():
            return seen, (value - _DAY_0) / timedelta(days=1), code or "yyyy-mm-dd hh:mm:ss"
        case date():
            return seen, (value - _DAY_0.date()).days, code or "yyyy-mm-dd"
        case time():
            return seen, (datetime.combine(_DAY_0, value) - _DAY_0) / timedelta(days=1), code or "hh:mm:ss"
        case timedelta():
            return seen, value / timedelta(days=1), code or "[h]:mm:ss"
    return seen, value, code


def _shown(value: Any, code: str | None) -> str:
    if isinstance(value, str):
        return value.strip()
    return shown(value, code) if code and not isinstance(value, bool) else text(_cell(value))


def _cell(value: Any) -> Cell:
    match value:
        case datetime():
            return value.isoformat(" ", "seconds")
        case date() | time():
            return value.isoformat()
        case bool():
            return str(value).upper()
        case timedelta():  # Python would write 37:30:00 as "1 day, 13:30:00".
            return shown(value, "[h]:mm:ss")
    return float(value)
