"""One agent's tools: naming them for a model, checking its calls, and running them."""

import asyncio
import inspect
import json
import re
import threading
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from engine.errors import UserError
from engine.events import Action, Json, Observation, ToolInfo
from engine.own_tools import AGENT, ASK_PERSON, NOTES, agent_tool
from engine.spec import AgentSpec, ToolUse
from engine.tool import Example, Result, Tool, ToolError, ToolKind
from engine.validation import checked, choices_hint, explain
from engine.wording import duration, one_line, well_formed

Catalogue = Mapping[str, ToolKind]
Perform = Callable[[Any], Awaitable[Any]]


@dataclass(frozen=True)
class Equipped:
    kind: str
    info: ToolInfo
    tool: Tool
    is_own: bool = False
    """True for the tools that the run performs itself."""
    teammate: str = ""


class Toolbox:
    def __init__(self, tools: Sequence[Equipped] = (), examples: Sequence[Example] = ()) -> None:
        self.tools, self.examples = list(tools), list(examples)

    @classmethod
    def build(cls, agent: AgentSpec, catalogue: Catalogue, team: Mapping[str, AgentSpec]) -> "Toolbox":
        tools: list[Equipped] = []

        def equip(use: ToolUse, kinds: Catalogue, **own: Any) -> None:
            tools.append(replace(_equip(use, kinds, taken={tool.info.sent_as.lower() for tool in tools}), **own))

        for use in agent.tools:
            if use.use == AGENT:
                teammate = str(use.options["agent"])
                named = ToolUse(use=AGENT, name=use.name or team[teammate].name, description=use.description)
                equip(named, {AGENT: agent_tool(team[teammate])}, is_own=True, teammate=teammate)
            else:
                equip(use, catalogue)
        # An example would teach the model a reworded tool's real purpose, and so hide the rewording.
        sent_as = {t.kind: t.info.sent_as for t, use in zip(tools, agent.tools, strict=True) if not use.description}
        for kind, wanted in ((NOTES, agent.memory.notes), (ASK_PERSON, agent.ask_me)):
            if wanted:
                equip(ToolUse(use=kind.id), {kind.id: kind}, is_own=True)
        examples = [
            replace(example, steps=[replace(step, tool=sent_as[step.tool]) for step in example.steps])
            for kind in catalogue.values()
            for example in kind.examples
            if all(step.tool in sent_as for step in example.steps)
        ]
        return cls(tools, examples)

    def bare(self) -> "Toolbox":
        """For a role without tools, which may still ask the person."""
        return Toolbox([tool for tool in self.tools if tool.kind == ASK_PERSON.id])

    @property
    def infos(self) -> list[ToolInfo]:
        return [tool.info for tool in self.tools]

    def find(self, name: str, *, loosely: bool = False) -> Equipped | None:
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
        self, tool: Equipped | None, action: Action, longest: int, perform: Perform | None = None
    ) -> Observation:
        """Whatever goes wrong becomes a failed Observation, so that the model can try something else."""
        began = time.monotonic()
        try:
            if tool is None:
                raise ToolError(self._no_such_tool(action.tool))
            arguments = _checked_arguments(tool, action)
            result, ok = _as_result(await (perform(arguments) if perform else _call(tool.tool, arguments))), True
        except ToolError as error:
            result, ok = Result(str(error) or "The tool failed."), False
        except Exception as error:
            if perform:  # A limit, or a fault of ours.
                raise
            result, ok = Result(f"The tool failed: {str(error) or type(error).__name__}"), False
        return Observation(
            path=action.path,
            id=action.id,
            text=_shortened(result.text, longest),
            ok=ok,
            seconds=round(time.monotonic() - began, 4),
            sources=list(result.sources),
        )

    def _no_such_tool(self, name: str) -> str:
        names = ", ".join(info.sent_as for info in self.infos)
        real = f"The tools are: {names}." if names else "There are no tools, so answer without one."
        return f"There is no tool called “{one_line(name, 80)}”. {real}"


def main_argument(tool: ToolInfo) -> str | None:
    return next(iter(tool.parameters.get("properties", {})), None)


def _equip(use: ToolUse, catalogue: Catalogue, taken: set[str]) -> Equipped:
    kind = catalogue.get(use.use)
    if kind is None:
        raise UserError(f"There is no tool called “{use.use}”. {choices_hint(use.use, catalogue)}")
    options = checked(kind.options, use.options, f"The tool {kind.id} cannot be set up")
    try:
        tool = kind.build(options)
    except ToolError as error:
        raise UserError(f"The tool {kind.id} cannot be set up: {error}") from error
    name = use.name or kind.id
    stem = re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_")[:58] or kind.id
    names = (stem if number == 1 else f"{stem}_{number}" for number in range(1, len(taken) + 3))
    info = ToolInfo(
        name=name,
        title=use.name or kind.title,
        # "Finish" is how the json and text protocols answer.
        sent_as=next(name for name in names if name.lower() not in {*taken, "finish"}),
        description=use.description or tool.description,
        parameters=_schema(tool),
        files=tool.files,
    )
    return Equipped(kind.id, info, tool)


def _schema(tool: Tool) -> Json:
    schema = tool.arguments.model_json_schema()
    for noise in (schema, *schema["properties"].values()):
        noise.pop("title", None)
    schema.pop("description", None)
    return schema


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


def _checked_arguments(equipped: Equipped, action: Action) -> Any:
    tool = equipped.tool
    expected = ", ".join(tool.arguments.model_fields) or "no arguments"
    if action.unreadable is not None:
        raise ToolError(f"The arguments were not a JSON object. {equipped.info.sent_as} takes: {expected}.")
    try:
        return tool.arguments.model_validate(action.args)
    except ValidationError as error:
        raise ToolError(f"{explain(error, tool.arguments)} {equipped.info.sent_as} takes: {expected}.") from error


async def _call(tool: Tool, arguments: Any) -> Any:
    try:
        async with asyncio.timeout(tool.seconds) as deadline:
            if inspect.iscoroutinefunction(tool.function):
                return await tool.function(arguments)
            return await _on_own_thread(tool.function, arguments)
    except TimeoutError:
        if deadline.expired():
            raise ToolError(f"The tool gave no result within {duration(tool.seconds)}.") from None
        raise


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


def _as_result(value: Any) -> Result:
    if not isinstance(value, Result):
        nothing = value is None or (isinstance(value, list | dict | tuple) and not value)
        as_text = (
            "" if nothing else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
        )
        value = Result(as_text)
    return value if value.text.strip() else Result("The tool ran and returned nothing.")


def _shortened(text: str, longest: int) -> str:
    kept = well_formed(text[:longest])
    if len(text) <= longest:
        return kept
    return f"{kept}\n[Shortened: these are the first {longest:,} of {len(text):,} characters.]"
