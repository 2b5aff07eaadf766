"""Requests to the web, bounded in time and size. Whatever goes wrong is said plainly."""

import asyncio
import email.utils
import json
import ssl
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import httpx2

from engine.tool import ToolError, one_line, well_formed
from tool_library.support.encodings import decoded
from tool_library.support.guard import Guarded

USER_AGENT = "Loopglass/0.1"
LARGEST_REPLY = 10_000_000
TIMEOUT = httpx2.Timeout(20, connect=4)
_MOST_REDIRECTS = 5
_LONGEST_WAIT = 5


@dataclass(frozen=True)
class WebReply:
    url: httpx2.URL
    status: int
    headers: httpx2.Headers
    content: bytes
    charset: str | None

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def media_type(self) -> str:
        return str(self.headers.get("content-type", "")).partition(";")[0].strip().lower()

    @property
    def text(self) -> str:
        return decoded(self.content, self.charset)

    @property
    def data(self) -> Any:
        """The reply as JSON, or None if it is not."""
        try:
            return json.loads(well_formed(json.dumps(json.loads(self.text), ensure_ascii=False)))
        except (ValueError, RecursionError):
            return None

    @property
    def wait(self) -> float | None:
        """How long the server asks to be left alone."""
        asked = self.headers.get("retry-after") or self._reset()
        if asked.strip().isdecimal():
            return int(asked) if int(asked) < 1e9 else max(0, int(asked) - time.time())
        until = email.utils.parsedate_tz(asked)
        return max(0, email.utils.mktime_tz(until) - time.time()) if until else None

    def _reset(self) -> str:
        """Brave has a limit for the second, then one for the month, where 0 is none. The longest used up counts."""
        resets, left, sizes = (
            str(self.headers.get(f"x-ratelimit-{name}", "")).replace(" ", "").split(",")
            for name in ("reset", "remaining", "limit")
        )
        used_up = [reset for reset, rest, size in zip(resets, left, sizes, strict=False) if rest == "0" != size]
        return used_up[-1] if used_up else resets[0]

    def failure(self, service: str, detail: str = "") -> ToolError:
        if self.status == 429:
            when = f"in {self.wait:.0f} seconds" if self.wait else "later"
            return ToolError(f"{service} has had too many requests. Try again {when}. {detail}".strip())
        phrase = httpx2.codes.get_reason_phrase(self.status)
        return ToolError(f"{service} answered {self.status} {phrase}".strip() + f". {one_line(detail, 1000)}".rstrip())


async def send(
    method: str,
    url: str | httpx2.URL,
    allowed_hosts: Sequence[str],
    private: Mapping[str, str] | None = None,
    **request: Any,
) -> WebReply:
    """To an address that a model or an agent chose. `private` headers go to the first origin alone."""
    async with httpx2.AsyncClient(transport=Guarded(allowed_hosts), timeout=TIMEOUT, trust_env=False) as client:
        return await _exchange(client, method, url, private or {}, request, _MOST_REDIRECTS)


async def ask_service(url: str, params: Mapping[str, Any], headers: Mapping[str, str] | None = None) -> WebReply:
    """To an address that the owner chose, which may be private, and may lie behind their proxy."""
    async with httpx2.AsyncClient(timeout=TIMEOUT) as client:
        return await _exchange(client, "GET", url, {}, {"params": params, "headers": headers}, redirects=0)


def origin(url: httpx2.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def not_understood(service: str) -> ToolError:
    return ToolError(f"{service} sent something other than its usual reply. Its address may be wrong.")


async def _exchange(
    client: httpx2.AsyncClient,
    method: str,
    url: str | httpx2.URL,
    private: Mapping[str, str],
    parts: Any,
    redirects: int,
) -> WebReply:
    client.headers["User-Agent"] = USER_AGENT
    try:
        first = request = client.build_request(method, url, **parts)
    except (httpx2.InvalidURL, ValueError) as error:
        raise ToolError("That is not a usable web address, or a header holds a character that none can.") from error
    first.headers.update(private)
    may_wait, stays = method == "GET", True
    while True:
        reply, following = await _one(client, request, has_effects=method not in ("GET", "HEAD"))
        if following and redirects:
            request, redirects = following, redirects - 1
            for name in private:
                request.headers.pop(name, None)
            stays = stays and origin(request.url) == origin(first.url)
            request.headers.update(private if stays else {})  # The client drops cookies at every redirect.
        elif may_wait and reply.status in (429, 503) and reply.wait is not None and reply.wait <= _LONGEST_WAIT:
            may_wait = False
            await asyncio.sleep(reply.wait)
        else:
            return reply


async def _one(
    client: httpx2.AsyncClient, request: httpx2.Request, has_effects: bool
) -> tuple[WebReply, httpx2.Request | None]:
    host = request.url.netloc.decode()
    if request.url.scheme not in ("http", "https") or not host:
        raise ToolError("Only addresses that start with http:// or https:// can be used.")
    try:
        response, content = await client.send(request, stream=True), bytearray()
        try:
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > LARGEST_REPLY:
                    raise ToolError(
                        f"The reply from {host} is over {LARGEST_REPLY // 1_000_000} MB, too large to read."
                    )
        finally:
            await response.aclose()
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
        raise unreachable(host, error) from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        what = "took too long to answer" if isinstance(error, httpx2.TimeoutException) else "sent a broken reply"
        raise ToolError(f"{host} {what}.{' The request may still have taken effect.' * has_effects}") from None
    reply = WebReply(request.url, response.status_code, response.headers, bytes(content), response.charset_encoding)
    return reply, response.next_request


def unreachable(host: str, error: BaseException) -> ToolError:
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLError):
        cause = cause.__cause__ or cause.__context__
    if cause:
        return ToolError(f"No secure connection to {host} could be made: its certificate or its port is wrong.")
    return ToolError(f"{host} cannot be reached. This computer may be offline, or the address may be wrong.")
