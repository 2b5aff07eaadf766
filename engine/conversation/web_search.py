"""Web search by Claude's server tool. It is a step of its own, so that any model can use it, within the limits."""

from collections.abc import Sequence
from dataclasses import replace

from engine.conversation.exchange import Exchange, ask_afresh
from engine.conversation.packet import Packet
from engine.conversation.scope import Scope
from engine.conversation.system_prompt import RequestSetup, opening_packet
from engine.events import Reply
from engine.log.endings import Ending
from engine.models.base import Model
from engine.models.errors import RetryableError
from engine.models.traits import SEARCHING
from engine.protocols import protocol_named
from engine.protocols.base import user
from engine.spec import AgentSpec
from engine.tool import Result, Source, ToolError
from engine.tools.toolbox import Toolbox
from engine.values.event_parts import Completion

_SEARCHER = AgentSpec(
    name="Web search",
    instructions="Search the web once for the query. Report what the pages say about it in at most 200 words, "
    "keeping figures, names and dates exact. Add nothing from memory.",
    effort="low",
)
_MOST_SOURCES = 8


async def search_in_run(scope: Scope, query: str) -> Result:
    model = next((model for id, model in scope.models.items() if id.endswith(SEARCHING)), None)
    if model is None:
        raise ToolError("The web search was changed to Claude's after this run began. Start a new run.")
    scope = replace(scope, agent=_SEARCHER)
    scope.begin("agent", "Claude searches the web", query)
    try:
        await ask_afresh(lambda: Exchange(scope, _setup(model), _packet(model, query, scope.log.start.today)))
        replies = (
            event for event in scope.log.events if isinstance(event, Reply) and event.path.startswith(scope.path)
        )
        result = _result([reply.content for reply in replies])
    except Ending as ending:
        if ending.reason.endswith("_limit"):
            raise
        raise ToolError(scope.finish(f"The search failed. {ending.why}", "failed")) from None
    except ToolError as error:
        raise ToolError(scope.finish(str(error), "failed")) from None
    scope.finish(result.text)
    return result


async def search_alone(model: Model, query: str, today: str) -> Result:
    """For trying the tool outside any run."""
    try:
        received = await model.complete(_packet(model, query, today).body(model.reply_tokens), lambda *_: None)
    except (Ending, RetryableError) as error:
        raise ToolError(str(error) if isinstance(error, Ending) else f"{error.what} {error.advice}") from None
    return _result([received.content])


def _setup(model: Model) -> RequestSetup:
    return RequestSetup(model, protocol_named("native", "none"), Toolbox())


def _packet(model: Model, query: str, today: str) -> Packet:
    packet = opening_packet(_SEARCHER, "", today, _setup(model))
    packet.add("task", [user(query)])
    return packet


def _result(replies: Sequence[Completion]) -> Result:
    blocks = [block for reply in replies for block in reply.raw.get("content", [])]
    searches = [block["content"] for block in blocks if block["type"] == "web_search_tool_result"]
    pages = [page for found in searches if isinstance(found, list) for page in found]
    if not searches and "usage" not in replies[-1].raw:  # The person took the step.
        return Result(replies[-1].text)
    if not searches:
        raise ToolError("Claude made no search. Try other words.")
    if not pages and isinstance(searches[0], dict):
        raise ToolError(f"Claude's web search failed: {searches[0].get('error_code')}. Try again later.")
    if not pages:
        return Result("The search found nothing. Try other words.", is_empty=True)
    cited = [citation for block in blocks for citation in block.get("citations") or [] if citation.get("url")]
    titles = {page["url"]: page.get("title") or page["url"] for page in cited or pages}
    sources = [Source(title=title, url=url) for url, title in titles.items()][:_MOST_SOURCES]
    listed = "\n".join(f"- {source.title}: {source.url}" for source in sources)
    return Result(f"{replies[-1].text}\nSources:\n{listed}", sources)
