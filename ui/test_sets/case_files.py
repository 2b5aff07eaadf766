"""Reading a file of test cases, for the Tests page and the command line alike."""

import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from engine.errors import UserError
from engine.spec import AgentSpec
from engine.test_sets.cases import Columns
from engine.tool import ToolError
from engine.values.supplies import StoredFile
from tool_library.tables.records import Records, read_records


def read_cases(name: str, content: bytes, agent: AgentSpec | None = None, has_header: bool = True) -> Records:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        (path := Path(folder) / "cases").write_bytes(content)
        try:
            return read_records(StoredFile(name, "", path), partial(has_usual_names, agent), has_header)
        except ToolError as error:
            raise UserError(str(error)) from error


def has_usual_names(agent: AgentSpec | None, row: Sequence[str]) -> bool:
    columns = Columns.among(row, agent)
    return columns.has_task and columns.has_expected
