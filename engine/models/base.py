"""What the engine asks of a back end."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from dataclasses import dataclass, field
from typing import Literal, Protocol, runtime_checkable

from engine.tool import Result
from engine.values.event_parts import Completion, Json, ToolInfo

OnText = Callable[[Literal["thinking", "text", "read"], str], None]


@dataclass(frozen=True)
class Usage:
    input: int
    """Includes what was read from, or written to, the cache."""
    output: int
    cache_read: int = 0
    cache_write: int = 0
    searches: int | None = None
    """None where it is not known yet."""


def are_counts(*values: object) -> bool:
    """A negative count would earn a run money, and a vast one cannot be stored."""
    return all(isinstance(value, int | float) and 0 <= value < 10**9 for value in values)


@dataclass(frozen=True)
class Received:
    content: Completion
    stop_reason: str | None
    usage: Usage | None


@dataclass(frozen=True)
class Setup:
    """What a protocol asks of the back end, for a whole conversation."""

    guide: str = ""
    """Follows the instructions in the system prompt."""
    tools: Sequence[ToolInfo] = ()
    schema: Json | None = None
    stop: list[str] = field(default_factory=list)
    thinking: bool = True
    """False turns the model's own thinking off, where it can be."""
    effort: str | None = None


@dataclass(frozen=True)
class CallResult:
    id: str
    text: str
    ok: bool


class Model(Protocol):
    id: str
    label: str
    reply_tokens: int
    """The default cap on one reply."""
    longest_result: int
    """In characters. Longer tool results are shortened."""
    hidden_tokens: int
    """What the provider may add to a request of its own accord."""
    window: int | None
    """The context window in tokens, where it is known."""
    learns_from_examples: bool
    keeps_prefix: bool
    """What it has read of a prefix lasts from one day to the next."""

    def cost(self, usage: Usage) -> float | None:
        """In dollars, or None when the price is unknown."""

    def open(self, system: str, setup: Setup) -> Json:
        """The request body without the conversation's messages, and with null for its token cap."""

    def repeat(self, reply: Completion, call_ids: Sequence[str]) -> Json:
        """The message that hands the model its own reply back."""

    def report(self, results: Sequence[CallResult], note: str) -> list[Json]:
        """The messages that carry the results of native calls, then a note if there is one."""

    def picture(self, media_type: str, data: str) -> Json:
        """The block of a message that carries a picture, given in base 64."""

    def turn(self) -> AbstractAsyncContextManager[object]:
        """Entered once the model is loaded and free. The wait is not run time."""

    async def read_prefix(self, body: Json, *, continuing: bool = False) -> None:
        """Get ready, within a turn, for a request that starts as `body` does. The wait is not run time.

        `continuing` says that the conversation has had a reply before, so the model may still hold more of it.
        """

    async def complete(self, body: Json, on_text: OnText) -> Received:
        """Raises `Ending` when it is hopeless, and `RetryableError` when another try may work."""


@runtime_checkable
class SearchingModel(Model, Protocol):
    """One whose provider searches the web for it. A tool with `uses_model_search` is served by such a model."""

    def search_result(self, replies: Sequence[Completion]) -> Result:
        """What its replies found, with their sources. Raises `ToolError` if it made no search."""


@runtime_checkable
class ReportsWaits(Protocol):
    """A model that can say how `turn` and `read_prefix` are getting on."""

    def watched_by(self, watcher: Callable[[str], None]) -> AbstractContextManager[None]:
        """`watcher` is given words to show, which are empty when there is nothing more to say."""


def request_body(opening: Json, messages: Sequence[Json], max_tokens: int, response_format: Json | None = None) -> Json:
    """What is sent, unless the server refuses a part. The packet view calls this too, on what the log holds."""
    cap: Json = {key: max_tokens for key in ("max_tokens", "max_completion_tokens") if key in opening}
    narrowed = {"response_format": response_format} if response_format else {}
    return {**opening, **cap, **narrowed, "messages": [*opening["messages"], *messages]}
