"""The calls that the run carries out itself: another agent, a question, a note, and a model's own search."""

from collections.abc import Awaitable, Callable

from engine.conversation.scope import Scope
from engine.conversation.web_search import search_in_run
from engine.events import Action
from engine.log.endings import Ending
from engine.tool import ToolError
from engine.tools.builtin import NO_RESPONSE, AgentTask, Note, PersonQuestion
from engine.tools.toolbox import Perform, ReadyTool

Delegate = Callable[[Scope, str, str], Awaitable[str]]
"""Has the named agent do a task in this scope."""


def performer(scope: Scope, tool: ReadyTool, action: Action, delegate: Delegate) -> Perform:
    inner = scope.below(f"{action.path}/agent").with_default_role()
    if tool.tool.uses_model_search:
        return lambda call: search_in_run(inner, call.query)

    async def perform(call: AgentTask | PersonQuestion | Note) -> str:
        match call:
            case AgentTask():
                return await _send(inner, tool, call.task, delegate)
            case PersonQuestion():
                response = await scope.below(action.path).ask_person(call.question)
                return NO_RESPONSE if response.declined else response.text
            case Note():
                return "Noted."  # The note is the Action's argument, so the log holds it already.

    return perform


async def _send(scope: Scope, tool: ReadyTool, task: str, delegate: Delegate) -> str:
    scope.begin("agent", tool.teammate_name, task)
    try:
        return scope.finish(await delegate(scope, tool.teammate, task))
    except Ending as ending:
        if not ending.is_own_failure:
            raise
        raise ToolError(scope.finish(f"That agent gave no answer. {ending.why}", "failed")) from None
