"""Finding the agents that an agent hands work to, and making them ready to run."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from engine.errors import UserError
from engine.event_parts import Teammate
from engine.events import Start
from engine.kit import Kit
from engine.references import names_in, with_teammates
from engine.role import Worker
from engine.spec import AgentSpec
from engine.strategies import find_strategy
from engine.supplies import Supplies

DEEPEST = 5
MOST_AGENTS = 50

LookUp = Callable[[str], tuple[str, AgentSpec]]
"""From a saved agent's id or name, or an example's name, to its id (or name) and its settings."""


@dataclass(frozen=True)
class Team:
    """An agent, and under each name that it uses, the team of the agent that is meant."""

    agent: AgentSpec
    members: Mapping[str, "Team"]
    saved_id: str | None = None

    def everyone(self) -> Iterator[AgentSpec]:
        yield self.agent
        for member in self.members.values():
            yield from member.everyone()

    def as_stored(self) -> AgentSpec:
        """Saved agents are named by id, so that renaming one breaks nothing."""
        return with_teammates(self.agent, lambda name: self.members[name].saved_id or name)

    def as_exported(self) -> AgentSpec:
        """Every agent that it needs travels with it, so that the file works anywhere."""
        carried: dict[str, AgentSpec] = {}
        for name, member in self.members.items():
            taken = {agent.name.casefold() for agent in (self.agent, *carried.values())}
            numbered = (f"{member.agent.name[:74]} {number}" for number in itertools.count(2))
            free = next(n for n in itertools.chain([member.agent.name], numbered) if n.casefold() not in taken)
            carried[name] = member.as_exported().model_copy(update={"name": free})
        renamed = with_teammates(self.agent, lambda name: carried[name].name)
        return renamed.model_copy(update={"agents": tuple(carried.values())})


def gather(agent: AgentSpec, saved_id: str | None, look_up: LookUp) -> Team:
    """Raises `UserError` for an agent that is missing, and for agents that use each other in a circle."""
    met = itertools.count(1)

    def visit(key: str, agent: AgentSpec, nearby: Mapping[str, tuple[str, AgentSpec]], above: dict[str, str]) -> Team:
        if key in above:
            circle = " → ".join([*list(above.values())[list(above).index(key) :], agent.name])
            raise UserError(f"These agents would call each other for ever: {circle}. Take one of them out.")
        if len(above) > DEEPEST or next(met) > MOST_AGENTS:
            raise UserError(f"A run can have {MOST_AGENTS} agents, nested {DEEPEST} deep. Use fewer.")
        nearby = {**nearby, **{other.name.casefold(): (f"{key}/{other.name}", other) for other in agent.agents}}
        members = {}
        for name in names_in(agent, with_teammates):
            other_key, other = nearby.get(name.casefold()) or look_up(name)
            carried = name.casefold() in nearby
            team = visit(other_key, other, nearby if carried else {}, {**above, key: agent.name})
            members[name] = Team(other, team.members, None if carried or other_key == other.name else other_key)
        return Team(agent, members)

    key = saved_id or f"/{agent.name}"
    return visit(key, agent, {agent.name.casefold(): (key, agent)}, {})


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
