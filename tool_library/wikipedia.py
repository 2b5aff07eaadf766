"""Searching Wikipedia, and looking a word up in one page: the two tools of the ReAct paper."""

import asyncio
import re
import time
from collections import deque
from functools import partial
from typing import Any

from pydantic import Field

from engine.tool import (
    Arguments,
    Example,
    ExampleStep,
    Json,
    Options,
    Reach,
    Result,
    Source,
    Supplies,
    Tool,
    ToolError,
    ToolKind,
    one_line,
)

_RESULTS = 5
_MOST_SENTENCES = 8
_CACHE_SECONDS, _CACHED_REPLIES = 3_600, 100
_A_MINUTE_UNNAMED, _A_MINUTE_WITH_CONTACT = 10, 200
_LONGEST_WAIT = 15


class Settings(Options):
    language: str = Field(
        default="en", pattern=r"^[a-z][a-z-]{1,11}$", title="Language", description="A code such as en, ru or zh."
    )


class Search(Arguments):
    query: str = Field(min_length=1, max_length=300, description="A name or a few keywords.")
    offset: int = Field(default=0, ge=0, lt=10_000, description="How many results to skip.")


class LookUp(Arguments):
    title: str = Field(min_length=1, max_length=255, description="The page's title.")
    keyword: str = Field(default="", description="A word to find. Leave it empty for the start of the page.")


class _Site:
    """Wikimedia asks for one request at a time, few a minute, and caching. All runs share that allowance."""

    def __init__(self) -> None:
        self._turn, self._times = asyncio.Lock(), deque[float](maxlen=_A_MINUTE_WITH_CONTACT)
        self._cache: dict[str, tuple[float, Json]] = {}
        self._free_at = 0.0

    async def ask(self, url: str, contact: str, **params: Any) -> Json:
        params |= {"action": "query", "format": "json", "formatversion": 2, "prop": "extracts|info", "inprop": "url"}
        key = f"{url} {params}"
        async with self._turn:
            if key not in self._cache or self._cache[key][0] < time.monotonic():
                await self._wait_for_allowance(contact)
                self._cache[key] = time.monotonic() + _CACHE_SECONDS, await self._request(url, contact, params)
                self._cache = dict(list(self._cache.items())[-_CACHED_REPLIES:])
            return self._cache[key][1]

    async def _wait_for_allowance(self, contact: str) -> None:
        allowed = _A_MINUTE_WITH_CONTACT if contact else _A_MINUTE_UNNAMED
        wait = max(self._free_at, self._times[-allowed] + 60 if len(self._times) >= allowed else 0) - time.monotonic()
        if wait > _LONGEST_WAIT:
            advice = "" if contact else " It allows more once a contact is given in the Library, under Connections."
            raise ToolError(f"Wikipedia allows no more requests for {wait:.0f} seconds.{advice}")
        await asyncio.sleep(max(0, wait))

    async def _request(self, url: str, contact: str, params: Json) -> Json:
        from tool_library.support import web

        headers = {"User-Agent": f"{web.USER_AGENT} ({contact})"} if contact else {}
        reply = await web.ask_service(f"{url}/w/api.php", {**params, "explaintext": 1}, headers)
        self._times.append(time.monotonic())
        if not reply.ok:
            self._free_at = time.monotonic() + (reply.wait or 0)
            raise reply.failure("Wikipedia")
        if not isinstance(data := reply.data, dict):
            raise web.not_understood("Wikipedia")
        if "error" in data:  # It comes with status 200.
            raise ToolError(f"Wikipedia could not do that: {one_line(str(data['error'].get('info')), 300)}")
        return data


_sites: dict[str, _Site] = {}


async def _ask(options: Settings, supplies: Supplies, **params: Any) -> tuple[list[Json], Json]:
    services = supplies.connections.services
    site = _sites.setdefault(services.wikipedia_url, _Site())
    data = await site.ask(services.wikipedia_url.replace("{language}", options.language), services.contact, **params)
    pages = [
        page for page in data.get("query", {}).get("pages", []) if not (page.get("missing") or page.get("invalid"))
    ]
    return sorted(pages, key=lambda page: page.get("index", 0)), data.get("continue", {})


async def _search(options: Settings, supplies: Supplies, call: Search) -> Result:
    wanted = {"generator": "search", "gsrsearch": call.query, "gsrlimit": _RESULTS, "gsroffset": call.offset}
    pages, following = await _ask(options, supplies, **wanted, exintro=1, exlimit=_RESULTS)
    if not pages:
        return Result("Wikipedia has no page for that. Try fewer or other words.", is_empty=True)
    lines = [
        f"{page['title']}: {one_line(page.get('extract', ''), 160 if rank else 1_200)}"
        for rank, page in enumerate(pages)
    ]
    lines += [f"[For more results, use offset {following['gsroffset']}.]"] if "gsroffset" in following else []
    return Result("\n".join(lines), list(map(_source, pages)))


async def _look_up(options: Settings, supplies: Supplies, call: LookUp) -> Result:
    pages, _ = await _ask(options, supplies, titles=call.title.replace("|", " "), redirects=1)
    if not pages:
        raise ToolError(f"Wikipedia has no page called “{call.title}”. Search for its title first.")
    text = pages[0].get("extract", "")
    sections = one_line(", ".join(re.findall(r"(?m)^== (.+) ==$", text)), 600) or "none"
    if not call.keyword:
        return Result(f"{text.partition('==')[0].strip()}\nSections: {sections}", [_source(pages[0])])
    section = re.search(rf"(?ims)^==+ {re.escape(call.keyword)} ==+$(.*?)(?=^== |\Z)", text)
    sentences = re.split(r"(?<=[.!?])\s+(?=[A-ZА-Я])|(?<=[。！？])|\n+", text)
    found = [sentence for sentence in sentences if call.keyword.casefold() in sentence.casefold()]
    if not found:
        return Result(f"“{call.keyword}” is not in that page. Its sections: {sections}", is_empty=True)
    more = [f"[And {len(found) - _MOST_SENTENCES} more sentences.]"] if len(found) > _MOST_SENTENCES else []
    return Result(section[1].strip() if section else "\n".join([*found[:_MOST_SENTENCES], *more]), [_source(pages[0])])


def _source(page: Json) -> Source:
    return Source(title=f"{page['title']} (Wikipedia)", url=page.get("fullurl", ""))


def _build(options: Settings, supplies: Supplies) -> list[Tool]:
    search, look_up = (partial(function, options, supplies) for function in (_search, _look_up))
    tool = partial(Tool, seconds=60, reach=Reach(links="sources"))
    return [
        tool("Searches Wikipedia, and gives the start of the best pages.", Search, search, title="Search Wikipedia"),
        tool(
            "Finds a word or a section in one Wikipedia page.",
            LookUp,
            look_up,
            name="look_up",
            title="Look up in a page",
        ),
    ]


WIKIPEDIA = ToolKind(
    id="wikipedia",
    title="Wikipedia",
    summary="Searches Wikipedia in the language that you choose, and looks words up in a page.",
    build=_build,
    options=Settings,
    touches="network",
    examples=[
        Example(
            "When was the Orl Bridge opened?",
            [ExampleStep("I need to look it up.", "wikipedia", "Orl Bridge", "Orl Bridge: It was opened in 1932.")],
            "I found the year, 1932, so I can answer.",
            "It was opened in 1932.",
        )
    ],
)
