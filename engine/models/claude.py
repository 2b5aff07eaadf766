"""Claude, through the `anthropic` SDK."""

import json
from collections.abc import Iterator, Sequence
from contextlib import AbstractAsyncContextManager, contextmanager, nullcontext
from functools import lru_cache
from typing import Any, cast

import anthropic
import httpx2
from pydantic_core import to_json

from engine.models import traits
from engine.models.base import CallResult, OnText, Received, Setup, Usage, are_counts
from engine.models.errors import Endpoint
from engine.models.prices import Pricing
from engine.support.strict_json import read_object, well_formed_json
from engine.values.event_parts import Completion, Json, NativeCall, Outcome

_OUTCOMES: dict[str, Outcome] = {
    "end_turn": "done",
    "stop_sequence": "done",
    "tool_use": "done",
    "max_tokens": "cut",
    "pause_turn": "paused",
    "refusal": "refused",
    "model_context_window_exceeded": "overflow",
    "schema_enforcement_failed": "unusable",
}
_STATUS_IN_A_STREAM = {"invalid_request_error": 400, "billing_error": 402, "rate_limit_error": 429}


class Claude:
    reply_tokens = 8_000  # Thinking counts toward it.
    longest_result = 20_000
    hidden_tokens = 600  # The API's own system prompt for tool use.
    learns_from_examples = False
    keeps_prefix = False

    def __init__(self, name: str, label: str, service: Endpoint, pricing: Pricing) -> None:
        self.id, self.label = f"anthropic:{name}", label
        self._name, self._service, self._pricing = name, service, pricing
        self._client = _client(service)
        self.window: int | None = traits.claude_window(name)

    def cost(self, usage: Usage) -> float | None:
        return self._pricing.cost(usage)

    def open(self, system: str, setup: Setup) -> Json:
        body: Json = {"model": self._name, "max_tokens": None, "stream": True}
        # The cache is written only at breakpoints. This one keeps the tools and instructions for the next task,
        # and the one on the request moves with the conversation's end.
        body["system"] = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
        body["cache_control"] = {"type": "ephemeral"}
        output: Json = {}
        if traits.has_adaptive_thinking(self._name) and not (setup.thinking or traits.always_thinks(self.id)):
            body["thinking"] = {"type": "disabled"}
        elif traits.has_adaptive_thinking(self._name):
            body["thinking"] = {"type": "adaptive", "display": "summarized"}
            output = {"effort": traits.claude_effort(self._name, setup.effort)} if setup.effort else {}
        if setup.schema:
            output["format"] = {"type": "json_schema", "schema": anthropic.transform_schema(setup.schema)}
        tools = [{"name": t.sent_as, "description": t.description, "input_schema": t.parameters} for t in setup.tools]
        optional = {"output_config": output, "tools": tools, "stop_sequences": setup.stop}
        return {**body, **{key: value for key, value in optional.items() if value}, "messages": []}

    def repeat(self, reply: Completion, call_ids: Sequence[str]) -> Json:
        # The API rejects blank text, and needs every other block back exactly as it came.
        sent = reply.raw.get("content", [{"type": "text", "text": reply.text}])  # A person's reply has no raw form.
        blocks = [block for block in sent if block["type"] != "text" or block["text"].strip()]
        return {"role": "assistant", "content": blocks or "(no reply)"}

    def report(self, results: Sequence[CallResult], note: str) -> list[Json]:
        blocks: list[Json] = [
            {"type": "tool_result", "tool_use_id": result.id, "content": result.text, "is_error": not result.ok}
            for result in results
        ]
        return [{"role": "user", "content": [*blocks, {"type": "text", "text": note}] if note else blocks}]

    def picture(self, media_type: str, data: str) -> Json:
        return {"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}}

    def turn(self) -> AbstractAsyncContextManager[object]:
        return nullcontext()

    async def read_prefix(self, body: Json, *, continuing: bool = False) -> None:
        """The server keeps its own cache."""

    async def complete(self, body: Json, on_text: OnText) -> Received:
        message = _Message(on_text)
        with _explained(self._service, self._name, message):
            # `messages.create` would walk every message again on every step, and they are plain JSON already.
            stream = await self._client.post(
                "/v1/messages",
                content=to_json(body),
                cast_to=object,
                stream=True,
                stream_cls=anthropic.AsyncStream[object],
            )
            async with stream:
                if "event-stream" in stream.response.headers.get("content-type", ""):
                    async for event in stream:
                        message.take(cast(Json, event))
                else:  # Some proxies ignore `stream`.
                    message.take({"type": "message_start", "message": json.loads(await stream.response.aread())})
            reason = message.fields.get("stop_reason")
            if not reason:  # The SDK does not notice a stream that simply ends.
                raise self._service.broke_off()
            if reason not in _OUTCOMES:
                raise self._service.gave_up(str(reason))
            return message.received()


@lru_cache(maxsize=4)
def _client(service: Endpoint) -> anthropic.AsyncAnthropic:
    # The run does the retrying, so that each try is in the log and Stop can cut the wait short.
    return anthropic.AsyncAnthropic(api_key=service.key, base_url=service.url, max_retries=0)


@contextmanager
def _explained(service: Endpoint, model: str, message: "_Message") -> Iterator[None]:
    try:
        yield
    except anthropic.APIStatusError as error:
        status = _STATUS_IN_A_STREAM.get(str(error.type), 200) if error.status_code == 200 else error.status_code
        raise service.failure(status, error.body, model, error.response.headers) from None
    except anthropic.APIConnectionError:  # Also raised for a connection that is lost half way.
        raise (service.broke_off() if message.fields else service.unreachable()) from None
    except httpx2.HTTPError:
        raise service.broke_off() from None
    except (anthropic.APIError, ValueError, LookupError, AttributeError, TypeError):
        raise service.not_understood() from None


class _Message:
    """Gathers stream events. The SDK's own gatherer completes half-written tool arguments, which must not run."""

    def __init__(self, on_text: OnText) -> None:
        self.fields: Json = {}
        self._blocks: dict[int, Json] = {}
        self._arguments: dict[int, str] = {}
        self._on_text = on_text

    def take(self, event: Json) -> None:
        match event["type"]:
            case "message_start":
                self.fields = event["message"]
                self._blocks = dict(enumerate(self.fields["content"]))
            case "content_block_start":
                self._blocks[event["index"]] = event["content_block"]
            case "content_block_delta":
                self._extend(event["index"], event["delta"])
            case "message_delta":
                counts = {key: value for key, value in (event.get("usage") or {}).items() if value is not None}
                self.fields |= {**event["delta"], "usage": {**(self.fields.get("usage") or {}), **counts}}

    def _extend(self, index: int, delta: Json) -> None:
        block = self._blocks[index]
        match delta["type"]:
            case "text_delta":
                block["text"] += delta["text"]
                self._on_text("text", delta["text"])
            case "thinking_delta":
                block["thinking"] += delta["thinking"]
                self._on_text("thinking", delta["thinking"])
            case "signature_delta":
                block["signature"] = delta["signature"]
            case "citations_delta":
                block["citations"] = [*(block.get("citations") or []), delta["citation"]]
            case "input_json_delta":
                self._arguments[index] = self._arguments.get(index, "") + delta["partial_json"]

    def received(self) -> Received:
        calls = []
        for index, block in self._blocks.items():
            if written := self._arguments.get(index, ""):
                block["input"] = read_object(written) or {}
            if block["type"] == "tool_use":
                arguments = written or json.dumps(block.get("input"))
                calls.append(NativeCall(id=block["id"], name=block["name"], arguments=well_formed_json(arguments)))
        raw: Any = well_formed_json({**self.fields, "content": list(self._blocks.values())})
        blocks, details = raw["content"], raw.get("stop_details") or {}
        category = f"(Category: {details['category']}.)" if details.get("category") else ""
        content = Completion(
            text="".join(block["text"] for block in blocks if block["type"] == "text").strip(),
            thinking="\n\n".join(block["thinking"] for block in blocks if block["type"] == "thinking").strip(),
            calls=calls,
            outcome="unusable" if raw["stop_reason"] == "tool_use" and not calls else _OUTCOMES[raw["stop_reason"]],
            detail=f"{details.get('explanation') or ''} {category}".strip(),
            raw=raw,
        )
        return Received(content, raw["stop_reason"], _usage(raw.get("usage")))


def _usage(counts: Json | None) -> Usage | None:
    if not counts:
        return None
    read, written = (counts.get(f"cache_{kind}_input_tokens") or 0 for kind in ("read", "creation"))
    fresh, output = (counts.get(f"{kind}_tokens") or 0 for kind in ("input", "output"))
    searches = (counts.get("server_tool_use") or {}).get("web_search_requests") or 0
    if not (are_counts(fresh, read, written, output, searches) and fresh + read + written):
        return None  # The run estimates them.
    return Usage(*map(int, (fresh + read + written, output, read, written, searches)))
