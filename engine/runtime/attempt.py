"""One try at a logged request: streaming it, and pricing the reply, or what was lost of it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Literal

from engine.events import Reply, Request
from engine.log.endings import ToolsRefused, WindowFull
from engine.log.log import Log, StreamingReply
from engine.models.base import Model, Received, ReportsWaits, Usage
from engine.models.messages import readable
from engine.support import token_estimates
from engine.support.model_id import ModelId
from engine.values.event_parts import Completion, Json, Loss

Split = Callable[[str, str], tuple[str, str]]

BACK_OFF_SECONDS = (0.5, 1.5, 4.0)


class ModelCall:
    def __init__(self, log: Log, model: Model, request: Request, split: Split) -> None:
        self._log, self._model, self.request, self._draft = log, model, request, StreamingReply(split)

    @property
    def has_begun(self) -> bool:
        return bool(self._draft.thinking or self._draft.text)

    @contextmanager
    def showing_waits(self) -> Iterator[None]:
        """While the model gets ready, what it says of that stands where the reply will be."""

        def show(status: str) -> None:
            self._draft.read = status
            if status:
                self._log.drafts[self.request.path] = self._draft
            else:
                self._log.drafts.pop(self.request.path, None)
            self._log.announce()

        try:
            with self._model.watched_by(show) if isinstance(self._model, ReportsWaits) else nullcontext():
                yield
        finally:
            if self._draft.read:
                show("")

    async def send(self, body: Json) -> Reply:
        began, request = time.monotonic(), self.request
        received = await self._stream(body)
        content = received.content
        usage = received.usage or self._estimate(
            content.thinking + content.text + readable([call.arguments for call in content.calls])
        )
        return Reply(
            path=request.path,
            step=request.step,
            model=request.model,
            input_tokens=usage.input,
            output_tokens=usage.output,
            cached_tokens=usage.cache_read,
            tokens_estimated=received.usage is None,
            cost_usd=self._model.cost(usage),
            stop_reason=received.stop_reason,
            seconds=round(time.monotonic() - began, 3),
            content=content,
        )

    def loss(self) -> Loss | None:
        """What the try has cost if it ends here. None where nobody sends a bill."""
        if self._log.start.models[self.request.model].free:
            return None
        usage = self._estimate(self._draft.thinking + self._draft.text)
        return Loss(tokens=usage.input + usage.output, cost_usd=self._model.cost(usage) or 0)

    async def _stream(self, body: Json) -> Received:
        draft = self._log.drafts[self.request.path] = self._draft

        def on_text(kind: Literal["thinking", "text", "read"], text: str) -> None:
            setattr(draft, kind, f"Reading what it was sent… {text}" if kind == "read" else getattr(draft, kind) + text)
            self._log.announce()

        try:
            return await self._model.complete(body, on_text)
        except WindowFull as full:  # Logged as a reply, since the conversation may recover from it.
            return Received(Completion(outcome="overflow", detail=full.detail), None, Usage(0, 0))
        except ToolsRefused as refused:
            if "tools" not in body or ModelId.parse(self._model.id).provider == "anthropic":
                raise
            return Received(Completion(outcome="tools_refused", detail=refused.why), None, Usage(0, 0))
        finally:
            del self._log.drafts[self.request.path]

    def _estimate(self, written: str) -> Usage:
        return Usage(self.request.estimated_tokens, min(token_estimates.at_most(written), self.request.max_tokens))
