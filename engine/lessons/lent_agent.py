"""The agent of a teacher's run, as a member can run it: they cannot see the teacher's collections, tools or agents."""

from collections.abc import Container

from engine.agents.references import with_tools
from engine.agents.team import Team
from engine.events import Start
from engine.inventory.inventory import file_choice
from engine.spec import AgentSpec, PinnedFile, ToolUse
from engine.values.event_parts import AgentSnapshot


def lent_agent(start: Start, hashes: Container[str]) -> AgentSpec:
    """Its tools are written out, its team travels with it, and it has only the files with these hashes."""

    def team(member: Start | AgentSnapshot) -> Team:
        agent = member.agent.model_copy(update={"tools": tuple(member.resolved or member.agent.tools)})
        return Team(agent, {name: team(other) for name, other in member.team.items()})

    return _with_only_files(team(start).as_exported(), hashes)


def _with_only_files(agent: AgentSpec, hashes: Container[str]) -> AgentSpec:
    """The samples stay too, by name, since the member may not have met them yet."""

    def narrowed(use: ToolUse) -> ToolUse:
        files = [file for file in file_choice(use).files if isinstance(file, PinnedFile)]
        kept = [
            file.name if file.is_sample else file.model_dump(exclude_defaults=True)
            for file in files
            if file.is_sample or file.sha256 in hashes
        ]
        return use.changed(files=kept) if files else use

    return with_tools(agent, narrowed)
