"""A model's id, such as `anthropic:claude-sonnet-5-6`. Files and logs hold it as text, which only this file reads."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

ProviderId = Literal["anthropic", "openai"]
HUMAN = "human"
_PROVIDERS: tuple[ProviderId, ...] = ("anthropic", "openai")
_WITH_SEARCH = "+search"


@dataclass(frozen=True)
class ModelId:
    back_end: str
    name: str = ""
    """For the local back end, a listed model, a hub name or a path. Empty is whichever is installed."""
    searches: bool = False
    """The model comes with its provider's own web search."""

    @staticmethod
    @lru_cache(maxsize=256)
    def parse(text: str) -> "ModelId":
        back_end, _, name = (part.strip() for part in text.partition(":"))
        model = ModelId(back_end, name)
        has_search = model.can_search and name.endswith(_WITH_SEARCH)
        return ModelId(back_end, name.removesuffix(_WITH_SEARCH), True) if has_search else model

    def __str__(self) -> str:
        return f"{self.back_end}:{self.name}{_WITH_SEARCH * self.searches}" if self.name else self.back_end

    @property
    def provider(self) -> ProviderId | None:
        """None for a model that no server is asked for, and so no bill comes for."""
        return next((provider for provider in _PROVIDERS if provider == self.back_end and self.name), None)

    @property
    def is_local(self) -> bool:
        return self.back_end == "local"

    @property
    def is_valid(self) -> bool:
        return self.is_local or str(self) == HUMAN or self.provider is not None

    @property
    def can_search(self) -> bool:
        return self.provider == "anthropic"

    def with_search(self, searches: bool = True) -> "ModelId":
        return replace(self, searches=searches)
