"""Test cases from an agent's files. The model words the questions, and the files have the last word on the answers."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from engine.analysis import grading
from engine.assistants import files
from engine.assistants.job import Assistant, Job
from engine.inventory.inventory import Inventory
from engine.spec import AgentSpec, FieldSpec, FileChoice, ToolUse
from engine.support.text import one_line, sentences
from engine.test_sets.cases import Case
from engine.values.fields import shown

CASES = 5
_MOST_FILES, _ROUNDS = 20, 2
_FROM_PASSAGES = """\
You write test questions. For each numbered passage, write one question that it answers, as someone who has not read \
it would ask. Its answer is a number or at most four words, copied from that passage.

1. Boats: A berth for a yacht costs 85 euros a week.
{"question_1": "What does a yacht's berth cost for a week?", "answer_1": "85"}"""
_FROM_TABLES = """\
You write test questions about tables. Each has one number or one name as its answer. For each, write the SQLite query \
that gives that one value. Use the tables' own names. Make the questions differ.

Table boats: name, kind ('Yacht', 'Tug'), fee
{"question_1": "How many yachts are there?", "query_1": "SELECT COUNT(*) FROM boats WHERE kind = 'Yacht'"}"""


def has_files(agent: AgentSpec, inventory: Inventory) -> bool:
    return bool(files.pinned_in(_given(agent, inventory)))


def write_cases(job: Job[Any], agent: AgentSpec, inventory: Inventory) -> Iterator[Case]:
    """One whose answer the files do not bear out is dropped, and a second round asks for as many more."""
    uses = _given(agent, inventory)
    tables = next((use for use in uses if use.use == "run_sql" and files.pinned_in([use])), None)
    passages, asked = _passages(uses, inventory), list[str]()
    for _ in range(_ROUNDS):
        left = CASES - len(asked)
        from_passages = min(len(passages), (left + 1) // 2 if tables else left)
        chosen = [passages[len(passages) * (2 * n + 1) // (2 * from_passages)] for n in range(from_passages)]
        passages = [one for one in passages if one not in chosen]
        found = list(_about_passages(job, chosen)) if chosen else []
        if tables and left > from_passages:
            found += _about_tables(job, tables, left - from_passages, asked, inventory)
        for case in found:
            if case.task not in asked:
                asked.append(case.task)
                yield case


def _given(agent: AgentSpec, inventory: Inventory) -> list[ToolUse]:
    return [inventory.resolved(use) for use in agent.tools if FileChoice.given_in(use)]


def _passages(uses: Sequence[ToolUse], inventory: Inventory) -> list[tuple[str, str]]:
    """Each is a sentence under its heading, with its file. One with a figure has an answer that is easy to grade."""
    found = list[tuple[str, str]]()
    for file in islice(
        files.texts_of(files.pinned_in(use for use in uses if use.use != "run_sql"), inventory), _MOST_FILES
    ):
        heading = ""
        for sentence in sentences(re.sub(r"(?<=[a-z,])\n(?=[a-z\d])", " ", file.text)):
            if sentence.startswith("#"):
                heading = f"{sentence.lstrip('# ')}: "
            elif 30 <= len(sentence) <= 300 and not sentence.startswith(("[", "|")):
                found.append((f"{heading}{sentence.strip('- ')}", file.name))
    with_figures = [one for one in found if re.search(r"\d", one[0].rpartition(": ")[2])]
    return with_figures if len(with_figures) >= CASES else found


def _about_passages(job: Job[Any], chosen: Sequence[tuple[str, str]]) -> Iterator[Case]:
    brief = "\n".join(f"{number}. {text}" for number, (text, _) in enumerate(chosen, 1))
    said = job.ask(_writer(_FROM_PASSAGES, "answer", len(chosen)), brief)
    for number, (text, name) in enumerate(chosen, 1):
        question, answer = said[f"question_{number}"], (said[f"answer_{number}"] or "").rstrip(".")
        if answer and not grading.holds(text, answer) and (unit := re.search(rf"{re.escape(answer)} [^\W\d]+", text)):
            answer = unit[0]  # A bare "46" cannot be graded against "46 pence".
        if question and 0 < len(answer) <= 60 and grading.holds(text, answer) and not grading.holds(question, answer):
            yield Case(task=question, expected=answer, source=f"{name}: “{text}”", is_model_written=True)


def _about_tables(
    job: Job[Any], use: ToolUse, count: int, asked: Sequence[str], inventory: Inventory
) -> Iterator[Case]:
    contents = inventory.tools(use)[0].tool.contents[:3000]
    said = job.ask(
        _writer(_FROM_TABLES, "query", count), "\n".join([contents, *(f"Do not ask: {one}" for one in asked)])
    )
    for question, query in ((said[f"question_{n}"], said[f"query_{n}"]) for n in range(1, count + 1)):
        seen = inventory.try_out(use, 0, {"sql": query}) if question and query else None
        cells = [cell for row in seen.table.rows for cell in row] if seen and seen.table and seen.sources else []
        if len(cells) == 1 and cells[0] not in (None, 0, ""):
            expected = shown(round(cells[0], 2) if isinstance(cells[0], float) else cells[0])
            yield Case(task=question, expected=expected, source=f"Query: {one_line(query, 500)}", is_model_written=True)


def _writer(instructions: str, second: str, count: int) -> Assistant:
    output = [FieldSpec(name=f"{part}_{number}") for number in range(1, count + 1) for part in ("question", second)]
    return Assistant("Writing test cases", instructions, output)
