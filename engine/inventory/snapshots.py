"""Fixing a team as it is for a run, and making it ready to work from that record."""

from collections.abc import Callable

from engine.agents.team import Team
from engine.events import Start
from engine.inventory.inventory import Inventory
from engine.run import ReadyAgent
from engine.spec import AgentSpec
from engine.strategies import find_strategy
from engine.values.event_parts import AgentSnapshot
from engine.values.supplies import Supplies


def snapshot(
    team: Team, inventory: Inventory, supplies: Supplies, settle: Callable[[AgentSpec], AgentSpec], model: str
) -> AgentSnapshot:
    """What a run keeps of a team. An agent that names no model takes that of the agent above it."""
    agent = settle(team.agent.model_copy(update={"model": team.agent.model or model, "agents": ()}))
    members = {
        name: snapshot(member, inventory, supplies, settle, str(agent.model)) for name, member in team.members.items()
    }
    resolved = [inventory.resolved(use) for use in agent.tools]
    toolbox = inventory.toolbox(agent, resolved, {name: member.agent for name, member in members.items()}, supplies)
    return AgentSnapshot(agent=agent, tools=toolbox.infos, resolved=resolved, team=members)


def ready_agent(snapshot: Start | AgentSnapshot, inventory: Inventory, supplies: Supplies) -> ReadyAgent:
    agent, team = snapshot.agent, snapshot.team
    resolved = snapshot.resolved or [inventory.resolved(use) for use in agent.tools]
    toolbox = inventory.toolbox(agent, resolved, {name: member.agent for name, member in team.items()}, supplies)
    toolbox.describe_as(snapshot.tools)
    members = {name: ready_agent(member, inventory, supplies) for name, member in team.items()}
    return ReadyAgent(agent, toolbox, find_strategy(agent.strategy).loop, members)
