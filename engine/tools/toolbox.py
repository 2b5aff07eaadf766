"""One agent's tools: finding the one that a model means, checking the call, and running it."""

import asyncio
import inspect
import json
import re
import threading
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Any

from engine.errors import StorageError
from engine.events import Action, Observation
from engine.spec import Checks, Fault
from engine.support.text import duration, one_line, well_formed
from engine.tool import TOOL_FAILED, Example, Reach, Result, Tool, ToolError
from engine.tools import result_checks
from engine.tools.arguments import checked_arguments
from engine.tools.builtin import ASK_PERSON
from engine.values.event_parts import ToolInfo

Perform = Callable[[Any], Awaitable[Any]]
HIDDEN_HOST = "owners-service.invalid"


@dataclass(frozen=True)
class ReadyTool:
    kind: str
    info: ToolInfo
    tool: Tool
    is_own: bool = False
    """True for the tools that the run performs itself."""
    teammate: str = ""
    """The name by which the agent refers to the one that this tool hands work to."""
    teammate_name: str = ""
    needs_approval: bool = False
    checks: Checks | None = None
    fault: Fault | None = None
    fault_once: bool = False
    played: bool = False
    reach: Reach = field(default_factory=Reach)
    is_owners: bool = False
    """True in a member's run, for a tool of the owner's whose calls only the owner may approve."""
    hidden_host: str = ""
    """The host of the owner's service, where a member is not to see it."""

    def shown(self, text: str) -> str:
        return re.sub(re.escape(self.hidden_host), HIDDEN_HOST, text, flags=re.I) if self.hidden_host else text

    def arguments(self, action: Action) -> Any:
        takes = f"{self.info.sent_as} takes: {', '.join(self.info.parameters['properties']) or 'no arguments'}."
        if action.unreadable is not None:
            raise ToolError(f"The arguments were not a JSON object. {takes}")
        try:
            return checked_arguments(self.tool.arguments, action.args)
        except ToolError as error:
            raise ToolError(f"{error} {takes}") from error


class Toolbox:
    def __init__(self, tools: Sequence[ReadyTool] = (), examples: Sequence[Example] = ()) -> None:
        self.tools, self.examples = list(tools), list(examples)

    def bare(self) -> "Toolbox":
        """For a role without tools, which may still ask the person."""
        return Toolbox([tool for tool in self.tools if tool.kind == ASK_PERSON.id])

    @property
    def infos(self) -> list[ToolInfo]:
        return [tool.info for tool in self.tools]

    def describe_as(self, logged: Sequence[ToolInfo]) -> None:
        """A run goes on with the words that it began with, even where Loopglass now reads its files otherwise."""
        by_name = {info.sent_as: info for info in logged}
        for info in self.infos:
            if (earlier := by_name.get(info.sent_as)) and earlier.parameters.get("required") == info.parameters.get(
                "required"
            ):
                info.description, info.parameters = earlier.description, earlier.parameters

    def find(self, name: str, *, loosely: bool = False) -> ReadyTool | None:
        """The tool that a model means. `loosely` lets "Search" stand for `search_docs`, if it is the only match."""
        wanted = _plain(name)
        tests: list[Callable[[ToolInfo], bool]] = [
            lambda info: info.sent_as == name,
            lambda info: bool(wanted) and wanted in map(_plain, (info.sent_as, info.name, info.title)),
            lambda info: loosely and wanted in re.split(r"[\W_]+", f"{info.sent_as} {info.title}".casefold()),
        ]
        for test in tests:
            if len(matches := [tool for tool in self.tools if test(tool.info)]) == 1:
                return matches[0]
        return None

    async def use(
        self, tool: ReadyTool | None, action: Action, longest: int, perform: Perform | None = None
    ) -> Observation:
        """Whatever goes wrong becomes a failed Observation, so that the model can try something else."""
        began, failed_checks = time.monotonic(), []
        try:
            if tool is None:
                raise ToolError(self._no_such_tool(action.tool))
            arguments = tool.arguments(action)
            result, ok = as_result(await (perform(arguments) if perform else call_tool(tool.tool, arguments))), True
            if tool.checks:
                failed_checks = await _on_own_thread(lambda wanted: result_checks.failures(result, wanted), tool.checks)
        except ToolError as error:
            result, ok = Result(str(error) or "The tool failed."), False
        if failed_checks:
            warning = f"This result failed a check, so do not rely on it. {' '.join(failed_checks)}"
            result, ok = Result(f"{warning}\nThe result was: {result.text}", wrote=result.wrote), False
        return Observation(
            path=action.path,
            id=action.id,
            text=_shortened(tool.shown(result.text) if tool else result.text, longest),
            ok=ok,
            seconds=round(time.monotonic() - began, 4),
            sources=list(result.sources),
            table=result.table,
            chart=result.chart,
            wrote=dict(result.wrote),
            failure="check" if failed_checks else None,
            is_empty=result.is_empty,
        )

    def _no_such_tool(self, name: str) -> str:
        names = ", ".join(info.sent_as for info in self.infos)
        real = f"The tools are: {names}." if names else "There are no tools, so answer without one."
        return f"There is no tool called “{one_line(name, 80)}”. {real}"


def main_argument(tool: ToolInfo) -> str | None:
    return next(iter(tool.parameters.get("properties", {})), None)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


async def call_tool(tool: Tool, arguments: Any) -> Any:
    try:
        async with asyncio.timeout(tool.seconds) as deadline:
            if inspect.iscoroutinefunction(tool.function):
                return await tool.function(arguments)
            return await _on_own_thread(tool.function, arguments)
    except (ToolError, StorageError):  # A full disk is no result: it interrupts the run, which can be resumed.
        raise
    except Exception as error:
        if deadline.expired():
            doubt = " It may still have taken effect, so do not simply repeat it." if tool.changes_world else ""
            raise ToolError(f"The tool gave no result within {duration(tool.seconds)}.{doubt}") from None
        raise ToolError(f"{TOOL_FAILED}{str(error) or type(error).__name__}") from error


async def _on_own_thread(function: Callable[[Any], Any], arguments: Any) -> Any:
    """Not a pool's thread: a tool that hangs must not hold up other calls, or the program's exit."""
    outcome: Future[Any] = Future()
    outcome.set_running_or_notify_cancel()

    def work() -> None:
        try:
            outcome.set_result(function(arguments))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=work, name="tool", daemon=True).start()
    return await asyncio.wrap_future(outcome)


def as_result(value: Any) -> Result:
    result = value if isinstance(value, Result) else Result(_as_text(value))
    return result if result.text.strip() else replace(result, text="The tool ran and returned nothing.", is_empty=True)


def _as_text(value: Any) -> str:
    if value is None or (isinstance(value, list | dict | tuple) and not value):
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _shortened(text: str, longest: int) -> str:
    if len(text) <= longest:
        return well_formed(text)
    # Half of a row or of a figure would read as a whole one.
    ends = (text.rfind(gap, longest * 3 // 4, longest + 1) for gap in "\n ")
    end = next((end for end in ends if end > 0), longest)
    return f"{well_formed(text[:end])}\n[Shortened: these are the first {end:,} of {len(text):,} characters.]"
