"""Searching the web, through whichever service the owner has connected."""

import html
import re
from functools import partial

from pydantic import Field

from engine.tool import (
    Arguments,
    Json,
    Options,
    Reach,
    Result,
    Source,
    Supplies,
    Tool,
    ToolAccess,
    ToolError,
    ToolKind,
    one_line,
)
from tool_library.support.secrets import secret_for, struck_out

BRAVE_SECRET = "Brave Search"
_RESULTS = 8
_BRAVE_MOST_WORDS = 50
_NOT_SET_UP = "Web search is not set up. The owner can connect Claude, SearXNG or Brave in the Library."

Found = tuple[list[Json], bool]
"""The pages, and whether there may be more."""


class Query(Arguments):
    query: str = Field(min_length=1, max_length=400, description="A few keywords.")


class PagedQuery(Query):
    page: int = Field(default=1, ge=1, le=10, description="Which page of results.")


async def _searxng(call: PagedQuery, connections: ToolAccess) -> Found:
    from tool_library.support import web

    url = connections.services.searxng_url.removesuffix("/search")
    reply = await web.ask_service(f"{url}/search", {"q": call.query, "format": "json", "pageno": call.page})
    if not reply.ok:
        advice = "It must list json under search.formats in its settings.yml." if reply.status == 403 else ""
        raise reply.failure("SearXNG", advice)
    if not isinstance(data := reply.data, dict):
        raise web.not_understood("SearXNG")
    if not data.get("results") and (down := data.get("unresponsive_engines")):
        raise ToolError(f"SearXNG's engines did not answer: {one_line('; '.join(': '.join(one) for one in down), 300)}")
    return data.get("results", []), True


async def _brave(call: PagedQuery, connections: ToolAccess) -> Found:
    from tool_library.support import web

    url, query = connections.services.brave_url, " ".join(call.query.split()[:_BRAVE_MOST_WORDS])
    headers = {"X-Subscription-Token": secret_for(BRAVE_SECRET, url, connections), "Accept": "application/json"}
    params = {"q": query, "count": _RESULTS, "offset": call.page - 1}  # Its offset counts pages.
    reply = await web.ask_service(f"{url}/res/v1/web/search", params, headers)
    data = reply.data
    if not reply.ok:
        detail = data.get("error", {}).get("detail", "") if isinstance(data, dict) else ""
        raise reply.failure("Brave Search", struck_out(str(detail), connections))
    if not isinstance(data, dict):
        raise web.not_understood("Brave Search")
    return data.get("web", {}).get("results", []), bool(data.get("query", {}).get("more_results_available"))


async def _search(connections: ToolAccess, call: PagedQuery) -> Result:
    services = connections.services
    if services.search == "claude" or (services.search == "searxng" and not services.searxng_url):
        raise ToolError(_NOT_SET_UP)
    pages, has_more = await (_brave if services.search == "brave" else _searxng)(call, connections)
    pages = [page for page in pages if str(page.get("url")).startswith("http")][:_RESULTS]
    if not pages:
        return Result("The search found nothing. Try other words.", is_empty=True)
    sources = [Source(title=_words(page.get("title") or page["url"], 120), url=page["url"]) for page in pages]
    snippets = (_words(page.get("content") or page.get("description") or "", 400) for page in pages)
    entries = [
        f"{source.title}\n{source.url}\n{snippet}".strip() for source, snippet in zip(sources, snippets, strict=True)
    ]
    more = [f"[For more results, use page {call.page + 1}.]"] if has_more and call.page < 10 else []
    return Result("\n\n".join([*entries, *more]), sources)


def _words(marked_up: str, longest: int) -> str:
    return one_line(html.unescape(re.sub(r"</?(?:strong|b|em)>", "", marked_up)), longest)


def _build(options: Options, supplies: Supplies) -> Tool:
    connections = supplies.connections
    uses_model_search = connections.services.search == "claude" and connections.has_claude
    description = "Searches the web, and gives what the best pages say, with their addresses."
    reach = Reach(links="sources")  # A snippet can repeat the query.
    arguments = Query if uses_model_search else PagedQuery
    return Tool(description, arguments, partial(_search, connections), uses_model_search=uses_model_search, reach=reach)


WEB_SEARCH = ToolKind(
    id="web_search",
    title="Web search",
    summary="Searches the web through Claude, your SearXNG server or Brave. Choose one under Connections.",
    build=_build,
    touches="network",
)
