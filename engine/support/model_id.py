"""A model's id, such as `anthropic:claude-sonnet-5-6`. Files and logs hold it as text, which only this file reads."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

ProviderId = Literal["anthropic", "openai"]
HUMAN = "human"
BUILT_IN = ("local", HUMAN, "anthropic", "openai")
CONNECTION_NAME = re.compile(r"[a-z][a-z0-9-]{0,39}")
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
    def connection(self) -> str | None:
        """`anthropic`, `openai` or a name that the owner gave. None for a model that no server is asked for."""
        is_served = self.name and self.back_end not in ("local", HUMAN) and CONNECTION_NAME.fullmatch(self.back_end)
        return self.back_end if is_served else None

    @property
    def provider(self) -> ProviderId | None:
        """Whose API its connection speaks."""
        return None if self.connection is None else "anthropic" if self.connection == "anthropic" else "openai"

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
