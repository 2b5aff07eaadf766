"""LM Studio's context window. Past it, LM Studio may cut the middle out of a conversation and say nothing."""

import httpx2

from engine.log.endings import WindowFull
from engine.models import transport
from engine.models.errors import Endpoint
from engine.models.ollama import SHORTEST_REPLY, estimated_size
from engine.models.openai_compatible import OpenAICompatible
from engine.models.prices import Pricing
from engine.support.strict_json import read_object
from engine.values.event_parts import Json


class LMStudio(OpenAICompatible):
    def __init__(self, name: str, service: Endpoint, pricing: Pricing) -> None:
        super().__init__(name, service, pricing)
        self._server_window = LMStudioWindow(service, name)


class LMStudioWindow:
    def __init__(self, service: Endpoint, model: str) -> None:
        self.size: int | None = None
        self._service, self._model = service, model

    async def look_up(self) -> None:
        """Only a loaded model has a window, and the first call loads it."""
        if self.size:
            return
        service, url = self._service, f"{self._service.url.removesuffix('/v1')}/api/v0/models"
        try:
            response = await transport.client(service).get(url, headers=transport.headers(service), timeout=10)
        except httpx2.HTTPError:
            return  # The call itself will say what is wrong with the server.
        models = (read_object(response.text) or {}).get("data")
        for model in models if isinstance(models, list) else ():
            if isinstance(model, dict) and model.get("id") == self._model:
                size = model.get("loaded_context_length")
                self.size = size if isinstance(size, int) and size > 0 else None

    async def room_for_reply(self, body: Json) -> int | None:
        if self.size is None:
            return None
        if (room := self.size - estimated_size(body)) < SHORTEST_REPLY:
            raise WindowFull(
                f"LM Studio gives {self._model} a context window of {self.size:,} tokens. "
                "For more, load it there with a higher “Context Length”."
            )
        return room
