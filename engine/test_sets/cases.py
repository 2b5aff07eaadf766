"""A test set, and turning a table's rows into cases."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from engine.analysis.grading import expected_number
from engine.errors import UserError
from engine.spec import MAX_TEXT, ModelName, Name
from engine.support.text import one_line, well_formed

MOST_CASES = 10_000
TASK_NAMES = ("task", "question", "prompt", "input", "query", "problem", "claim")
EXPECTED_NAMES = ("expected", "expected answer", "answer", "expected output", "target", "gold", "reference", "output")

_CELL_ERROR = re.compile(
    r"#(?:DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|UNKNOWN|CONNECT|BUSY|ERROR|WERT|BEZUG|ZAHL|VALEUR|NOMBRE"
    r"|¡DIV/0|¡VALOR|¡REF|¡NUM|ДЕЛ/0|ЗНАЧ|ССЫЛКА|ЧИСЛО)!|#(?:NAME|NOM|¿NOMBRE|ИМЯ)\?|#(?:N/A|N/D|NV|Н/Д|GETTING_DATA)"
    r"|Err:5\d\d|#{5,}",
    re.I,
)

Method = Literal["contains", "exact", "number", "tools", "judge"]
METHODS: dict[Method, str] = {
    "contains": "The answer contains what is expected",
    "exact": "The answer is exactly what is expected",
    "number": "The answer is close to the expected number",
    "tools": "The expected tools were used",
    "judge": "A model judges the answer",
}


class Case(BaseModel, frozen=True):
    task: str
    expected: str


class Grading(BaseModel, frozen=True):
    method: Method = "contains"
    tolerance: float = Field(default=0, ge=0, allow_inf_nan=False)
    judge: ModelName | None = None


class CaseSet(BaseModel):
    name: Name
    cases: list[Case] = []
    grading: Grading = Grading()


def case(task: str, expected: str, where: str = "The case") -> Case:
    task, expected = (well_formed(text).replace("\0", "").strip() for text in (task, expected))
    if not (task and expected):
        raise UserError(f"{where} has no {'expected result' if task else 'task'}. Fill it in, or remove the case.")
    if max(len(task), len(expected)) > MAX_TEXT:
        raise UserError(f"{where} has over {MAX_TEXT:,} characters. Shorten it.")
    _refuse_cell_error(expected, where)
    return Case(task=task, expected=expected)


def _refuse_cell_error(expected: str, where: str) -> None:
    if _CELL_ERROR.fullmatch(expected):
        raise UserError(
            f"{where} expects “{one_line(expected, 40)}”, which is a spreadsheet's error and not a result. "
            "Correct the cell, or remove the case."
        )


def column_for(names: Sequence[str], columns: Sequence[str]) -> str | None:
    plain = {re.sub(r"[\W_]+", " ", column).strip().casefold(): column for column in reversed(columns)}
    return next((plain[name] for name in names if name in plain), None)


def cases_in(columns: Sequence[str], rows: Sequence[Sequence[str]], task: str, expected: str) -> list[Case]:
    if task == expected:
        raise UserError("The task and the expected result must be in different columns.")
    if not rows:
        raise UserError("The file has no cases under its first row. Add some.")
    at, expected_at = columns.index(task), columns.index(expected)
    return [
        case(row[at], row[expected_at], f"Case {number} (“{one_line(row[at] or row[expected_at], 40)}”)")
        for number, row in enumerate(rows, 1)
    ]


def check_gradable(cases: Sequence[Case], grading: Grading) -> None:
    if not 0 < len(cases) <= MOST_CASES:
        raise UserError(f"A test needs 1 to {MOST_CASES:,} cases, and this has {len(cases):,}.")
    for number, one in enumerate(cases, 1):
        _refuse_cell_error(one.expected, f"Case {number}")
        if grading.method == "number" and expected_number(one.expected) is None:
            expected = one_line(one.expected, 40)
            raise UserError(
                f"Case {number} expects “{expected}”, which is not one number. Correct it, or grade another way."
            )
