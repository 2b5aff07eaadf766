"""What a class's rules let one member use."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from engine.agents.references import names_in, tools_in, with_models
from engine.classroom import lent_tools
from engine.errors import NotAllowed
from engine.inventory.custom_tools import secrets_named
from engine.inventory.permissions import Permissions
from engine.lessons.course_tools import is_course_tool
from engine.log.endings import SHARED_CAP, Ending
from engine.records import SavedAgent
from engine.settings.class_rules import Rules
from engine.settings.connections import Connections
from engine.settings.settings import web_address
from engine.spec import AgentSpec, Limits, ToolUse
from engine.support.text import file_size
from engine.tools.build import Catalogue
from engine.tools.builtin import AGENT
from engine.tools.toolbox import ReadyTool

PARTS = {
    "instructions": "Instructions",
    "tools": "Tools",
    "strategy": "Loop strategy",
    "model": "Model",
    "limits": "Limits",
    "options": "Other options",
}
"""What a handed-out agent can have locked. `options` is every setting that has no entry of its own."""
_NOT_OPTIONS = {*PARTS, "name", "description", "example_task"}


class MemberPermissions(Permissions):
    is_owner = False

    def __init__(
        self, rules: Callable[[], Rules], kinds: Catalogue, lent: SavedAgent | None = None, in_course: bool = False
    ) -> None:
        """With `lent`, it is for runs of that published agent, whose own tools come with it. So do a lesson's."""
        self._rules, self._kinds, self._lent, self._in_course = rules, kinds, lent, in_course

    @property
    def highest(self) -> Limits:
        return self._rules().highest

    def allows_tool(self, kind: str) -> bool:
        is_part = kind in self._kinds and self._kinds[kind].shelf == "part"
        return ("files" if is_part else kind) in allowed_tools(self._rules(), self._kinds)

    def allows_server(self, name: str) -> bool:
        lent = tools_in(self._lent.spec) if self._lent else []
        return name in self._rules().mcp_servers or any(name == _server(use) for use in lent)

    def checked_tool(self, use: ToolUse, connections: Connections) -> ToolUse:
        if use.use == AGENT or (self._in_course and is_course_tool(use)):
            return use
        if lent := self._lent and lent_tools.lent_tool(use, self._lent):
            return lent
        if use.use in self._kinds and not self.allows_tool(use.use):
            raise NotAllowed(
                f"Your teacher has not allowed the tool “{self._kinds[use.use].title}”. Turn it off, or ask for it."
            )
        if secrets_named(use):
            raise NotAllowed("Secrets are for the teacher's own tools. Take the secret out of this one.")
        server = _server(use)
        if not server or ("url" in use.options and not _is_allowed_host(server, connections)):
            return use
        if server not in self._rules().mcp_servers:
            raise NotAllowed(f"Your teacher has not allowed the MCP server “{server}”. Take it out, or ask for it.")
        return use.changed(approval=True)  # Its `read_only` is the member's own word.

    def held(self, tool: ReadyTool, given: ToolUse) -> ReadyTool:
        if lent := self._lent and lent_tools.lent_tool(given, self._lent):
            return lent_tools.as_owners(tool, given, lent)
        # A fetch that the member added could carry out what the owner's tools have read.
        is_owners = _server(given) in self._rules().mcp_servers or bool(self._lent and not tool.reach.is_service)
        return replace(tool, is_owners=is_owners)

    def check_room(self, stored_bytes: int) -> None:
        if stored_bytes > (room := self._rules().file_megabytes * 10**6):
            raise NotAllowed(f"Your files may take {file_size(room)} in all. Remove some in the Library.")

    def check_unlocked(self, part: str) -> None:
        if self._is_locked(part):
            raise NotAllowed(f"Your teacher has locked “{PARTS[part]}” in this agent. Open their link again.")

    def check_agent(self, spec: AgentSpec) -> None:
        for part in _differences(spec, lent_tools.for_members(self._lent).spec) if self._lent else ():
            self.check_unlocked(part)

    def advice_for(self, ending: Ending) -> str:
        if ending.reason == "stopped" or ending.setting == SHARED_CAP:
            return ending.advice
        if (ending.setting or "").startswith("limits.") and self._is_locked("limits"):
            return "Your teacher has locked the limits. Give the agent a smaller task, or ask for higher ones."
        return f"{ending.advice} If that is not yours to change, tell your teacher."

    def _is_locked(self, part: str) -> bool:
        return self._lent is not None and (self._lent.locked is None or part in self._lent.locked)


def allowed_tools(rules: Rules, kinds: Catalogue) -> list[str]:
    offline = (id for id, kind in kinds.items() if kind.touches != "network" and kind.shelf != "part")
    return list(offline if rules.tools is None else rules.tools)


def _server(use: ToolUse) -> str:
    return str(use.options.get("program") or use.options.get("url") or "") if use.use == "mcp" else ""


def _is_allowed_host(address: str, connections: Connections) -> bool:
    parts = web_address(address, "")
    return any(web_address(host, "").hostname == parts.hostname for host in connections.services.allowed_hosts)


def _differences(one: AgentSpec, other: AgentSpec) -> Iterator[str]:
    if set(names_in(one, with_models)) - set(names_in(other, with_models)):  # As a planner's, or one to move up to.
        yield "model"
    for name, value in one:
        if value != getattr(other, name) and (name in PARTS or name not in _NOT_OPTIONS):
            yield name if name in PARTS else "options"
