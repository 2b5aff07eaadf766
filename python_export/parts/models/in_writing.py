"""For a model that asks for tools in its own text: as JSON, or in Thought and Action lines."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from engine.support.text import paragraphs
from engine.tool import Json
from python_export.parts.agent import Agent, Call, Reply
from python_export.parts.json_text import object_in
from python_export.parts.run import RUN


def in_json(send: Callable[..., Reply], style: Json, agent: Agent, messages: list[Json], max_tokens: int) -> Reply:
    """Each reply is one JSON object, and the server holds the model to its schema."""
    if agent.schema or not (agent.tools or agent.thinks):
        return send(agent, messages, max_tokens)
    closed = [(tool["name"], {**tool["input_schema"], "additionalProperties": False}) for tool in agent.tools]
    text, actions = {"type": "string"}, [exactly(tool={"const": name}, args=args) for name, args in closed]
    thought = {"thought": exactly(**dict.fromkeys(style["parts"], text)) if style["parts"] else text}
    actions += [exactly(**{ending: text}) for ending in style["endings"]]
    schema = exactly(**(thought if agent.thinks else {}), action={"anyOf": actions})
    reply = send(replace(agent, tools=[], guide=with_tools(agent, style), schema=schema), messages, max_tokens)
    written = object_in(reply.text) or {}
    action = written["action"] if isinstance(written.get("action"), dict) else written
    calls = [Call(f"call_{RUN.steps + 1}", str(action["tool"]), action.get("args") or {})] if "tool" in action else []
    task = messages[len(agent.examples)]["content"]  # A small model loses sight of it, so it follows each result.
    report = partial(observations, f"Task: {task}" if len(task) <= 400 else "")
    answer, said = str(action.get("answer", action.get("not_found", ""))).strip(), written.get("thought", "")
    said = " ".join(map(str, said.values())) if isinstance(said, dict) else str(said)
    return replace(reply, thought=said, text=answer, calls=calls, report=report)


def in_text(send: Callable[..., Reply], style: Json, agent: Agent, messages: list[Json], max_tokens: int) -> Reply:
    """The format of the paper that named ReAct."""
    if agent.schema or not (agent.tools or agent.thinks):
        return send(replace(agent, schema=None), messages, max_tokens)
    guide = with_tools(agent, style) + " Never write an Observation yourself." * bool(agent.tools)
    if any(len(tool["input_schema"]["properties"]) > 1 for tool in agent.tools):
        guide += "\nFor a tool with several arguments, the input is a JSON object."
    reply = send(replace(agent, tools=[], guide=guide), messages, max_tokens)
    text = re.split(r"\n\W*Observation\W*:", reply.text)[0]  # Whatever follows is made up.
    parts = re.split(r"(?im)^[*# ]*(Action|(?:Final )?Answer)\**:\**", text, maxsplit=1)
    thought, label, rest = parts if len(parts) == 3 else ("", "Answer", text)
    calls = []
    if asked := label.lower() == "action" and re.match(r"\s*([\w-]+)\s*\[(.*)\]", rest, re.DOTALL):
        takes: Json = next((tool["input_schema"]["properties"] for tool in agent.tools if tool["name"] == asked[1]), {})
        args = object_in(asked[2]) or {next(iter(takes), "input"): asked[2].strip()}
        calls = [Call(f"call_{RUN.steps + 1}", asked[1], args)]
    message = reply.message if text == reply.text else {"role": "assistant", "content": text}
    thought = paragraphs(reply.thought, thought.strip().removeprefix("Thought:"))
    answer = "" if label.lower() == "action" else rest.strip()
    return replace(reply, message=message, thought=thought, text=answer, calls=calls, report=partial(observations, ""))


def with_tools(agent: Agent, style: Json) -> str:
    signatures = ((tool, ", ".join(tool["input_schema"]["properties"])) for tool in agent.tools)
    listed = "\n".join(f"- {tool['name']}({arguments}): {tool['description']}" for tool, arguments in signatures)
    after = "After each tool you get an Observation with its result."
    return f"You have these tools:\n{listed}\n\n{style['format']}\n{after}" if listed else style["without_tools"]


def exactly(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def observations(note: str, calls: list[Call]) -> list[Json]:
    lines = (f"Observation: {'' if call.ok else 'Error: '}{call.result}" for call in calls)
    return [{"role": "user", "content": paragraphs(*lines, note)}]
