"""Agents as the tools of an MCP server. Their inputs and result fields are the tools' schemas."""

import asyncio
import json
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, cast

import anyio
from mcp import types
from mcp.server.lowlevel import Server

from engine.errors import UserError
from engine.events import End
from engine.log import narration
from engine.records import GOING, SavedAgent
from engine.spec import AgentSpec
from engine.support.text import one_line, paragraphs
from engine.values import fields
from engine.values.event_parts import Json
from engine.values.task import Task
from engine.workspace import Workspace

Agent = tuple[AgentSpec, SavedAgent | None]
Admission = Callable[[], AbstractContextManager[object]]

_POLL_SECONDS = 0.1
_WAITING = "It is waiting for a person, under “Waiting for you” in Loopglass."


def mcp_server(space: Workspace, agents: Sequence[Agent], admitted: Admission = nullcontext) -> Server[Any]:
    by_name = dict(zip(_plain_names([spec.name.lower() for spec, _ in agents], "agent"), agents, strict=True))

    async def list_tools(context: Any, request: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_tool(name, spec) for name, (spec, _) in by_name.items()])

    def start(name: str, arguments: Json) -> str:
        if name not in by_name:
            raise UserError(f"There is no tool called “{one_line(name, 80)}”. The tools are: {', '.join(by_name)}.")
        spec, saved = by_name[name]
        names, text = dict(zip(_argument_names(spec), spec.inputs, strict=True)), arguments.get("task") or ""
        if not isinstance(text, str):
            raise UserError("“task” takes text.")
        inputs = {names[key].name if key in names else key: v for key, v in arguments.items() if key != "task"}
        with admitted():
            return space.runs.start(spec, Task(text=text, inputs=inputs), saved, origin="mcp").id

    async def call_tool(context: Any, request: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            run_id = await anyio.to_thread.run_sync(start, request.name, request.arguments or {})
            return _result(await _ending(space, run_id, context))
        except UserError as error:
            return _failure(str(error))

    return Server("Loopglass", on_list_tools=list_tools, on_call_tool=call_tool)


async def _ending(space: Workspace, run_id: str, context: Any) -> End:
    """A call that the client gives up on stops its run, which would otherwise spend for nobody."""
    runs, has_said = space.runs, False
    try:
        while (status := (await asyncio.to_thread(runs.summary, run_id)).status) in GOING:
            if status == "waiting" and not has_said:
                has_said = True
                await context.session.report_progress(0, message=_WAITING)
            await asyncio.sleep(_POLL_SECONDS)
    except asyncio.CancelledError:
        runs.stop(run_id)
        raise
    if status == "interrupted":
        raise UserError(f"The run was interrupted. Carry it on with: loopglass resume {run_id}")
    return cast(End, (await asyncio.to_thread(runs.events, run_id))[-1])


def _tool(name: str, agent: AgentSpec) -> types.Tool:
    inputs = dict(zip(_argument_names(agent), agent.inputs, strict=True))
    properties = {
        key: {**fields.schema_of(one), "description": one.description or one.name} for key, one in inputs.items()
    }
    like = f" For example: {one_line(agent.example_task, 200)}" * bool(agent.example_task)
    required = [key for key, one in inputs.items() if one.required] if inputs else ["task"]
    task = {"type": "string", "description": f"What the agent should do.{like}"}
    return types.Tool(
        name=name,
        title=agent.name,
        description=agent.description or f"Hands a task to the agent “{agent.name}”, and gives its answer.",
        input_schema={"type": "object", "properties": {"task": task, **properties}, "required": required},
        output_schema=fields.result_schema(agent.output, lambda one: one.description or one.name)
        if agent.output
        else None,
    )


def _result(end: End) -> types.CallToolResult:
    if end.answer is None:
        return _failure(f"There is no answer. {end.why} {end.advice}")
    texts = [paragraphs(end.answer, narration.no_source(end.unsourced))]
    texts[:0] = [] if end.output is None else [json.dumps(end.output, ensure_ascii=False)]  # For older clients.
    return types.CallToolResult(content=[types.TextContent(text=text) for text in texts], structured_content=end.output)


def _failure(why: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=why)], is_error=True)


def _argument_names(agent: AgentSpec) -> list[str]:
    return _plain_names(["task", *(field.name for field in agent.inputs)], "input")[1:]


def _plain_names(names: Sequence[str], otherwise: str) -> list[str]:
    """Distinct, and in the few letters that every client takes."""
    plain: list[str] = []
    for number, name in enumerate(names):
        stem = re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_")[:56] or otherwise
        while stem in plain:
            stem += f"_{number + 1}"
        plain.append(stem)
    return plain
