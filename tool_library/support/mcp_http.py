"""Reaching an MCP server at a web address, by streamable HTTP or by the older SSE, whichever it speaks."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from typing import TYPE_CHECKING, Literal

import httpx2

from engine.tool import ToolAccess, ToolError
from tool_library.support import web
from tool_library.support.guard import Guarded

if TYPE_CHECKING:
    from mcp import Client

    from tool_library.mcp_tool import Server

Transport = Literal["streamable", "sse"]
GREETING_SECONDS = 20
_OAUTH_SECONDS = 5


async def connect(
    server: "Server", connections: ToolAccess, stack: AsyncExitStack, fail: Callable[[Exception], None]
) -> "Client":
    """`stack` closes the client. `fail` is told of a message that was lost, for which the SDK would wait for ever."""
    from mcp import MCPError

    looks_old = httpx2.URL(str(server.url)).path.rstrip("/").endswith("/sse")
    order: list[Transport] = ["sse", "streamable"] if looks_old else ["streamable", "sse"]
    errors = []
    for transport in order:
        try:
            async with AsyncExitStack() as attempt:
                client = await _open(_Wire(server, connections, transport, fail), attempt)
                stack.push_async_exit(attempt.pop_all())
                return client
        except Exception as error:
            # Only an answer says that the server may speak the other way. No call has been made yet.
            if not isinstance(first_cause(error), MCPError | _NoStream):
                raise
            errors.append(error)
    raise errors[0]


def first_cause(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


class _NoStream(ToolError):
    """The address does not open an SSE session."""


async def _open(wire: "_Wire", stack: AsyncExitStack) -> "Client":
    from mcp import Client
    from mcp.client.sse import sse_client
    from mcp.client.streamable_http import streamable_http_client

    http = httpx2.AsyncClient(
        transport=wire, headers=wire.headers, timeout=httpx2.Timeout(None, connect=4), trust_env=False
    )
    if wire.transport == "streamable":
        await stack.enter_async_context(http)
        streams = streamable_http_client(wire.url, http_client=http, max_sse_event_size=web.LARGEST_REPLY)
        client = await stack.enter_async_context(Client(streams, validate_tool_results=False))
    else:
        streams = sse_client(
            wire.url,
            httpx_client_factory=lambda headers=None, timeout=None, auth=None: http,
            max_sse_event_size=web.LARGEST_REPLY,
        )
        try:
            async with asyncio.timeout(GREETING_SECONDS):
                # Servers of that age can end the session at a method that they do not know, so none is tried.
                client = await stack.enter_async_context(Client(streams, mode="legacy", validate_tool_results=False))
        except Exception as error:
            # RuntimeError is the SDK's word for a stream that ended before its first event.
            if not isinstance(first_cause(error), TimeoutError | RuntimeError | httpx2.SSEError):
                raise
            raise _NoStream(
                "The MCP server began no session, or named another host for its messages. Check its address."
            ) from None
    wire.is_open = True
    return client


class _Wire(Guarded):
    """Every request of either transport passes here. The SDK keeps them all to the server's own origin."""

    def __init__(
        self, server: "Server", connections: ToolAccess, transport: Transport, fail: Callable[[Exception], None]
    ) -> None:
        super().__init__(connections.services.allowed_hosts)
        self.url, self.transport, self.is_open = str(server.url), transport, False
        self.headers, self._query = server.credentials(self.url, connections)
        self._secret, self._hosts, self._fail = server.secret, connections.services.allowed_hosts, fail

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        if self._query:  # An SSE server names another address for messages, which needs the secret too.
            request.url = request.url.copy_merge_params(self._query)
        try:
            response = await super().handle_async_request(request)
            if refusal := await self._refusal(request, response):
                await response.aclose()
                raise refusal
        except Exception as error:
            if self.transport == "sse" and request.method == "POST":
                self._fail(error)
            raise
        return response

    async def _refusal(self, request: httpx2.Request, response: httpx2.Response) -> ToolError | None:
        status, challenge = response.status_code, response.headers.get("www-authenticate", "")
        if status == 401 or (status == 403 and (challenge or not self.is_open)):
            return ToolError(self._not_signed_in(status, "resource_metadata" in challenge or await self._has_oauth()))
        if self.transport == "streamable" or response.is_success or response.has_redirect_location:
            return None
        if request.method == "GET":
            return _NoStream(f"The MCP server answered {status}. Check its address, which often ends in /mcp or /sse.")
        return ToolError(
            f"The MCP server turned a message away ({status}). If a call was under way, it may have taken effect."
        )

    def _not_signed_in(self, status: int, has_oauth: bool) -> str:
        refused = f"The MCP server does not accept the secret “{self._secret}” ({status})."
        if has_oauth:
            return (
                f"{f'{refused} It' if self._secret else 'The MCP server'} wants you to sign in with OAuth, which "
                "Loopglass cannot do. If the service also gives out API keys or access tokens, use one as the secret."
            )
        if self._secret:
            return f"{refused} Check its value, what it is allowed to do, and how it is sent."
        return f"The MCP server turned the request away ({status}). If it needs a key, give it one as a secret."

    async def _has_oauth(self) -> bool:
        """By the metadata that such a server publishes. No secret is sent, and no address that it names is opened."""
        url = httpx2.URL(self.url)
        places = [f"protected-resource{url.raw_path.decode().partition('?')[0]}", "protected-resource"]
        with suppress(ToolError, TimeoutError):
            async with asyncio.timeout(_OAUTH_SECONDS):
                for place in [*places, "authorization-server"]:
                    reply = await web.send("GET", f"{web.origin(url)}/.well-known/oauth-{place}", self._hosts)
                    data = reply.data if reply.ok else None
                    if isinstance(data, dict) and data.keys() & {"authorization_servers", "authorization_endpoint"}:
                        return True
        return False
