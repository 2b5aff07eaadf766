"""Fetching a page, through Loopglass's own guard on addresses."""

import asyncio
import re
from html.parser import HTMLParser
from urllib.parse import urljoin

import httpx2

from engine.tool import ToolError
from python_export.parts.filled_in import SERVICES
from python_export.parts.privacy import HAS_READ, check_addresses, trust_addresses_in
from tool_library.support.guard import is_allowed
from tool_library.support.web import send


def fetch_page(with_links: bool, /, url: str, start: int = 0) -> str:
    url, allowed = url.strip("<> ") if "://" in url else f"https://{url}", SERVICES["allowed_hosts"]
    check_addresses([url], are_internal=is_allowed(httpx2.URL(url), allowed))
    reply = asyncio.run(send("GET", url, allowed))
    if is_allowed(reply.url, allowed):
        HAS_READ.add("internal")
    if not reply.ok:
        raise reply.failure(reply.url.netloc.decode())
    if reply.content.startswith(b"%PDF") or "\0" in reply.text:
        raise ToolError(f"That address holds {reply.media_type or 'a file'}, which this script cannot read.")
    text = PageText(reply.text, str(reply.url) if with_links else "").text if "html" in reply.media_type else reply.text
    trust_addresses_in(url, str(reply.url), text)
    end = int(start) + 12_000
    more = f"[Characters {start} to {end} of {len(text)}. Use start to read on.]\n" if len(text) > end else ""
    return more + text[int(start) : end]


class PageText(HTMLParser):
    def __init__(self, page: str, address_for_links: str) -> None:
        super().__init__()
        self.pieces, self.base, self.is_code = list[str](), address_for_links, False
        self.feed(page)
        self.text = re.sub(r"\s*\n\s*", "\n", "".join(self.pieces)).strip()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.is_code = tag in ("script", "style")
        if tag == "a" and self.base and (link := dict(attrs).get("href")):
            self.pieces.append(f" <{urljoin(self.base, link)}> ")
        elif re.fullmatch(r"p|div|br|li|tr|t[dh]|h[1-6]|d[td]|body|section|article", tag):
            self.pieces.append(" | " if tag in ("td", "th") else "\n")

    def handle_endtag(self, tag: str) -> None:
        self.is_code = False

    def handle_data(self, data: str) -> None:
        self.pieces.append("" if self.is_code else re.sub(r"\s+", " ", data))
