"""Ollama's context window. Past it, Ollama drops the oldest messages, the task among them, and says nothing."""

import re
from urllib.parse import urlsplit

import httpx2

from engine.log.endings import WindowFull
from engine.models import transport
from engine.models.dialect import cap_of
from engine.models.errors import Endpoint
from engine.models.messages import message_text, readable, thinking_in
from engine.support import token_estimates
from engine.support.strict_json import read_object
from engine.values.event_parts import Json

_HOSTED = re.compile(r"^api\.|(^|\.)(openrouter\.ai|googleapis\.com|azure\.com|huggingface\.co)$")
_USUAL_WINDOW = 4_096
SHORTEST_REPLY = 200
_TOKENS_ROUND_A_MESSAGE = 12
_TOKENS_OF_A_TEMPLATE = 200
_TOKENS_OF_A_PICTURE = 2_500
_MORE_ROOM = "For more, raise “Context length” in Ollama's settings, or start it with OLLAMA_CONTEXT_LENGTH=16384."


class OllamaWindow:
    """It stands aside once the server proves to be something else."""

    def __init__(self, service: Endpoint, model: str) -> None:
        self.size: int | None = None
        self._service, self._model = service, model
        self._has_answered = False
        self._may_be_ollama = service.url.endswith("/v1") and not _HOSTED.search(urlsplit(service.url).hostname or "")

    async def look_up(self) -> None:
        """Ollama settles the window when it loads the model, so this has it loaded."""
        if self.size or not self._may_be_ollama:
            return
        try:
            self._may_be_ollama = self._has_answered = await self._loaded() is not None
            if self._may_be_ollama:
                await self._post("generate", {"model": self._model, "stream": False})
                names = (self._model.lower(), f"{self._model.lower()}:latest")
                ours = [model for model in await self._loaded() or [] if str(model.get("name")).lower() in names]
                size = ours[0].get("context_length") if ours else None
                self.size = size if isinstance(size, int) and size > 0 else _USUAL_WINDOW if ours else None
        except httpx2.ReadTimeout:
            self._may_be_ollama = self._has_answered
        except httpx2.HTTPError:
            return  # The call itself will say what is wrong with the server.

    async def room_for_reply(self, body: Json) -> int | None:
        """A longer reply would push the task out too. Raises `WindowFull` when there is too little."""
        if self.size is None:
            return None
        texts, used = _texts(body), estimated_size(body)
        fewest = sum(token_estimates.at_least(message_text(m)) for m in body["messages"] if m["role"] != "assistant")
        most = used + sum(len(text.encode(errors="replace")) for text in texts)  # A token has at least one byte.
        if fewest < self.size < most + cap_of(body):  # No estimate can settle it.
            counted = await self._count(body, self.size)
            used = counted if counted >= fewest else used
        if self.size - used < SHORTEST_REPLY:
            raise WindowFull(f"Ollama gives {self._model} a context window of {self.size:,} tokens. {_MORE_ROOM}")
        return self.size - used

    async def _count(self, body: Json, when_too_long: int) -> int:
        """Only Ollama's own API can be told not to truncate. What it reads here is cached for the call that follows."""
        asked: Json = {"model": self._model, "messages": [_native(message) for message in body["messages"]]}
        asked |= {"tools": body.get("tools"), "stream": False, "truncate": False, "shift": False}
        answer = await self._post("chat", {**asked, "options": {"num_predict": 1}})
        if re.search(r"context.(length|size|window)", str(answer.get("error"))):
            return when_too_long
        counted = answer.get("prompt_eval_count")
        return counted if isinstance(counted, int) else 0

    async def _loaded(self) -> list[Json] | None:
        service = self._service
        response = await transport.client(service).get(self._url("ps"), headers=transport.headers(service), timeout=10)
        models = (read_object(response.text) or {}).get("models") if response.is_success else None
        return [model for model in models if isinstance(model, dict)] if isinstance(models, list) else None

    async def _post(self, route: str, asked: Json) -> Json:
        service = self._service
        response = await transport.client(service).post(
            self._url(route), json=asked, headers=transport.headers(service)
        )
        return read_object(response.text) or {}

    def _url(self, route: str) -> str:
        return f"{self._service.url.removesuffix('/v1')}/api/{route}"


def estimated_size(body: Json) -> int:
    """In tokens, erring on the high side."""
    words = sum(token_estimates.at_most(text) + _TOKENS_ROUND_A_MESSAGE for text in _texts(body))
    return _TOKENS_OF_A_TEMPLATE + words + _TOKENS_OF_A_PICTURE * sum(len(_images(one)) for one in body["messages"])


def _images(message: Json) -> list[str]:
    blocks = message["content"] if isinstance(message["content"], list) else []
    return [block["image_url"]["url"].partition(",")[2] for block in blocks if block["type"] == "image_url"]


def _texts(body: Json) -> list[str]:
    return [readable(body.get("tools", "")), *map(message_text, body["messages"])]


def _native(message: Json) -> Json:
    functions = (call["function"] for call in message.get("tool_calls", []))
    calls = [{"function": {"name": f["name"], "arguments": read_object(f["arguments"])}} for f in functions]
    return {
        "role": message["role"],
        "content": message_text(message) if _images(message) else message["content"],
        "images": _images(message),
        "thinking": thinking_in(message),
        "tool_calls": calls,
    }
