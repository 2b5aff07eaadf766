from contextlib import AbstractAsyncContextManager
from dataclasses import replace

from engine.models.base import OnText, Received, Setup
from engine.models.errors import Endpoint
from engine.models.local.server import SERVER, WINDOW
from engine.models.local.weights import Weights
from engine.models.openai_compatible import OpenAICompatible
from engine.models.prices import Price, Pricing
from engine.support.text import paragraphs
from engine.values.event_parts import Json


class LocalModel(OpenAICompatible):
    """The embedded llama.cpp server, which speaks the same API as any other."""

    window: int | None = WINDOW
    reply_tokens = 600
    longest_result = 4_000  # Its whole window is some 30,000 characters.
    may_think = False

    def __init__(self, weights: Weights) -> None:
        free = Pricing("local", weights.id, "", Price(input=0, output=0))
        super().__init__(weights.title, Endpoint("The local model", ""), free)
        self.id, self._weights = f"local:{weights.id}", weights

    def open(self, system: str, setup: Setup) -> Json:
        # Thinking mode, where a model has one, is too slow without a graphics card.
        body = super().open(
            system if setup.tools else paragraphs(system, self._weights.system_suffix), replace(setup, effort=None)
        )
        return {"temperature": 0, "return_progress": True, "chat_template_kwargs": {"enable_thinking": False}, **body}

    def turn(self) -> AbstractAsyncContextManager[object]:
        return SERVER.serving(self._weights)

    async def complete(self, body: Json, on_text: OnText) -> Received:
        self._service = await SERVER.service(self._weights)
        return await super().complete(body, on_text)
