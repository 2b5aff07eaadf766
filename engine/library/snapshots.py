"""Fixing a team as it is for a run, and making it ready to work from that record."""

from collections.abc import Callable

from engine.agents.team import Team
from engine.events import Start
from engine.library.library import Kit
from engine.run import Worker
from engine.spec import AgentSpec
from engine.strategies import find_strategy
from engine.values.event_parts import Teammate
from engine.values.supplies import Supplies


def snapshot(
    team: Team, kit: Kit, supplies: Supplies, settle: Callable[[AgentSpec], AgentSpec], model: str
) -> Teammate:
    """What a run keeps of a team. An agent that names no model takes that of the agent above it."""
    agent = settle(team.agent.model_copy(update={"model": team.agent.model or model, "agents": ()}))
    members = {name: snapshot(member, kit, supplies, settle, str(agent.model)) for name, member in team.members.items()}
    resolved = [kit.resolved(use) for use in agent.tools]
    toolbox = kit.toolbox(agent, resolved, {name: member.agent for name, member in members.items()}, supplies)
    return Teammate(agent=agent, tools=toolbox.infos, resolved=resolved, team=members)


def worker(snapshot: Start | Teammate, kit: Kit, supplies: Supplies) -> Worker:
    agent, team = snapshot.agent, snapshot.team
    resolved = snapshot.resolved or [kit.resolved(use) for use in agent.tools]
    toolbox = kit.toolbox(agent, resolved, {name: member.agent for name, member in team.items()}, supplies)
    toolbox.describe_as(snapshot.tools)
    members = {name: worker(member, kit, supplies) for name, member in team.items()}
    return Worker(agent, toolbox, find_strategy(agent.strategy).loop, members)
