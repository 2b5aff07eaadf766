"""Follows each question's route through the tools, with no language model, to show that its answer can be reached."""

from benchmarks.own_files.grading import RIGHT, grade, written
from benchmarks.own_files.questions import Question
from engine.analysis.grading import contains
from tests.support.bench import Bench

_ARGUMENTS = {"search_docs": "query", "run_sql": "sql", "calculator": "expression", "dates": "query"}


def fault(bench: Bench, question: Question) -> str | None:
    for call in question.route:
        result = bench.call(call.tool, **{_ARGUMENTS[call.tool]: call.text})
        if not result.ok or call.shows not in " ".join(result.text.split()):
            return f"{call.tool}[{call.text}] should show {call.shows or 'a result'}, and gave: {result.text}"
    if call.tool == "search_docs":
        is_reached = any(contains(result.text, each).passed is not False for each in written(question).split("|"))
    else:
        is_reached = grade(question, str(result.table.rows[0][0]) if result.table else result.text).outcome == RIGHT
    return None if is_reached else f"Expected {written(question)}, and the tools gave: {result.text}"


def check(bench: Bench, questions: list[Question]) -> bool:
    answerable = [question for question in questions if question.expected is not None]
    faults = [f"{question.text}\n    {why}" for question in answerable if (why := fault(bench, question))]
    print(*faults, f"The tools reach {len(answerable) - len(faults)} of {len(answerable)} answers.", sep="\n")
    return not faults
