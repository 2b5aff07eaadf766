"""Any server with OpenAI's chat completions API: Ollama, LM Studio, vLLM, llama.cpp, OpenAI itself."""

import json
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any, Protocol

import httpx2

from engine.log.endings import Ending, WindowFull
from engine.models import traits, transport
from engine.models.base import CallResult, OnText, Received, Setup, Usage
from engine.models.chat_stream import CALL_FIELDS, MESSAGE_FIELDS, ChatStream, attached, function_call, outcome_of
from engine.models.dialect import RECORDED_AS, Dialect, cap_of
from engine.models.errors import Endpoint, RetryableError, error_message, minute_allowance
from engine.models.ollama import OllamaWindow
from engine.models.prices import Pricing
from engine.support.strict_json import read_object
from engine.values.event_parts import Completion, Json

_REPLY_WITH_THINKING = 16_000
_MOST_ADAPTATIONS = 10


class _Refused(Exception):
    def __init__(self, status: int, body: Any, headers: Mapping[str, str]) -> None:
        self.status, self.body, self.headers = status, body, headers


class ServerWindow(Protocol):
    """The context window of a server that would cut a packet down, where others refuse it."""

    size: int | None

    async def look_up(self) -> None: ...

    async def room_for_reply(self, body: Json) -> int | None:
        """None while the size is unknown. Raises `WindowFull` when there is too little."""


class OpenAICompatible:
    reply_tokens = 4_000
    longest_result = 20_000
    hidden_tokens = 200  # The chat template's own words.
    window: int | None = None
    learns_from_examples = True
    keeps_prefix = False
    may_think = True

    def __init__(self, name: str, service: Endpoint, pricing: Pricing) -> None:
        self.id, self.label = f"openai:{name}", name
        self._name, self._service, self._pricing = name, service, pricing
        self._dialect = Dialect()
        self._server_window: ServerWindow = OllamaWindow(service, name)
        if self.may_think and traits.spends_reply_on_thinking(name):
            self.reply_tokens = _REPLY_WITH_THINKING

    def cost(self, usage: Usage) -> float | None:
        return self._pricing.cost(usage)

    def open(self, system: str, setup: Setup) -> Json:
        reasons = traits.is_openai_reasoner(self._name)  # These reject `max_tokens` and `stop`.
        body: Json = {"model": self._name, "max_completion_tokens" if reasons else "max_tokens": None}
        body |= {"stream": True, "stream_options": {"include_usage": True}}
        if setup.tools and traits.takes_tools_only_without_reasoning(self._name):
            body["reasoning_effort"] = "none"
        elif setup.effort:
            body["reasoning_effort"] = setup.effort
        if setup.stop and not reasons:
            body["stop"] = setup.stop
        if setup.schema:
            body["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": setup.schema}}
        if setup.tools:
            functions = (
                {"name": t.sent_as, "description": t.description, "parameters": t.parameters} for t in setup.tools
            )
            body["tools"] = [{"type": "function", "function": function} for function in functions]
        return {**body, "messages": [{"role": "system", "content": system}]}

    def repeat(self, reply: Completion, call_ids: Sequence[str]) -> Json:
        """With all that the server attached to it. Servers keep thinking and its signatures there, and insist."""
        came = (reply.raw.get("choices") or [{}])[0].get("message", {})  # A person's reply has none.
        content = came["content"] if isinstance(came.get("content"), list) else reply.text
        message: Json = {"role": "assistant", "content": content, **attached(came, MESSAGE_FIELDS)}
        if reply.calls:
            # Many servers parse old calls again, and reject the whole request if one is not JSON.
            message["tool_calls"] = [
                function_call(call_id, call.name, call.arguments if read_object(call.arguments) else "{}")
                for call_id, call in zip(call_ids, reply.calls, strict=True)
            ]
            for call, original in zip(message["tool_calls"], came.get("tool_calls", []), strict=False):
                call |= attached(original, CALL_FIELDS)
        return message

    def report(self, results: Sequence[CallResult], note: str) -> list[Json]:
        texts = [result.text if result.ok else f"Error: {result.text}" for result in results]
        if note:  # Some chat templates allow no user message straight after a tool's.
            texts[-1] += f"\n\n{note}"
        return [{"role": "tool", "tool_call_id": r.id, "content": text} for r, text in zip(results, texts, strict=True)]

    def picture(self, media_type: str, data: str) -> Json:
        return {"type": "image_url", "image_url": {"url": f"data:{media_type};base64,{data}"}}

    def turn(self) -> AbstractAsyncContextManager[object]:
        return self._loaded()

    @asynccontextmanager
    async def _loaded(self) -> AsyncIterator[None]:
        await self._find_window()
        yield

    async def _find_window(self) -> None:
        await self._server_window.look_up()
        if size := self._server_window.size:  # As characters, that is about a quarter of the window.
            self.longest_result = min(self.longest_result, size)

    async def read_prefix(self, body: Json, *, continuing: bool = False) -> None:
        """The server keeps its own cache."""

    async def complete(self, body: Json, on_text: OnText) -> Received:
        with transport.explained(self._service):
            room = await self._server_window.room_for_reply(body)
            dialect = self._dialect.model_copy(update={"cap": room if room and room < cap_of(body) else None})
            received, dialect = await self._send_in(dialect, body, on_text)
        self._dialect, content = dialect, received.content
        await self._find_window()  # By now the model is loaded, however that had to be done.
        if changes := dialect.model_dump(mode="json", exclude_defaults=True):
            content.raw[RECORDED_AS] = changes
        shows_thinking = content.thinking or "think>" in content.text or (content.outcome == "cut" and not content.text)
        if self.may_think and shows_thinking:
            self.reply_tokens = _REPLY_WITH_THINKING
        return received

    async def _send_in(self, dialect: Dialect, body: Json, on_text: OnText) -> tuple[Received, Dialect]:
        """Sends again, in the server's own dialect, for as long as it names something that can be changed."""
        tries_left = _MOST_ADAPTATIONS
        while True:
            try:
                return await self._send(dialect.applied_to(body), on_text), dialect
            except _Refused as refused:
                said = error_message(refused.body)
                may_adapt = tries_left and (refused.status in (400, 422) or minute_allowance(said))
                adapted = dialect.after_refusal(said, body) if may_adapt else None
                if adapted is None:
                    raise self._failure(refused, body) from None
                dialect, tries_left = adapted, tries_left - 1

    def _failure(self, refused: _Refused, body: Json) -> Ending | RetryableError:
        failure = self._service.failure(refused.status, refused.body, self._name, refused.headers)
        has_results = any(message["role"] == "tool" for message in body["messages"])
        if isinstance(failure, Ending) and has_results and minute_allowance(error_message(refused.body)):
            return WindowFull(failure.why)  # A summary of the results may bring it under the rate limit.
        return failure

    async def _send(self, body: Json, on_text: OnText) -> Received:
        service, stream = self._service, ChatStream(on_text)
        url, headers = f"{service.url}/chat/completions", transport.headers(service)
        async with transport.client(service).stream("POST", url, json=body, headers=headers) as response:
            if not response.is_success:
                error = await transport.error_in(response)
                if not _is_models_mistake(error, stream):
                    raise _Refused(response.status_code, error, response.headers)
            elif "event-stream" not in response.headers.get("content-type", ""):
                self._take((await response.aread()).decode(), stream)  # Some proxies ignore `stream`.
            else:
                async for event in httpx2.EventSource(response):
                    self._take(event.data, stream)
        if stream.outcome is None:
            raise service.gave_up(stream.finish) if stream.finish else service.broke_off()
        functions = (tool["function"] for tool in body.get("tools", []))
        return stream.received(stream.outcome, {function["name"]: function["parameters"] for function in functions})

    def _take(self, data: str, stream: ChatStream) -> None:
        if data.strip() == "[DONE]":
            stream.is_closed = True
        elif data.strip():
            chunk = json.loads(data)
            error = chunk.get("error")
            if not error:
                stream.take(chunk)
            elif not _is_models_mistake(chunk, stream):
                code = (error.get("status_code") or error.get("code")) if isinstance(error, dict) else None
                raise self._service.failure(code if isinstance(code, int) else 200, chunk, self._name, {})


def _is_models_mistake(body: Any, stream: ChatStream) -> bool:
    """Groq reports a malformed reply as an error. The stream takes it as a reply, to be sent back to the model."""
    error = body.get("error") if isinstance(body, dict) else None
    if not (isinstance(error, dict) and outcome_of(str(error.get("code"))) == "unusable"):
        return False
    stream.reject(error["code"], str(error.get("message", "")))
    return True
