"""Finding the agents that an agent hands work to, and making them ready to run."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from engine.agents.references import names_in, with_teammates, with_titles
from engine.errors import UserError
from engine.spec import AgentSpec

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
    is_carried: bool = False
    """True for a copy under another agent's `agents`."""

    def everyone(self) -> Iterator[AgentSpec]:
        yield self.agent
        for member in self.members.values():
            yield from member.everyone()

    def as_exported(self) -> AgentSpec:
        """Every agent that it needs travels with it, so that the file works anywhere."""
        carried: dict[str, AgentSpec] = {}
        for name, member in self.members.items():
            free = name_apart(member.agent.name, [self.agent, *carried.values()])
            carried[name] = member.as_exported().model_copy(update={"name": free})
        titles = {name: one.agent.name for name, one in self.members.items() if one.agent.name != carried[name].name}
        renamed = with_teammates(with_titles(self.agent, titles), lambda name: carried[name].name)
        return renamed.model_copy(update={"agents": tuple(carried.values())})


def name_apart(name: str, others: Iterable[AgentSpec], is_free: Callable[[str], bool] = bool) -> str:
    """Numbered, if one of the others has it or it is not free."""
    taken = {other.name.casefold() for other in others}
    numbered = (f"{name[:74]} {number}" for number in itertools.count(2))
    return next(free for free in itertools.chain([name], numbered) if free.casefold() not in taken and is_free(free))


def gather(agent: AgentSpec, saved_id: str | None, look_up: LookUp, unused_too: bool = False) -> Team:
    """Raises `UserError` for an agent that is missing, and for agents that use each other in a circle.

    With `unused_too`, a carried agent that no tool or stage names is a member as well.
    """
    met = itertools.count(1)

    def visit(key: str, agent: AgentSpec, nearby: Mapping[str, tuple[str, AgentSpec]], above: dict[str, str]) -> Team:
        if key in above:
            circle = " → ".join([*list(above.values())[list(above).index(key) :], agent.name])
            raise UserError(f"These agents would call each other for ever: {circle}. Take one of them out.")
        if len(above) > DEEPEST or next(met) > MOST_AGENTS:
            raise UserError(f"A run can have {MOST_AGENTS} agents, nested {DEEPEST} deep. Use fewer.")
        nearby = {**nearby, **{other.name.casefold(): (f"{key}/{other.name}", other) for other in agent.agents}}
        members = {}
        used = names_in(agent, with_teammates)
        unused = [other.name for other in agent.agents if other.name.casefold() not in map(str.casefold, used)]
        for name in [*used, *(unused if unused_too else ())]:
            other_key, other = nearby.get(name.casefold()) or look_up(name)
            carried = name.casefold() in nearby
            team = visit(other_key, other, nearby if carried else {}, {**above, key: agent.name})
            other_id = None if carried or other_key == other.name else other_key
            members[name] = Team(other, team.members, other_id, carried)
        return Team(agent, members)

    key = saved_id or f"/{agent.name}"
    return visit(key, agent, {agent.name.casefold(): (key, agent)}, {})
