"""Turning the copies that an agent carries into saved agents, which can be opened and edited."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from engine.agents.examples import example_agents
from engine.agents.references import with_teammates, with_titles, with_tools
from engine.agents.team import Team, name_apart
from engine.errors import UserError
from engine.records import SavedAgent
from engine.spec import AgentSpec, ToolUse
from engine.store.agents import new_id

ChangeTool = Callable[[ToolUse], ToolUse]


class Unpacking:
    """It only plans. The agents in `new` are then stored together with the one that uses them."""

    def __init__(
        self,
        saved: Sequence[SavedAgent],
        team_of: Callable[[AgentSpec, SavedAgent], Team],
        is_free: Callable[[str], bool],
        as_stored: ChangeTool,
        as_compared: ChangeTool,
    ) -> None:
        self._saved, self._team_of, self._is_free = saved, team_of, is_free
        self._as_stored, self._as_compared = as_stored, as_compared
        self.new: dict[str, AgentSpec] = {}
        self._planned: dict[str, object] = {}

    def stored(self, team: Team, top: AgentSpec) -> AgentSpec:
        """Saved agents are named by id, so that renaming one breaks nothing."""
        ids, titles = {}, {}
        for reference, member in team.members.items():
            ids[reference], name = member.saved_id or reference, member.agent.name
            if member.is_carried:
                ids[reference], name = self._identical(member) or self._added(member, top)
            if name != member.agent.name:  # The instructions may call it by the name that it came with.
                titles[reference] = member.agent.name
        agent = with_titles(team.agent.model_copy(update={"agents": ()}), titles)
        return with_tools(with_teammates(agent, ids.__getitem__), self._as_stored)

    def _identical(self, member: Team) -> tuple[str, str] | None:
        """Under its own name, or the numbered one that an earlier import gave it."""
        name, settings = member.agent.name, self._settings(member)
        namesake = re.compile(rf"{re.escape(name)}|{re.escape(name[:74])} \d+", re.I).fullmatch
        for saved in sorted(self._saved, key=lambda saved: len(saved.spec.name)):
            with suppress(UserError):  # Something that it needs is gone.
                if namesake(saved.spec.name) and self._settings(self._team_of(saved.spec, saved)) == settings:
                    return saved.id, saved.spec.name
        planned = ((id, spec.name) for id, spec in self.new.items() if self._planned[id] == settings)
        return next(((id, other) for id, other in planned if namesake(other)), None)

    def _added(self, member: Team, top: AgentSpec) -> tuple[str, str]:
        spec, id = self.stored(member, top), new_id()
        name = name_apart(spec.name, [top, *self.new.values(), *example_agents()], self._is_free)
        self.new[id], self._planned[id] = spec.model_copy(update={"name": name}), self._settings(member)
        return id, name

    def _settings(self, team: Team) -> object:
        """All that decides what it does, however its tools and teammates are referred to."""
        places: dict[str, str] = {}
        agent = team.agent.model_copy(update={"name": "-", "agents": ()})
        agent = with_titles(agent, {reference: member.agent.name for reference, member in team.members.items()})
        agent = with_teammates(agent, lambda reference: places.setdefault(reference, str(len(places))))
        members = [self._settings(team.members[reference]) for reference in places]
        return with_tools(agent, self._as_compared).written(), members
