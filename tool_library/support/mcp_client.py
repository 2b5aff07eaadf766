"""Talking to an MCP server through the official SDK. A run has one connection to each server, and shares none."""

import asyncio
import logging
import os
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import httpx2

from engine.tool import Json, Result, Supplies, ToolAccess, ToolError, one_line
from tool_library.support import mcp_http, web
from tool_library.support.mcp_results import text_of
from tool_library.support.schemas import plain, words
from tool_library.support.secrets import struck_out

if TYPE_CHECKING:
    from mcp import Client

    from tool_library.mcp_tool import Server

T = TypeVar("T")
LISTING_SECONDS = 30
_MOST_PAGES = 50

for _name in ("mcp", "client"):  # They print a traceback for each fault that an Observation reports anyway.
    logging.getLogger(_name).setLevel(logging.CRITICAL)


async def call_tool(server: "Server", name: str, arguments: Json, supplies: Supplies) -> Result:
    result = await _ask(server, supplies, lambda client: client.call_tool(name, arguments))
    text = _without_secrets(text_of(result), server, supplies.connections)
    if result.is_error:
        raise ToolError(text or "The server says that the call failed, and gives no reason.")
    return Result(text)


async def list_tools(server: "Server", supplies: Supplies) -> list[Json]:
    """Each as it stands in an agent file."""

    async def every_page(client: "Client") -> list[Any]:
        tools, cursor = [], None
        for _ in range(_MOST_PAGES):
            page = await client.list_tools(cursor=cursor)
            tools += page.tools
            if not (cursor := page.next_cursor):
                break
        return tools

    try:
        tools = await asyncio.wait_for(_ask(server, supplies, every_page), LISTING_SECONDS)
    except TimeoutError:
        raise ToolError(f"The MCP server gave no answer within {LISTING_SECONDS} seconds.") from None
    finally:
        await supplies.close()
    return [
        {
            "use": "mcp",
            "name": words(tool.name, 70),
            "description": words(tool.description or tool.title, 4_000) or None,
            **server.model_dump(exclude_defaults=True),
            "tool": tool.name,
            "parameters": plain({"type": "object", **tool.input_schema}),
            "read_only": bool(tool.annotations and tool.annotations.read_only_hint),
        }
        for tool in {tool.name: tool for tool in tools}.values()
    ]


class _Session:
    """The SDK wants a connection opened and closed by one task, so it has a task of its own."""

    def __init__(self, server: "Server", connections: ToolAccess) -> None:
        self._client: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
        self._lost: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()
        self._closing = asyncio.Event()
        self.task = asyncio.create_task(self._hold(server, connections))

    @property
    def is_over(self) -> bool:
        return self.task.done() or self._lost.done()

    async def ask(self, question: Callable[["Client"], Awaitable[T]]) -> T:
        async def answer() -> T:
            return await question(await asyncio.shield(self._client))

        asking = asyncio.create_task(answer())
        try:
            endings: list[asyncio.Future[Any]] = [asking, self.task, self._lost]
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
            if self._lost.done() and not asking.done():
                raise self._lost.result()
            if not asking.done():
                self.task.result()
                raise ConnectionError
            return asking.result()
        finally:
            asking.cancel()

    async def close(self) -> None:
        self._closing.set()
        if not self._client.done():
            self.task.cancel()
        if (await asyncio.wait([self.task], timeout=5))[1]:
            self.task.cancel()
        await asyncio.gather(self.task, return_exceptions=True)

    async def _hold(self, server: "Server", connections: ToolAccess) -> None:
        def fail(error: Exception) -> None:
            if not self._lost.done():
                self._lost.set_result(error)

        async with _connected(server, connections, fail) as client:
            self._client.set_result(client)
            await self._closing.wait()


async def _ask(
    server: "Server", supplies: Supplies, question: Callable[["Client"], Awaitable[T]], may_repeat: bool = True
) -> T:
    key = f"mcp {server.model_dump_json()}"
    session = supplies.sessions.get(key)
    if not isinstance(session, _Session) or session.is_over:
        if session:
            supplies.sessions[f"{key} {id(session)}"] = session  # For the run's end to close.
        session = supplies.sessions[key] = _Session(server, supplies.connections)
    try:
        return await session.ask(question)
    except asyncio.CancelledError:  # It may have hung. The next call connects afresh, and the run's end closes this.
        if supplies.sessions.get(key) is session:
            supplies.sessions[f"{key} {id(session)}"] = supplies.sessions.pop(key)
        raise
    except Exception as error:
        if _was_forgotten(error) or not _was_answered(error):
            await session.close()
        if _was_forgotten(error) and may_repeat:  # It was turned away unread, so nothing is done twice.
            return await _ask(server, supplies, question, may_repeat=False)
        raise ToolError(_without_secrets(_explained(error, server), server, supplies.connections)) from None


@asynccontextmanager
async def _connected(
    server: "Server", connections: ToolAccess, fail: Callable[[Exception], None]
) -> AsyncIterator["Client"]:
    await asyncio.to_thread(__import__, "mcp")  # That takes over a second, and other runs share this thread.
    from mcp import Client, StdioServerParameters
    from mcp.client.stdio import stdio_client

    async with AsyncExitStack() as stack:
        if server.url:
            yield await mcp_http.connect(server, connections, stack, fail)
        elif program := connections.programs.get(str(server.program)):
            silence = stack.enter_context(open(os.devnull, "w", encoding="utf-8"))  # noqa: ASYNC230, PTH123, SIM115
            transport = stdio_client(StdioServerParameters(**program.model_dump()), silence)
            yield await stack.enter_async_context(Client(transport, validate_tool_results=False))
        else:
            raise ToolError(
                f"There is no MCP server called “{server.program}” in mcp.json. The owner can add it there."
            )


def _was_answered(error: BaseException) -> bool:
    from mcp import MCPError
    from mcp.types import CONNECTION_CLOSED

    return isinstance(error, MCPError) and error.code != CONNECTION_CLOSED


def _was_forgotten(error: BaseException) -> bool:
    from mcp import SessionNotFoundError

    return isinstance(error, SessionNotFoundError)


def _explained(error: BaseException, server: "Server") -> str:
    error = mcp_http.first_cause(error)
    if isinstance(error, ToolError):
        return str(error)
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
        return str(web.unreachable(httpx2.URL(str(server.url)).netloc.decode(), error))
    if isinstance(error, FileNotFoundError | PermissionError):
        return (
            f"The MCP server “{server.program}” could not be started: {error.strerror}. Check its command in mcp.json."
        )
    if _was_answered(error):
        advice = "Check its address, which often ends in /mcp or /sse." if server.url else "Check its tools."
        return f"The MCP server answered with an error: {one_line(str(error), 1000)}. {advice}"
    return "The MCP server stopped, or its connection broke. If a call was under way, it may have taken effect."


def _without_secrets(text: str, server: "Server", connections: ToolAccess) -> str:
    program = connections.programs.get(server.program) if server.program else None
    given = program.env.items() if program else ()
    keys = [value for name, value in given if len(value) > 3 and re.search("KEY|TOKEN|SECRET|PASS", name.upper())]
    return struck_out(text, connections, keys)
