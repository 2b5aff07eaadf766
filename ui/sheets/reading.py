"""Reading a sheet of tasks, for the Use tab and the command line alike."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.errors import UserError
from engine.inventory.collections import file_name
from engine.sheets.sheet import ATTACHMENT_NAMES, MOST_ROWS, TASK_NAMES, Cell, Heading
from engine.spec import AgentSpec
from engine.tool import StoredFile, ToolError
from tool_library.tables.untouched import read_untouched


@dataclass(frozen=True)
class SheetFile:
    heading: Heading
    rows: list[list[Cell]]
    notes: list[str]


def read_sheet(name: str, content: bytes, agent: AgentSpec, named: Sequence[str] = ()) -> SheetFile:
    known = [*TASK_NAMES, *ATTACHMENT_NAMES, *(field.name for field in agent.inputs), *named]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        (path := Path(folder) / "sheet").write_bytes(content)
        try:
            read = read_untouched(StoredFile(name := file_name(name), "", path), known, MOST_ROWS)
        except ToolError as error:
            raise UserError(str(error)) from error
    if not read.rows:
        raise UserError(f"“{name}” has no rows under its first. Put the columns' names first, and a task in each row.")
    return SheetFile(
        Heading(name=name, columns=read.columns, top=read.top, separator=read.separator), read.rows, read.notes
    )
