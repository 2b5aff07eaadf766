"""Tools that ask a service which the builder chose."""

import html
import re
from typing import Any

import httpx2

from engine.conversation.web_search import SEARCH_PROMPT
from engine.support.text import one_line
from engine.tool import Json, ToolError
from python_export.parts.agent import Agent, Model, told
from python_export.parts.filled_in import KNOWN_ADDRESSES, SERVICES
from python_export.parts.loop import ask, react
from python_export.parts.run import RUN, Stop
from python_export.parts.tools.secrets import secret_named
from tool_library.weather import forecast_text, full_name, lies_in, wanted_for


def weather(units: str, /, place: str, days: int = 3) -> str:
    name, *regions = (part.strip() for part in place.split(","))
    namesakes = json_from(f"{SERVICES['places_url']}/v1/search", {"name": name, "count": 20}).get("results", [])
    found = next((one for one in namesakes if all(lies_in(one, region) for region in regions if region)), None)
    if found is None:
        raise ToolError(f"“{place}” was not found. Give a town, such as: {'; '.join(map(full_name, namesakes[:8]))}")
    data = json_from(f"{SERVICES['weather_url']}/v1/forecast", wanted_for(found, days, units))
    return f"{forecast_text(found, data)}\nWeather data by Open-Meteo.com"  # Its licence asks for this.


def wikipedia(language: str, /, query: str, offset: int = 0) -> str:
    wanted = {"generator": "search", "gsrsearch": query, "gsrlimit": 5, "gsroffset": offset, "exintro": 1, "exlimit": 5}
    pages = wikipedia_pages(language, wanted)
    lines = (f"{page['title']}: {one_line(page['extract'], 160 if at else 1_200)}" for at, page in enumerate(pages))
    return "\n".join(lines) or "Wikipedia has no page for that. Try fewer or other words."


def look_up(language: str, /, title: str, keyword: str = "") -> str:
    if not (pages := wikipedia_pages(language, {"titles": title.replace("|", " "), "redirects": 1})):
        raise ToolError(f"Wikipedia has no page called “{title}”. Search for its title first.")
    text = pages[0]["extract"]
    sections = ", ".join(re.findall(r"(?m)^== (.+) ==$", text)) or "none"
    if not keyword:
        return f"{text.partition('==')[0].strip()}\nSections: {sections}"
    if section := re.search(rf"(?ims)^==+ {re.escape(keyword)} ==+$(.*?)(?=^== |\Z)", text):
        return section[1].strip()
    found = [sentence for sentence in re.split(r"(?<=[.!?])\s+|\n+", text) if keyword.lower() in sentence.lower()]
    return "\n".join(found[:8]) or f"“{keyword}” is not in that page. Its sections: {sections}"


def wikipedia_pages(language: str, wanted: Json) -> list[Json]:
    usual = {"action": "query", "format": "json", "formatversion": 2, "prop": "extracts", "explaintext": 1}
    data = json_from(f"{SERVICES['wikipedia_url'].replace('{language}', language)}/w/api.php", usual | wanted)
    pages = [page for page in data.get("query", {}).get("pages", []) if "extract" in page]
    return sorted(pages, key=lambda page: page.get("index", 0))


def web_search(query: str, page: int = 1) -> str:
    """Through Brave or a SearXNG server."""
    if SERVICES["search"] == "brave":
        wanted, key = {"q": query, "count": 8, "offset": int(page) - 1}, secret_named("Brave Search")
        data = json_from(f"{SERVICES['brave_url']}/res/v1/web/search", wanted, {"X-Subscription-Token": key})
        pages = data.get("web", {}).get("results", [])
    elif SERVICES["searxng_url"]:
        url = f"{SERVICES['searxng_url'].removesuffix('/search')}/search"
        pages = json_from(url, {"q": query, "format": "json", "pageno": page}).get("results", [])[:8]
    else:
        raise ToolError("Web search was not set up when this script was exported.")
    may_follow([one["url"] for one in pages])
    entries = (f"{one.get('title')}\n{one['url']}\n{one.get('content') or one.get('description', '')}" for one in pages)
    return html.unescape(re.sub(r"</?(strong|b|em)>", "", "\n\n".join(entries))) or "The search found nothing."


def search_with_claude(model: Model, /, query: str) -> str:
    """Claude's own search. It is a step of the run, within its limits."""
    tool = {"type": "web_search_20250305", "name": "web_search", "max_uses": 1}
    searcher = Agent("Web search", SEARCH_PROMPT, model, react, tools=[tool])
    try:
        reply = ask(told(searcher, "", thinks=False), [{"role": "user", "content": query}])
    except Stop as stop:
        raise stop if stop.reason.endswith("_limit") else ToolError(f"The search failed. {stop}") from None
    RUN.cost_usd += 0.01  # The price of a search.
    searches = [block["content"] for block in reply.message["content"] if block["type"] == "web_search_tool_result"]
    if not (pages := [page for found in searches if isinstance(found, list) for page in found][:8]):
        raise ToolError("Claude's search found nothing. Try other words.")
    may_follow([page["url"] for page in pages])
    return "\n".join([reply.text, "Sources:", *(f"- {page.get('title')}: {page['url']}" for page in pages)])


def may_follow(urls: list[str]) -> None:
    KNOWN_ADDRESSES.update(url.partition("://")[2].removesuffix("/") for url in urls)


def json_from(url: str, params: Json, headers: dict[str, str] | None = None) -> Any:
    agent = f"Loopglass/0.1 {SERVICES['contact']}".strip()
    try:
        response = httpx2.get(url, params=params, headers={"User-Agent": agent, **(headers or {})}, timeout=20)
        return response.raise_for_status().json()
    except (httpx2.HTTPError, ValueError) as error:
        raise ToolError(f"{httpx2.URL(url).host} gave no usable answer: {error}") from None
