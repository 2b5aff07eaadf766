"""A web page as readable text."""

import asyncio
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field

from engine.tool import Arguments, Options, Reach, Result, Source, StoredFile, Supplies, Tool, ToolError, ToolKind
from tool_library.documents.read import read_as_text
from tool_library.documents.writer import as_text
from tool_library.support.isolation import isolated
from tool_library.support.secrets import struck_out

if TYPE_CHECKING:
    from tool_library.support.web import WebReply

_READ_AT_ONCE = 12_000


class Settings(Options):
    links: bool = Field(default=False, title="Show where links lead", description="The agent can then follow them.")


class Page(Arguments):
    url: str = Field(min_length=1, max_length=4_000, description="The page's address.")
    start: int = Field(default=0, ge=0, description="For a long page, the character to start at.")


def _build(options: Settings, supplies: Supplies) -> Tool:
    async def fetch(call: Page) -> Result:
        from tool_library.support import web

        accept = {"Accept": "text/html, text/*;q=0.9, */*;q=0.5"}
        reply = await web.send("GET", _whole(call.url), supplies.connections.services.allowed_hosts, headers=accept)
        if not reply.ok:
            raise reply.failure(reply.url.netloc.decode(), "It redirects too often." if reply.status < 400 else "")
        title, text = await asyncio.to_thread(_readable, reply, options.links)
        text, end = struck_out(text, supplies.connections), call.start + _READ_AT_ONCE
        if not text[call.start :].strip():
            return Result("There is no text there. The page may need a browser to show any.", is_empty=True)
        more = f"[Characters {call.start} to {end} of {len(text)}. Use start to read on.]" if len(text) > end else ""
        source = Source(title=title[:200] or reply.url.host, url=str(reply.url))
        return Result("\n".join(filter(None, [title, more, text[call.start : end]])), [source])

    def is_internal(address: str) -> bool:
        import httpx2

        from tool_library.support.guard import is_allowed

        try:
            return is_allowed(httpx2.URL(address), supplies.connections.services.allowed_hosts)
        except httpx2.InvalidURL:
            return False

    reach = Reach(addresses=lambda call: [_whole(call["url"])], is_internal=is_internal, links="text")
    return Tool("Fetches a web page or a PDF, and gives its text.", Page, fetch, seconds=45, reach=reach)


def _whole(url: str) -> str:
    return url.strip("<>") if "://" in url else f"https://{url}"


def _readable(reply: "WebReply", with_links: bool) -> tuple[str, str]:
    from tool_library.documents.web.page import read_html

    if reply.content.startswith(b"%PDF"):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            file = StoredFile("The page.pdf", "", Path(folder) / "page")
            file.path.write_bytes(reply.content)
            return "", isolated(file.name, read_as_text, file)
    if "html" in reply.media_type or (not reply.media_type and b"<html" in reply.content[:1000].lower()):
        title, page = read_html(reply.text, str(reply.url) if with_links else "")
        return title, as_text(page.blocks)
    if reply.media_type.startswith(("image/", "audio/", "video/")) or "\0" in reply.text:
        raise ToolError(f"That address holds {reply.media_type or 'a file'}, which is not text.")
    return "", reply.text


FETCH_PAGE = ToolKind(
    id="fetch_page",
    title="Fetch a page",
    summary="Reads a web page as plain text. It stays away from this computer and your own network.",
    build=_build,
    options=Settings,
    touches="network",
)
