"""The owner's tools, as a member has them in a published agent: approval stays on, and addresses stay unseen."""

from dataclasses import replace
from urllib.parse import urlsplit

from engine.agents.references import tools_in, with_tools
from engine.records import SavedAgent
from engine.spec import ToolUse
from engine.tools.toolbox import HIDDEN_HOST, ReadyTool


def for_members(agent: SavedAgent) -> SavedAgent:
    """One that is handed out for the Studio shows its settings, and so its addresses."""
    return replace(agent, spec=with_tools(agent.spec, _without_host)) if agent.locked is None else agent


def lent_tool(use: ToolUse, agent: SavedAgent) -> ToolUse | None:
    """The owner's tool that a member's entry stands for, with the member's wording."""
    of_kind = (own for own in tools_in(agent.spec) if own.use == use.use)
    alike = [own for own in of_kind if use.options in (own.options, _without_host(own).options)]
    if not alike:
        return None
    own = next((own for own in alike if own.name == use.name), alike[0])
    is_service = "url" in own.options or "program" in own.options
    return use.changed(**own.options, approval=(use.approval or own.approval) if is_service else use.approval)


def as_owners(tool: ReadyTool, given: ToolUse, real: ToolUse) -> ReadyTool:
    if given.options == real.options:
        return replace(tool, is_owners=True)
    tool = replace(tool, is_owners=True, hidden_host=_host(real))
    tool.info.description = tool.shown(tool.info.description)
    return tool


def _without_host(use: ToolUse) -> ToolUse:
    host = _host(use)
    return use.changed(url=str(use.options["url"]).replace(host, HIDDEN_HOST, 1)) if host else use


def _host(use: ToolUse) -> str:
    return urlsplit(str(use.options.get("url") or "")).netloc
