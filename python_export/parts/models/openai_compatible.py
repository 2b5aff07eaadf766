"""Any server with OpenAI's chat completions, through the `openai` client."""

import os
import re
from functools import cache

import openai

from engine.tool import Json
from python_export.parts.agent import Agent, Call, Model, Reply
from python_export.parts.filled_in import LIMITS
from python_export.parts.json_text import object_in
from python_export.parts.models.failures import failure
from python_export.parts.run import RUN


def send_to_openai(agent: Agent, messages: list[Json], max_tokens: int) -> Reply:
    client, options = openai_client(agent.model), dict(agent.model.options)
    options["max_completion_tokens" if "max_completion_tokens" in options else "max_tokens"] = max_tokens
    request: Json = {"model": agent.model.name, "messages": [{"role": "system", "content": agent.system}, *messages]}
    request |= {"tools": list(map(as_function, agent.tools))} if agent.tools else {}
    if agent.schema:
        request["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": agent.schema}}
    try:
        response = client.chat.completions.create(
            **request, extra_body=options, timeout=LIMITS["seconds"] - RUN.seconds
        )
        return read_openai(response.to_dict())
    except (openai.APIError, AttributeError, LookupError) as error:
        raise failure(error, os.environ.get(agent.model.key_variable)) from None


def as_function(tool: Json) -> Json:
    function = {"name": tool["name"], "description": tool["description"], "parameters": tool["input_schema"]}
    return {"type": "function", "function": function}


def read_openai(response: Json) -> Reply:
    choice, usage = response["choices"][0], response.get("usage") or {}
    message = {"content": "", **{name: value for name, value in choice["message"].items() if value}}
    before, _, text = message["content"].rpartition("</think>")  # Each server has its own place for thinking.
    thinking = message.get("reasoning_content") or message.get("reasoning") or before.replace("<think>", "")
    asked = [(call["id"], call["function"]) for call in message.get("tool_calls", [])]
    calls = [Call(id, function["name"], object_in(function["arguments"] or "{}")) for id, function in asked]
    thought = f"{thinking}\n{text if calls else ''}".strip()
    tokens = usage.get("prompt_tokens", 0), usage.get("completion_tokens", 0)
    return Reply(message, thought, text.strip(), calls, report_to_openai, choice["finish_reason"], tokens)


def report_to_openai(calls: list[Call]) -> list[Json]:
    return [{"role": "tool", "tool_call_id": c.id, "content": "Error: " * (not c.ok) + c.result} for c in calls]


@cache
def openai_client(model: Model) -> openai.OpenAI:
    address = (os.environ.get(model.address_variable) or model.address).rstrip("/")
    key = os.environ.get(model.key_variable, "").strip() or "none"  # Or the client would send OPENAI_API_KEY.
    return openai.OpenAI(api_key=key, base_url=address if re.search(r"/v\d", address) else f"{address}/v1")
