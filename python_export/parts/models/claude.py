"""Claude, through the `anthropic` client."""

import os
from functools import cache

import anthropic

from engine.errors import UserError
from engine.tool import Json
from python_export.parts.agent import Agent, Call, Model, Reply
from python_export.parts.filled_in import LIMITS
from python_export.parts.models.failures import failure
from python_export.parts.run import RUN


def send_to_claude(agent: Agent, messages: list[Json], max_tokens: int) -> Reply:
    client, keep = claude_client(agent.model), {"type": "ephemeral"}  # Claude keeps what it has read, for less money.
    request: Json = {"model": agent.model.name, "max_tokens": max_tokens, "messages": messages, **agent.model.options}
    request |= {"system": [{"type": "text", "text": agent.system, "cache_control": keep}], "cache_control": keep}
    request |= {"tools": agent.tools} if agent.tools else {}
    if agent.schema:
        form = {"type": "json_schema", "schema": anthropic.transform_schema(agent.schema)}
        request["output_config"] = {**request.get("output_config", {}), "format": form}
    try:
        return read_claude(client.messages.create(**request, timeout=LIMITS["seconds"] - RUN.seconds).to_dict())
    except anthropic.APIError as error:
        raise failure(error, client.api_key) from None


def read_claude(response: Json) -> Reply:
    blocks = [block for block in response["content"] if block["type"] != "text" or block["text"].strip()]
    calls = [Call(block["id"], block["name"], block["input"]) for block in blocks if block["type"] == "tool_use"]
    thinking, text = ("".join(block.get(kind, "") for block in blocks).strip() for kind in ("thinking", "text"))
    usage, thought = response["usage"], f"{thinking}\n{text if calls else ''}".strip()
    tokens = sum(usage[name] or 0 for name in usage if name.endswith("input_tokens")), usage["output_tokens"]
    message = {"role": "assistant", "content": blocks}  # Its thinking is signed, so it goes back just as it came.
    return Reply(message, thought, text, calls, report_to_claude, response["stop_reason"], tokens)


def report_to_claude(calls: list[Call]) -> list[Json]:
    blocks = [{"type": "tool_result", "tool_use_id": c.id, "content": c.result, "is_error": not c.ok} for c in calls]
    return [{"role": "user", "content": blocks}]


@cache
def claude_client(model: Model) -> anthropic.Anthropic:
    if not (key := os.environ.get(model.key_variable, "").strip()):
        raise UserError(f"Claude needs an API key. Set {model.key_variable}.")
    address = os.environ.get(model.address_variable) or model.address
    return anthropic.Anthropic(api_key=key, base_url=address.rstrip("/").removesuffix("/v1"))
