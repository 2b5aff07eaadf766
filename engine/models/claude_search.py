"""Claude with its server's web search."""

from collections.abc import Sequence

from engine.models.base import Setup, Usage
from engine.models.claude import Claude
from engine.models.errors import Endpoint
from engine.models.prices import Pricing
from engine.support.model_id import ModelId
from engine.tool import Result, Source, ToolError
from engine.values.event_parts import Completion, Json

_DOLLARS_A_SEARCH = 0.01
_MOST_SOURCES = 8


class SearchingClaude(Claude):
    """It may search once in a call."""

    reply_tokens = 2_000
    hidden_tokens = 20_000  # The pages that it finds count as input.

    def __init__(self, name: str, label: str, service: Endpoint, pricing: Pricing) -> None:
        super().__init__(name, label, service, pricing)
        self.id = str(ModelId.parse(self.id).with_search())

    def cost(self, usage: Usage) -> float | None:
        tokens = super().cost(usage)
        return (
            None if tokens is None else tokens + _DOLLARS_A_SEARCH * (1 if usage.searches is None else usage.searches)
        )

    def open(self, system: str, setup: Setup) -> Json:
        # The basic version: later ones filter their results by running code, which costs more tokens.
        search = {"type": "web_search_20250305", "name": "web_search", "max_uses": 1}
        return {**super().open(system, setup), "tools": [search]}

    def search_result(self, replies: Sequence[Completion]) -> Result:
        blocks = [block for reply in replies for block in reply.raw.get("content", [])]
        searches = [block["content"] for block in blocks if block["type"] == "web_search_tool_result"]
        pages = [page for found in searches if isinstance(found, list) for page in found]
        if not searches and "usage" not in replies[-1].raw:  # The person took the step.
            return Result(replies[-1].text)
        if not searches:
            raise ToolError("Claude made no search. Try other words.")
        if not pages and isinstance(searches[0], dict):
            raise ToolError(f"Claude's web search failed: {searches[0].get('error_code')}. Try again later.")
        if not pages:
            return Result("The search found nothing. Try other words.", is_empty=True)
        cited = [citation for block in blocks for citation in block.get("citations") or [] if citation.get("url")]
        titles = {page["url"]: page.get("title") or page["url"] for page in cited or pages}
        sources = [Source(title=title, url=url) for url, title in titles.items()][:_MOST_SOURCES]
        listed = "\n".join(f"- {source.title}: {source.url}" for source in sources)
        return Result(f"{replies[-1].text}\nSources:\n{listed}", sources)
