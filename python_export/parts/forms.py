"""Having the model fill in a form: a plan, a verdict, a score."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from engine.conversation.structured import sketch
from engine.errors import UserError
from engine.tool import Json
from python_export.parts.agent import Agent
from python_export.parts.json_text import object_in
from python_export.parts.loop import ask
from python_export.parts.run import Stop

JSON_TYPES: dict[str, type] = {"object": dict, "array": list, "string": str, "integer": int, "boolean": bool}


def consult(agent: Agent, form: Json, question: str, read: Callable[[Json], Any] = dict, examples: str = "") -> Any:
    """`read` gives the result, or raises `ValueError`. A reply that cannot be used is sent back twice at most."""
    guide = f"Reply with one JSON object, in this form:\n{json.dumps(sketch(form), ensure_ascii=False)}"
    agent, messages = replace(agent, tools=[], guide=guide, schema=form, thinks=True), []
    for example in examples.split("\n---") if examples and agent.model.takes_examples else ():
        asked, _, answer = example.strip("-\n ").rpartition("\n")
        messages += [{"role": "user", "content": asked}, {"role": "assistant", "content": answer}]
    messages.append({"role": "user", "content": question})
    for _ in range(3):
        reply = ask(agent, messages)
        try:
            return read(fitted(object_in(reply.text), form, "It"))
        except (ValueError, UserError) as error:
            problem = str(error)
        messages.append({"role": "assistant", "content": reply.text})
        messages.append({"role": "user", "content": f"That reply could not be used.\n{problem}"})
    raise Stop("stuck", f"Three replies in a row could not be used. {problem}")


def fitted(value: Any, schema: Json, name: str) -> Any:
    if "type" in schema and type(value) is not JSON_TYPES[schema["type"]]:
        raise ValueError(f"{name} is not a JSON {schema['type']}.")
    if "maximum" in schema and not schema["minimum"] <= value <= schema["maximum"]:
        raise ValueError(f"{name} is not from {schema['minimum']} to {schema['maximum']}.")
    for key, part in schema.get("properties", {}).items():
        fitted(value.get(key), part, f"“{key}”")
    for item in value if "items" in schema else ():
        fitted(item, schema["items"], f"An item of {name}")
    return value


def part(type: str, description: str, **bounds: Any) -> Json:
    return {"description": description, **bounds, "type": type}
