"""Choosing the reader for a file by its content, since exports are often given another format's name."""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from engine.tool import StoredFile, ToolError
from tool_library.support.office import damaged
from tool_library.tables.delimited import delimited_sheet
from tool_library.tables.sheet import Sheet

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_WEB_PAGE = re.compile(rb"\W*<(?:!doctype|html|head|body|meta|style|table|div|\?xml)|MIME-Version", re.IGNORECASE)


def sheets_of(file: StoredFile, on_share: Callable[[float], None], as_shown: bool = False) -> Iterator[Sheet]:
    with file.path.open("rb") as content:
        start = content.read(1_000)
    if start.startswith(_WORKBOOK_STARTS):
        from tool_library.tables.workbook import workbook_sheets

        return workbook_sheets(file, on_share, as_shown)
    if _WEB_PAGE.match(start.replace(b"\0", b"")):
        raise ToolError(
            f"“{file.name}” is a web page or XML under a spreadsheet's name. "
            "Open it in a spreadsheet program, save it as XLSX or CSV, and try again."
        )
    suffix = PurePosixPath(file.name).suffix.lower()
    is_text = start.startswith((b"\xff\xfe", b"\xfe\xff")) or not re.search(rb"[\0-\x08]", start)
    if suffix in WORKBOOKS and not (is_text and re.search(rb"[,;\t]", start)):
        raise damaged(file, suffix[1:].upper())
    return iter([delimited_sheet(file, on_share)])
