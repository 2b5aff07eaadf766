"""Reading a file of test cases, for the Tests page and the command line alike."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from engine.errors import UserError
from engine.test_sets.cases import EXPECTED_NAMES, TASK_NAMES, column_for
from engine.tool import ToolError
from engine.values.supplies import StoredFile
from tool_library.tables.records import Records, read_records


def read_cases(name: str, content: bytes, has_header: bool = True) -> Records:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        (path := Path(folder) / "cases").write_bytes(content)
        try:
            return read_records(StoredFile(name, "", path), _is_header, has_header)
        except ToolError as error:
            raise UserError(str(error)) from error


def usual_columns(columns: Sequence[str]) -> tuple[str | None, str | None]:
    return column_for(TASK_NAMES, columns), column_for(EXPECTED_NAMES, columns)


def _is_header(row: Sequence[str]) -> bool:
    return all(usual_columns(row))
