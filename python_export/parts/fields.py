"""An agent's inputs and result fields."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import partial

from engine.conversation.result_fields import AFTERWARDS, AT_ONCE, described, wanted
from engine.errors import UserError
from engine.spec import FieldSpec, InputField
from engine.support.text import bullets, paragraphs
from engine.tool import Json
from engine.values.fields import read_inputs, read_result, result_schema, shown
from python_export.parts.agent import Agent, told
from python_export.parts.forms import consult
from python_export.parts.json_text import object_in
from python_export.parts.strategies.findings import findings


def with_fields(
    inputs: list[Json], output: list[Json], at_once: bool, agent: Agent, task: str, typed: list[str]
) -> tuple[str, Json | None]:
    """`at_once` is for a direct answer, whose one reply is the fields."""
    given = read_inputs([InputField(**one) for one in inputs], dict(one.partition("=")[::2] for one in typed))
    if not (brief := paragraphs(task, "\n".join(f"{name}: {shown(value)}" for name, value in given.items()))):
        raise UserError("The task is empty.")
    if not (fields := [FieldSpec(**one) for one in output]):
        return agent.strategy(agent, brief), None
    form, read = result_schema(fields, described), partial(read_result, fields)
    if at_once:
        result = consult(told(agent, AT_ONCE), form, brief, read)
        return json.dumps(result, ensure_ascii=False), result
    answer = agent.strategy(replace(agent, role=wanted(fields)), brief)
    with suppress(UserError):
        return answer, read(object_in(answer) or {})
    question = paragraphs(brief, bullets("What was found:", findings()), f"The answer:\n{answer}")
    return answer, consult(told(agent, AFTERWARDS), form, question, read)
