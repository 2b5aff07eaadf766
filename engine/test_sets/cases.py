"""A test set, and turning a table's rows into cases."""

import operator
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, Field

from engine.analysis.grading import expected_number
from engine.errors import UserError
from engine.spec import MAX_TEXT, AgentSpec, FieldSpec, ModelName, Name
from engine.support.strict_json import read_object
from engine.support.text import one_line, well_formed
from engine.values.fields import named, shown

MOST_CASES = 10_000
TASK_NAMES = ("task", "question", "prompt", "input", "query", "problem", "claim")
EXPECTED_NAMES = ("expected", "expected answer", "answer", "expected output", "target", "gold", "reference", "output")

_ATTACHMENT_NAMES = ("attachment", "attachments")
_CELL_ERROR = re.compile(
    r"#(?:DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|UNKNOWN|CONNECT|BUSY|ERROR|WERT|BEZUG|ZAHL|VALEUR|NOMBRE"
    r"|¡DIV/0|¡VALOR|¡REF|¡NUM|ДЕЛ/0|ЗНАЧ|ССЫЛКА|ЧИСЛО)!|#(?:NAME|NOM|¿NOMBRE|ИМЯ)\?|#(?:N/A|N/D|NV|Н/Д|GETTING_DATA)"
    r"|Err:5\d\d|#{5,}",
    re.I,
)

Method = Literal["contains", "exact", "number", "fields", "tools", "judge"]
METHODS: dict[Method, str] = {
    "contains": "The answer contains what is expected",
    "exact": "The answer is exactly what is expected",
    "number": "The answer is close to the expected number",
    "fields": "The result fields are as expected",
    "tools": "The expected tools were used",
    "judge": "A model judges the answer",
}


Pairs = tuple[tuple[str, str], ...]


class Case(BaseModel, frozen=True):
    task: str
    expected: str
    inputs: Pairs = Field(default=(), exclude_if=operator.not_)
    fields: Pairs = Field(default=(), exclude_if=operator.not_)
    """The result fields that are expected. An empty one should not be found."""
    attachments: tuple[str, ...] = Field(default=(), exclude_if=operator.not_)
    """The names of files in the Library."""
    source: str = Field(default="", exclude_if=operator.not_)
    """The passage or the query that its expected result came from."""
    is_model_written: bool = Field(default=False, exclude_if=operator.not_)
    """Until a person confirms it."""

    @property
    def asked(self) -> str:
        inputs = (f"{name}: {value}" for name, value in self.inputs)
        return " · ".join(filter(None, (self.task, *inputs, *self.attachments)))

    @property
    def wanted(self) -> str:
        return " · ".join(
            filter(None, (self.expected, *(f"{name}: {value or 'empty'}" for name, value in self.fields)))
        )


class Grading(BaseModel, frozen=True):
    method: Method = "contains"
    tolerance: float = Field(default=0, ge=0, allow_inf_nan=False)
    judge: ModelName | None = None


class CaseSet(BaseModel):
    name: Name
    cases: list[Case] = []
    grading: Grading = Grading()


def case(
    task: str,
    expected: str,
    where: str = "The case",
    inputs: Mapping[str, Any] | None = None,
    fields: Mapping[str, Any] | None = None,
    attachments: Sequence[str] = (),
) -> Case:
    made = Case(
        task=_tidy(task),
        expected=_tidy(expected),
        inputs=tuple((name, text) for name, value in (inputs or {}).items() if (text := _tidy(shown(value)))),
        fields=tuple((name, _tidy(shown(value))) for name, value in (fields or {}).items()),
        attachments=tuple(filter(None, map(_tidy, attachments))),
    )
    if not (made.asked and made.wanted):
        raise UserError(
            f"{where} has no {'expected result' if made.asked else 'task'}. Fill it in, or remove the case."
        )
    if max(len(made.asked), len(made.wanted)) > MAX_TEXT:
        raise UserError(f"{where} has over {MAX_TEXT:,} characters. Shorten it.")
    for text in (made.expected, *(value for _, value in made.fields)):
        _refuse_cell_error(text, where)
    return made


def _tidy(text: str) -> str:
    return well_formed(text).replace("\0", "").strip()


def _refuse_cell_error(expected: str, where: str) -> None:
    if _CELL_ERROR.fullmatch(expected):
        raise UserError(
            f"{where} expects “{one_line(expected, 40)}”, which is a spreadsheet's error and not a result. "
            "Correct the cell, or remove the case."
        )


def column_for(names: Sequence[str], columns: Sequence[str]) -> str | None:
    plain = {re.sub(r"[\W_]+", " ", column).strip().casefold(): column for column in reversed(columns)}
    return next((plain[name] for name in names if name in plain), None)


@dataclass(frozen=True)
class Columns:
    """Which of a table's columns hold each part of a case."""

    task: str | None
    expected: str | None
    inputs: Mapping[str, str] = field(default_factory=dict)
    fields: Mapping[str, str] = field(default_factory=dict)
    attachments: str | None = None
    result_fields: Sequence[FieldSpec] = ()
    """The agent's. An expected result may name them itself, as a JSON object."""

    @classmethod
    def among(cls, columns: Sequence[str], agent: AgentSpec | None) -> "Columns":
        """Those that are named like the agent's inputs and result fields hold them."""
        inputs, output = (agent.inputs, agent.output) if agent else ((), ())
        given = {one.name: name for name in columns if (one := named(name, inputs))}
        free = [name for name in columns if name not in given.values()]
        wanted = {its.name: name for name in free if (its := named(re.sub(r"(?i)^expected[\W_]+", "", name), output))}
        free = [name for name in free if name not in wanted.values()]
        task, expected, files = (column_for(names, free) for names in (TASK_NAMES, EXPECTED_NAMES, _ATTACHMENT_NAMES))
        return cls(task, expected, given, wanted, files, output)

    @property
    def has_task(self) -> bool:
        return bool(self.task or self.inputs or self.attachments)

    @property
    def has_expected(self) -> bool:
        return bool(self.expected or self.fields)

    def is_filled(self, row: Mapping[str, str]) -> bool:
        asked = (row.get(name or "", "").strip() for name in (self.task, self.attachments, *self.inputs.values()))
        return any(asked) and bool(self.fields or row.get(self.expected or "", "").strip())

    def case(self, row: Mapping[str, str], number: int) -> Case:
        task, expected, files = (row.get(name or "", "") for name in (self.task, self.expected, self.attachments))
        inputs, fields = ({name: row[column] for name, column in part.items()} for part in (self.inputs, self.fields))
        if (written := read_object(expected)) and all(named(name, self.result_fields) for name in written):
            expected, fields = "", fields | written
        where = f"Case {number} (“{one_line(task or expected or ' '.join(row.values()), 40)}”)"
        return case(task, expected, where, inputs, fields, files.split(";"))


def cases_in(names: Sequence[str], rows: Sequence[Sequence[str]], columns: Columns) -> list[Case]:
    if columns.task and columns.task == columns.expected:
        raise UserError("The task and the expected result must be in different columns.")
    if not rows:
        raise UserError("The file has no cases under its first row. Add some.")
    return [columns.case(dict(zip(names, row, strict=False)), number) for number, row in enumerate(rows, 1)]


def check_gradable(cases: Sequence[Case], grading: Grading) -> None:
    if not 0 < len(cases) <= MOST_CASES:
        raise UserError(f"A test needs 1 to {MOST_CASES:,} cases, and this has {len(cases):,}.")
    for number, one in enumerate(cases, 1):
        _refuse_cell_error(one.expected, f"Case {number}")
        if not (one.fields if grading.method == "fields" else one.expected or grading.method == "judge"):
            lacks = "no result fields" if grading.method == "fields" else "only result fields"
            raise UserError(f"Case {number} expects {lacks}. Correct it, or grade another way.")
        if grading.method == "number" and expected_number(one.expected) is None:
            expected = one_line(one.expected, 40)
            raise UserError(
                f"Case {number} expects “{expected}”, which is not one number. Correct it, or grade another way."
            )
