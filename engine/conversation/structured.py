"""Having a model fill in a form: a plan, a verdict, a score."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from engine.conversation import escalation
from engine.conversation.earlier_turns import earlier_turns
from engine.conversation.exchange import Exchange, ask_afresh
from engine.conversation.scope import Scope
from engine.conversation.system_prompt import RequestSetup, add_task, opening_packet, takes_examples
from engine.errors import UserError
from engine.models.base import CallResult, Model, Setup
from engine.models.messages import split_thinking
from engine.protocols.base import Reading, ToolProtocol, assistant, user
from engine.support.strict_json import object_so_far, object_within
from engine.support.text import bullets, paragraphs
from engine.support.validation import explain
from engine.tool import Example
from engine.tools.toolbox import Toolbox
from engine.values.event_parts import Completion, Json, ToolInfo, Written

Shape = TypeVar("Shape", bound=BaseModel)


@dataclass(frozen=True)
class Form(Generic[Shape]):
    who: str
    """Who fills it in, as in "the critic"."""
    shape: type[Shape]
    prompt: str
    examples: str = ""
    """For small models. A line of dashes parts the examples, and the last line of each is its reply."""
    check: Callable[[Shape], object] = lambda filled: None
    """Raises `UserError`, whose words go back to the model."""
    schema: Json | None = None
    """In place of the shape's own."""
    is_enforceable: bool = True
    """False for a schema that a provider would refuse."""
    returns: int = 2
    """How often a reply that cannot be used is sent back."""


async def consult(scope: Scope, form: Form[Shape], question: str) -> Shape:
    turn = await ask_afresh(lambda: _exchange(scope, form, question))
    return form.shape.model_validate_json(turn.text)


def _exchange(scope: Scope, form: Form[Shape], question: str) -> Exchange:
    model, start = escalation.next_model(scope), scope.log.start
    enforced = form.is_enforceable and "text" not in (scope.agent.protocol, start.models[model.id].protocol)
    setup = RequestSetup(model, _FormProtocol(form, enforced), Toolbox())
    packet = opening_packet(scope.agent_now(), paragraphs(scope.role.prompt, form.prompt), start.today, setup)
    for example in form.examples.split("\n---") if takes_examples(scope.agent, model) else ():
        asked, _, reply = example.strip("-\n ").rpartition("\n")
        packet.add("example", [user(asked), assistant(reply)] if asked.strip() else [])
    turns = earlier_turns(scope, model)
    earlier = bullets("Earlier in this conversation:", (f"Asked: {t.task} Answered: {t.answer}" for t in turns))
    add_task(packet, paragraphs(question, earlier), start.today, model, pictures=start.pictures)
    return Exchange(scope, setup, packet, form.who, form.returns)


@dataclass(frozen=True)
class _FormProtocol(ToolProtocol):
    form: Form[Any]
    enforced: bool
    """False for a server that may not take a schema."""

    def setup(self, tools: Sequence[ToolInfo]) -> Setup:
        schema = self.form_schema()
        guide = f"Reply with one JSON object, in this form:\n{json.dumps(sketch(schema), ensure_ascii=False)}"
        return Setup(guide=guide, schema=schema if self.enforced else None)

    def read(self, reply: Completion) -> Reading:
        thinking, text = split_thinking(reply.thinking, reply.text)
        written = object_within(text)
        if written is None:
            return Reading(thinking, correction="It is not one complete JSON object.")
        try:
            filled = self.form.shape.model_validate(written)
            self.form.check(filled)
        except ValidationError as error:
            return Reading(thinking, correction=explain(error, self.form.shape))
        except UserError as error:
            return Reading(thinking, correction=str(error))
        return Reading(thinking, answer=filled.model_dump_json())

    def compose(self, written: Written, call_id: str) -> Completion:
        return Completion(text=json.dumps(written.args, ensure_ascii=False))

    def form_schema(self) -> Json:
        schema = self.form.schema or self.form.shape.model_json_schema()
        return _strict(schema, schema.get("$defs", {}))

    def preview(self, thinking: str, text: str) -> tuple[str, str]:
        thinking, text = split_thinking(thinking, text)
        return thinking, "\n".join(_words_in(object_so_far(text)))

    def demonstrate(self, example: Example, toolbox: Toolbox) -> list[Json]:
        return []  # A form has no tools, so it has neither their examples nor their results.

    def report(self, model: Model, results: Sequence[CallResult], note: str) -> list[Json]:
        return []


def _strict(schema: Json, definitions: Json) -> Json:
    """Without references, and with every field required, which is what providers can enforce."""
    if "$ref" in schema:
        return _strict(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    schema = {key: value for key, value in schema.items() if key not in ("$defs", "title", "default")}
    if "items" in schema:
        schema["items"] = _strict(schema["items"], definitions)
    if "properties" in schema:
        fields = {name: _strict(field, definitions) for name, field in schema["properties"].items()}
        return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
    return schema


def sketch(schema: Json) -> Any:
    if "properties" in schema:
        return {name: sketch(field) for name, field in schema["properties"].items()}
    if "description" in schema:
        return f"<{schema['description']}>"
    return [sketch(schema["items"])] if "items" in schema else f"<{schema.get('type', 'value')}>"


def _words_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _words_in(item)
