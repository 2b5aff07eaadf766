"""Getting a prefix into the slot, the server's one place for the conversation that it is working on.

When a request has little in common with the slot, llama.cpp parks the slot's conversation in memory, and takes the
best match out of those parked before. It does not say what is parked, so that is followed here. A mistake costs
only time, since the server compares the tokens of every request with those that it holds.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import httpx2

from engine.models import transport
from engine.models.base import Received, Usage
from engine.models.errors import Endpoint
from engine.models.local.prompt_caches import PromptCaches, cache_name
from engine.models.local.weights import Weights
from engine.values.event_parts import Json

_LIKELY_BYTES_A_TOKEN = 200_000  # Until a file has shown the model's own figure.


@dataclass(frozen=True)
class _Held:
    prefix: str = ""
    """The name of the prefix that it starts with, if that is known."""
    system: Json | None = None
    tokens: int = 0


class Slot:
    def __init__(self, service: Endpoint, weights: Weights, build: str, room: int, caches: PromptCaches | None) -> None:
        """`room` is the bytes of memory that the server has for parking."""
        self._service, self._weights, self._build, self._room, self._caches = service, weights, build, room, caches
        self._held, self._parked = _Held(), list[_Held]()
        self._bytes_a_token = 0

    async def prepare(self, body: Json, continuing: bool, read: Callable[[], Awaitable[Received]]) -> None:
        """Have the server hold this prefix, by the quickest way: from its memory, from disk, or by `read`."""
        # Named by what the model would read, since a chat template can add words of its own, such as the date.
        rendered = await self._post("apply-template", body)
        if rendered is None:
            return
        wanted = _Held(cache_name(self._weights, self._build, rendered["prompt"]), body["messages"][0])
        if self._held.prefix == wanted.prefix:
            return
        file = await asyncio.to_thread(self._caches.find, wanted.prefix) if self._caches else None
        if file or (continuing and self._parked_with(wanted.prefix)):
            await self._park()
        if continuing and (parked := self._parked_with(wanted.prefix)):
            self._parked.remove(parked)
            self._held = wanted
        elif not (file and await self._restore(file, wanted)):
            before, self._held = self._held, _Held()  # If the reading is stopped, the slot has neither.
            self._note_change(before, wanted, (await read()).usage)
            await self._post("tokenize", {"content": ""})  # Spares the next request that stream's closed connection.
            await self._save()

    def note_request(self, body: Json) -> None:
        if body["messages"][0] != self._held.system:
            self._held = replace(self._held, prefix="")

    def note_usage(self, usage: Usage | None) -> None:
        self._note_change(self._held, self._held, usage)

    def _note_change(self, before: _Held, after: _Held, usage: Usage | None) -> None:
        if usage and usage.cache_read < before.tokens / 2:  # The server's own rule for parking.
            self._note_parked(before)
        self._held = replace(after, tokens=usage.input + usage.output) if usage else after

    def _parked_with(self, prefix: str) -> _Held | None:
        return next((held for held in reversed(self._parked) if held.prefix == prefix), None)

    async def _park(self) -> None:
        """Restoring would overwrite the slot's conversation. A request for one unrelated token parks it."""
        held, self._held = self._held, _Held()
        if held.tokens:
            await self._post("completion", {"prompt": [0], "n_predict": 0})
            self._note_parked(held)

    def _note_parked(self, held: _Held) -> None:
        if held.tokens * self._bytes_a_token <= self._room:
            self._parked.append(held)
        while sum(each.tokens for each in self._parked) * self._bytes_a_token > self._room:
            self._parked.pop(0)

    async def _restore(self, file: Path, wanted: _Held) -> bool:
        assert self._caches
        restored = await self._post("slots/0?action=restore", {"filename": file.name})
        if not (restored and restored["n_restored"]):
            self._caches.discard(file)
            return False
        self._held, self._bytes_a_token = wanted, restored["n_read"] // restored["n_restored"]
        return True

    async def _save(self) -> None:
        size = self._held.tokens * (self._bytes_a_token or _LIKELY_BYTES_A_TOKEN)
        if not (self._caches and (file := await asyncio.to_thread(self._caches.place_for, size))):
            return
        try:
            saved = await self._post("slots/0?action=save", {"filename": file.name})
            if saved and saved["n_saved"] and saved["n_written"]:
                self._bytes_a_token = saved["n_written"] // saved["n_saved"]
                await asyncio.to_thread(self._caches.keep, file, self._held.prefix)
        finally:
            self._caches.discard(file)

    async def _post(self, path: str, body: Json) -> Json | None:
        """None if the server refuses."""
        service = self._service
        url = f"{service.url.removesuffix('/v1')}/{path}"
        send = partial(transport.client(service).post, url, json=body, headers=transport.headers(service))
        with transport.explained(service):
            try:
                response = await send()
            except httpx2.TransportError:  # After a stream, llama.cpp closes a connection that it said it would keep.
                response = await send()
            return response.json() if response.is_success else None
