from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AbstractContextManager, suppress
from dataclasses import replace

from engine.log.endings import Ending
from engine.models.base import OnText, Received, Setup
from engine.models.errors import Endpoint
from engine.models.local.prompt_caches import PromptCaches
from engine.models.local.server import SERVER, WINDOW
from engine.models.local.weights import Weights
from engine.models.openai_compatible import OpenAICompatible
from engine.models.prices import Price, Pricing
from engine.support.text import paragraphs
from engine.values.event_parts import Json

_READING = "Reading the instructions for the first time…"


class LocalModel(OpenAICompatible):
    """The embedded llama.cpp server, which speaks the same API as any other."""

    window: int | None = WINDOW
    reply_tokens = 600
    longest_result = 4_000  # Its whole window is some 30,000 characters.
    may_think = False
    keeps_prefix = True

    def __init__(self, weights: Weights, caches: PromptCaches | None = None) -> None:
        free = Pricing("local", weights.id, "", Price(input=0, output=0))
        super().__init__(weights.title, Endpoint("The local model", ""), free)
        self.id, self._weights = f"local:{weights.id}", weights
        self._caches = caches

    def open(self, system: str, setup: Setup) -> Json:
        # Thinking mode, where a model has one, is too slow without a graphics card.
        body = super().open(
            system if setup.tools else paragraphs(system, self._weights.system_suffix), replace(setup, effort=None)
        )
        return {"temperature": 0, "return_progress": True, "chat_template_kwargs": {"enable_thinking": False}, **body}

    def turn(self) -> AbstractAsyncContextManager[object]:
        return SERVER.serving(self._weights, self._caches)

    def watched_by(self, watcher: Callable[[str], None]) -> AbstractContextManager[None]:
        return SERVER.watched_by(watcher)

    async def read_prefix(self, body: Json, *, continuing: bool = False) -> None:
        self._service = await SERVER.service(self._weights, self._caches)
        with suppress(Ending):  # The request itself will meet the same refusal, such as a window that is too small.
            await SERVER.slot.prepare(body, continuing, lambda: self._read(body))

    async def _read(self, body: Json) -> Received:
        def on_text(kind: str, share: str) -> None:
            if kind == "read":
                SERVER.report(f"{_READING} {share}")

        try:
            return await super().complete(body, on_text)
        finally:
            SERVER.report("")

    async def complete(self, body: Json, on_text: OnText) -> Received:
        self._service = await SERVER.service(self._weights, self._caches)
        SERVER.slot.note_request(body)
        received = await super().complete(body, on_text)
        SERVER.slot.note_usage(received.usage)
        return received
