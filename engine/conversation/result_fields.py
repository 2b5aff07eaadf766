"""Turning an answer into the result fields that its agent lists. It is the same for every strategy and model."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import RootModel

from engine.conversation.scope import Scope
from engine.conversation.structured import Form, consult
from engine.errors import UserError
from engine.events import Observation
from engine.log import endings, figures
from engine.log.endings import Ending, Rejected
from engine.spec import FieldSpec
from engine.support.strict_json import object_within
from engine.support.text import bullets, paragraphs
from engine.values import fields
from engine.values.event_parts import Json

_WANTED = "These fields are filled in from the final answer. So it should state each one, or say that it was not found:"
AT_ONCE = "Do the task by filling in the fields. Write null for one that cannot be known."
AFTERWARDS = (
    "The task has been done. Fill in the fields from the answer, the task and what was found. "
    "Write null for a field that they do not give. Never guess."
)
_MOST_NULLABLE = 16  # Claude refuses a schema with more fields that may be null.


class _Filled(RootModel[dict[str, Any]]):
    pass


def wanted(listed: Sequence[FieldSpec]) -> str:
    """What the model is told from the start, so that it looks for the right things."""
    return bullets(_WANTED, (f"{field.name} ({fields.wants(field)}) {field.description}".strip() for field in listed))


async def fill(scope: Scope, answer: str) -> Json:
    """An answer that is the fields already needs no further step. One that does not fit counts as the first try."""
    listed, problem = scope.agent.output, ""
    written = object_within(answer) or {}
    if any(fields.named(name, listed) for name in written):
        try:
            return _without_today(scope, fields.read_result(listed, written))
        except UserError as error:
            problem = str(error)
    scope.begin("fields", "Filling in the result fields")
    if problem:
        scope.notice(scope.path, "sent_back", f"The answer's fields did not fit, so they were sent back. {problem}")
    found = bullets("What was found:", endings.found_so_far(scope.log.events))
    asked = paragraphs(
        scope.log.start.brief, found, f"The answer:\n{answer}", problem and f"It does not fit. {problem}"
    )
    try:
        result = await _consult(scope, AFTERWARDS, asked, answer, returns=1 if problem else 2)
    except Rejected as ending:
        scope.finish(ending.why, "failed")
        raise
    scope.finish("")
    return result


async def fill_at_once(scope: Scope, task: str) -> str:
    """The fields as the answer itself, in JSON. The form lists them, so the model need not be told them twice."""
    role = replace(scope.role, prompt=scope.role.prompt.replace(wanted(scope.agent.output), "").strip())
    return json.dumps(await _consult(replace(scope, role=role), AT_ONCE, task, None, returns=2), ensure_ascii=False)


async def _consult(scope: Scope, prompt: str, asked: str, answer: str | None, returns: int) -> Json:
    listed = scope.agent.output
    form = Form(
        "model",
        _Filled,
        prompt,
        check=lambda filled: fields.read_result(listed, filled.root),
        schema=fields.result_schema(listed, described),
        is_enforceable=len(listed) <= _MOST_NULLABLE,
        returns=returns,
    )
    try:
        result = fields.read_result(listed, (await consult(scope, form, asked)).root)
    except Ending as ending:
        if not ending.is_own_failure:
            raise
        why, advice = (
            ending.why.replace("The model's reply", "The result"),
            "Describe the result fields more closely, or choose a stronger model.",
        )
        raise Rejected(why, advice, "output", answer) from None
    return result if answer is None else _without_inventions(scope, listed, _without_today(scope, result), answer)


def described(field: FieldSpec) -> str:
    return f"{field.description.rstrip('. ')}{'; ' * bool(field.description)}{fields.wants(field)}, or null"


def _is_guided(scope: Scope) -> bool:
    start = scope.log.start
    is_small = start.models[str(scope.agent.model)].is_small
    return (is_small if scope.agent.guidance == "auto" else scope.agent.guidance) and not start.pictures


def _without_today(scope: Scope, result: Json) -> Json:
    """A small model is told today's date, and then gives it for any date, in its answer too."""
    start = scope.log.start
    results = (event.text for event in scope.log.events if isinstance(event, Observation))
    given = paragraphs(start.brief, scope.agent.instructions, *results)
    year, _, day = start.today.split("-")
    is_given = re.search(r"(?i)\b(today|tonight|now|this (morning|afternoon|evening))\b", given) or (
        float(day) in (values := figures.values_in(re.sub(r"[-/.]", " ", given)))
        and values & {int(year), int(year[2:])}
    )
    copied = [name for name, value in result.items() if value == start.today and _is_guided(scope) and not is_given]
    if copied:
        text = f"The model gave today's date, which nothing in the task points to, so this is left empty: {copied[0]}."
        scope.notice(f"{scope.path}today", "unsourced", text)
    return result | dict.fromkeys(copied)


def _without_inventions(scope: Scope, listed: Sequence[FieldSpec], result: Json, answer: str) -> Json:
    """Held to a form, a small model writes 0 or today's date sooner than null. A larger one's figures are marked."""
    if not _is_guided(scope):
        return result
    known = figures.values_in(answer) | figures.given_values(scope.log.events)
    invented = [one.name for one in listed if figures.missing_from(figures.of_field(one, result[one.name]), known)]
    if invented:
        said = ", ".join(f"{name} ({fields.shown(result[name])})" for name in invented)
        text = f"Neither the answer, the task nor any result holds these, so they are left empty: {said}."
        scope.notice(scope.path, "unsourced", text)
    return result | dict.fromkeys(invented)
