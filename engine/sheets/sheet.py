"""A sheet of tasks: its cells as they were saved, which columns give the agent what, and what came of each row."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal

from pydantic import BaseModel, Field

from engine.errors import UserError
from engine.events import Start
from engine.runs.batch_runner import Calls
from engine.spec import AgentSpec, PinnedFile, Text
from engine.support.text import key_of, one_line, paragraphs
from engine.values.fields import named
from engine.values.task import Task

MOST_ROWS = 50_000
TASK_NAMES = ("task", "question", "prompt", "input", "query", "ticket", "message", "text", "body", "request")
ATTACHMENT_NAMES = ("attachment", "attachments")

Cell = str | tuple[str, float | bool, str]
"""Text, or a workbook's other cell: as it is shown, as it is stored, and its number format."""
State = Literal["blank", "new", "queued", "answered", "failed"]


def shown(cell: Cell) -> str:
    return cell if isinstance(cell, str) else cell[0]


class Heading(BaseModel):
    """All of a sheet but its rows."""

    name: str
    columns: list[str]
    """Distinct, to choose from."""
    top: list[list[Cell]]
    """Any titles, and last the row of names, as they were saved."""
    separator: str = ","


class Matching(BaseModel):
    task: Text = ""
    """The same for every row. It comes before the task's column."""
    task_column: str | None = None
    attachment_column: str | None = None
    inputs: dict[str, str] = {}
    """Each input's column."""

    @classmethod
    def guessed(cls, agent: AgentSpec, columns: Sequence[str]) -> "Matching":
        """Columns that are named like inputs fill them."""
        inputs = {field.name: name for name in reversed(columns) if (field := named(name, agent.inputs))}
        free = {key_of(name): name for name in reversed(columns) if name not in inputs.values()}
        task, attachment = (
            next((free[name] for name in names if name in free), None) for names in (TASK_NAMES, ATTACHMENT_NAMES)
        )
        only = columns[0] if len(columns) == 1 and not (inputs or attachment) else None
        return cls(task_column=task or only, attachment_column=attachment, inputs=inputs)

    @property
    def columns(self) -> list[str]:
        return [name for name in (self.task_column, *self.inputs.values(), self.attachment_column) if name]

    def check(self, agent: AgentSpec, columns: Sequence[str]) -> None:
        listed = one_line(", ".join(columns), 300)
        for name in (name for name in self.columns if name not in columns):
            raise UserError(f"The sheet has no column “{one_line(name, 80)}”. It has: {listed}.")
        for field in (field for field in agent.inputs if field.required and field.name not in self.inputs):
            raise UserError(f"The input “{field.name}” needs a column. The sheet has: {listed}.")
        if not self.columns:
            raise UserError(f"No column gives the agent anything. Choose the task's column. The sheet has: {listed}.")


class SheetPlan(BaseModel):
    heading: Heading
    matching: Matching
    start: Start
    """The agent as it was set up, so that every row is done by the same one."""
    agent_id: str | None = None
    version: int | None = None
    files: dict[str, PinnedFile] = {}
    """Those that rows name as their attachments."""
    at_once: int = Field(default=4, ge=1, le=64)
    calls: Calls = "ask"
    fingerprint: str = ""
    """The same for the same agent, rows and matching."""

    def task_of(self, cells: Sequence[Cell]) -> Task:
        matching, row = self.matching, dict(zip(self.heading.columns, cells, strict=False))
        own = shown(row.get(matching.task_column or "", ""))
        inputs = {name: self._value(name, row.get(column, "")) for name, column in matching.inputs.items()}
        names = file_names(row.get(matching.attachment_column or "", ""))
        if not (own.strip() or names or any(str(value).strip() for value in inputs.values())):
            raise UserError("This row gives the agent nothing. Fill it in.")
        for name in (name for name in names if name not in self.files):
            raise UserError(f"No one file in the Library is called “{one_line(name, 80)}”. Add it, and start again.")
        return Task(text=paragraphs(matching.task, own), inputs=inputs, files=tuple(map(self.files.__getitem__, names)))

    def _value(self, name: str, cell: Cell) -> Any:
        """A workbook knows what its numbers and dates are, however it shows them."""
        field = named(name, self.start.agent.inputs)
        if isinstance(cell, str) or not field or field.type not in ("number", "date"):
            return shown(cell)
        return cell[1] if field.type == "number" else _day(cell)


def _day(cell: tuple[str, float | bool, str]) -> str:

    is_date = "y" in cell[2].lower() or "d" in cell[2].lower()
    return (date(1899, 12, 30) + timedelta(days=int(cell[1]))).isoformat() if is_date and 0 < cell[1] < 2e6 else cell[0]


def file_names(cell: Cell) -> list[str]:
    return [name.strip() for name in shown(cell).replace("\n", ";").split(";") if name.strip()]


class RowResult(BaseModel):
    ending: str
    answer: str = ""
    output: dict[str, Any] | None = None
    note: str = ""
    """Why there is no answer, or which of its figures have no source."""
    cost_usd: float | None = 0
    seconds: float = 0


@dataclass(frozen=True)
class Row:
    number: int
    """As the spreadsheet counts it."""
    cells: list[Cell]
    state: State
    run_id: str | None
    result: RowResult | None


@dataclass(frozen=True)
class Sheet:
    id: str
    plan: SheetPlan
    budget: float | None
    halted: str | None
    counts: Counter[State]

    @property
    def size(self) -> int:
        return self.counts.total() - self.counts["blank"]

    @property
    def done(self) -> int:
        return self.counts["answered"] + self.counts["failed"]
