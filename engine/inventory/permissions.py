"""What a member may use. The owner's permissions refuse nothing, and a class narrows them."""

from engine.log.endings import Ending
from engine.settings.connections import Connections
from engine.spec import AgentSpec, Limits, ToolUse
from engine.tools.toolbox import ReadyTool


class Permissions:
    is_owner = True

    @property
    def highest(self) -> Limits:
        return Limits()

    def allows_tool(self, kind: str) -> bool:
        return True

    def allows_server(self, name: str) -> bool:
        """For an MCP server of the owner's."""
        return True

    def checked_tool(self, use: ToolUse, connections: Connections) -> ToolUse:
        """A tool as it is to be set up for real calls."""
        return use

    def held(self, tool: ReadyTool, given: ToolUse) -> ReadyTool:
        """The tool that was set up from `given`, marked if it is the owner's."""
        return tool

    def check_room(self, stored_bytes: int) -> None:
        """For all of the member's uploads together."""

    def check_unlocked(self, part: str) -> None:
        """For a change to one of `PARTS`."""

    def check_agent(self, spec: AgentSpec) -> None:
        """For an agent that is about to run."""

    def advice_for(self, ending: Ending) -> str:
        return ending.advice

    def lowered(self, limits: Limits) -> Limits:
        over = {name: most for name, most in self.highest if most is not None and getattr(limits, name) > most}
        return limits.model_copy(update=over)
