"""Web search by a model that has its own. It is a step of its own, so that any model can use it, within the limits."""

from dataclasses import replace

from engine.conversation.exchange import Exchange, ask_afresh
from engine.conversation.packet import Packet
from engine.conversation.scope import Scope
from engine.conversation.system_prompt import RequestSetup, opening_packet
from engine.events import Reply
from engine.log.endings import Ending
from engine.models.base import Model, SearchingModel
from engine.models.errors import RetryableError
from engine.protocols import protocol_named
from engine.protocols.base import user
from engine.spec import AgentSpec
from engine.tool import Result, ToolError
from engine.tools.toolbox import Toolbox

SEARCH_PROMPT = (
    "Search the web once for the query. Report what the pages say about it in at most 200 words, "
    "keeping figures, names and dates exact. Add nothing from memory."
)
_SEARCHER = AgentSpec(name="Web search", instructions=SEARCH_PROMPT, effort="low")


async def search_in_run(scope: Scope, query: str) -> Result:
    model = next((model for model in scope.models.values() if isinstance(model, SearchingModel)), None)
    if model is None:
        raise ToolError("The web search was changed to Claude's after this run began. Start a new run.")
    scope = replace(scope, agent=_SEARCHER)
    scope.begin("agent", "Claude searches the web", query)
    try:
        await ask_afresh(lambda: Exchange(scope, _setup(model), _packet(model, query, scope.log.start.today)))
        replies = (
            event for event in scope.log.events if isinstance(event, Reply) and event.path.startswith(scope.path)
        )
        result = model.search_result([reply.content for reply in replies])
    except Ending as ending:
        if ending.reason.endswith("_limit"):
            raise
        raise ToolError(scope.finish(f"The search failed. {ending.why}", "failed")) from None
    except ToolError as error:
        raise ToolError(scope.finish(str(error), "failed")) from None
    scope.finish(result.text)
    return result


async def search_alone(model: SearchingModel, query: str, today: str) -> Result:
    """For trying the tool outside any run."""
    try:
        received = await model.complete(_packet(model, query, today).body(model.reply_tokens), lambda *_: None)
    except (Ending, RetryableError) as error:
        raise ToolError(str(error) if isinstance(error, Ending) else f"{error.what} {error.advice}") from None
    return model.search_result([received.content])


def _setup(model: Model) -> RequestSetup:
    return RequestSetup(model, protocol_named("native", "none"), Toolbox())


def _packet(model: Model, query: str, today: str) -> Packet:
    packet = opening_packet(_SEARCHER, "", today, _setup(model))
    packet.add("task", [user(query)])
    return packet
