"""What a member can do with agents."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from engine.agents.examples import example_agents
from engine.agents.references import names_in, tools_in, with_teammates, with_tools
from engine.agents.team import Team, gather, name_apart
from engine.errors import UserError
from engine.inventory.custom_tools import CUSTOM
from engine.inventory.inventory import Inventory, file_choice
from engine.inventory.snapshots import snapshot
from engine.inventory.unpacking import ChangeTool, Unpacking
from engine.records import SavedAgent
from engine.spec import AgentSpec, ToolUse
from engine.store.agents import AgentStore
from engine.support.validation import checked, choices_hint

UNDO_DAYS = 30
Edited = Mapping[str, AgentSpec]
"""By id: what to use in place of some saved agents' settings."""


class Agents:
    def __init__(self, store: AgentStore, inventory: Inventory) -> None:
        self._store, self._inventory = store, inventory

    def saved(self) -> list[SavedAgent]:
        return self._store.all()

    def recently_deleted(self) -> list[SavedAgent]:
        return self._store.deleted(since=datetime.now(UTC) - timedelta(days=UNDO_DAYS))

    def get(self, agent_id: str) -> SavedAgent | None:
        return self._store.get(agent_id)

    def versions(self, agent_id: str) -> list[SavedAgent]:
        return self._store.versions(agent_id)

    def find(self, name: str) -> tuple[AgentSpec, SavedAgent | None]:
        """The saved agent with this name, or failing that the example, or the agent that was renamed from it."""
        name = " ".join(name.split())
        if saved := self._store.named(name):
            return saved.spec, saved
        for example in example_agents():
            if example.name.casefold() == name.casefold():
                return example, None
        if saved := self.formerly_named(name):
            return saved.spec, saved
        names = dict.fromkeys([*(agent.spec.name for agent in self.saved()), *(e.name for e in example_agents())])
        raise UserError(f"There is no agent called “{name}”. {choices_hint(name, names)}")

    def formerly_named(self, name: str) -> SavedAgent | None:
        """The agent that was renamed from this name. None if another has had it too, even one that is deleted."""
        name = " ".join(name.split())
        ids = self._store.ever_named(name)
        agent = self.get(ids.pop()) if len(ids) == 1 else None
        return agent if agent and agent.spec.name.casefold() != name.casefold() else None

    def team(self, spec: AgentSpec, saved: SavedAgent | None = None, edited: Edited | None = None) -> Team:
        def look_up(reference: str) -> tuple[str, AgentSpec]:
            key, found = self._look_up(reference)
            return key, (edited or {}).get(key, found)

        return gather(spec, saved.id if saved else None, look_up)

    def tool_titles(self, spec: AgentSpec, saved: SavedAgent | None = None) -> list[str]:
        """Those of its team too."""
        members = [
            snapshot(self.team(spec, saved), self._inventory, self._inventory.supplies(), lambda agent: agent, "local")
        ]
        for member in members:
            members += member.team.values()
        return [tool.title for member in members for tool in member.tools]

    def checked_team(self, spec: AgentSpec, saved: SavedAgent | None = None, edited: Edited | None = None) -> Team:
        """Refuse an agent that names a tool, strategy, option or agent that does not exist."""
        team = self.team(spec, saved, edited)
        for agent in team.everyone():
            for use in agent.tools:
                self._inventory.check(use)
        return team

    def save(self, spec: AgentSpec, base: SavedAgent | None = None, adopt: ChangeTool | None = None) -> SavedAgent:
        """Save a new agent, or with `base` its next version. Raises `EditConflict` if `base` is out of date.

        The agents that it carries are saved too, or linked to identical ones. `adopt` is given each tool to be stored.
        """
        team = self._with_unused(self.checked_team(spec, base), base)
        others = [agent for agent in self.saved() if not base or agent.id != base.id] if spec.agents else []

        def as_stored(use: ToolUse) -> ToolUse:
            return self._by_id(adopt(use) if adopt else use)

        unpacking = Unpacking(others, self.team, self._is_free, as_stored, self._compared)
        spec = unpacking.stored(team, spec)
        if base is None:
            return self._store.create(spec, unpacking.new)
        is_unchanged = spec == base.spec and not unpacking.new and self.get(base.id) == base
        return base if is_unchanged else self._store.add_version(base, spec, unpacking.new)

    def save_copy(self, spec: AgentSpec, adopt: ChangeTool | None = None) -> SavedAgent:
        """Save as a new agent, numbering the name if it is taken."""
        return self.save(_renamed(spec, self.free_name(spec.name)), adopt=adopt)

    def teammates(self, agent: SavedAgent) -> list[str]:
        """The names of the agents that it hands work to, at any depth."""
        return list(dict.fromkeys(other.name for other in self.team(agent.spec, agent).everyone()))[1:]

    def duplicate(self, spec: AgentSpec) -> SavedAgent:
        return self.save_copy(_renamed(spec, f"{spec.name[:70]} copy"))

    def rename(self, agent: SavedAgent, name: str) -> SavedAgent:
        return self.save(_renamed(agent.spec, name), agent)

    def restore(self, agent: SavedAgent, older: SavedAgent) -> SavedAgent:
        """Bring an older version's settings back as a new version, under today's name."""
        return self.save(_renamed(older.spec, agent.spec.name), agent)

    def whole(self, spec: AgentSpec, saved: SavedAgent | None) -> AgentSpec:
        """With its team and its own tools written out, so that it depends on no other saved thing but files."""
        return with_tools(self.team(spec, saved).as_exported(), self._inventory.custom.written_out)

    def publish(self, agent: SavedAgent) -> None:
        self.checked_team(agent.spec, agent)
        self._store.set_published(agent.id, agent.version, self.whole(agent.spec, agent))

    def unpublish(self, agent_id: str) -> None:
        self._store.set_published(agent_id, None, None)

    def hand_out(self, agent_id: str, locked: Sequence[str] | None) -> None:
        """Lets members open a published agent in the Studio, with these parts locked. None takes that back."""
        self._store.set_locked(agent_id, locked)

    def published(self) -> list[SavedAgent]:
        return self._store.published()

    def tuning_themselves(self) -> list[SavedAgent]:
        return self._store.tuning_themselves()

    def set_tunes_itself(self, agent_id: str, tunes: bool) -> None:
        self._store.set_tunes_itself(agent_id, tunes)

    def users_of(self, agent: SavedAgent) -> list[SavedAgent]:
        return [other for other in self.saved() if agent.id in names_in(other.spec, with_teammates)]

    def users_of_item(self, id: str) -> list[SavedAgent]:
        """The saved agents that use this custom tool."""
        return [agent for agent in self.saved() if id in (use.options.get("tool") for use in tools_in(agent.spec))]

    def delete(self, agent: SavedAgent) -> None:
        self._store.delete(agent.id)

    def undelete(self, agent: SavedAgent) -> None:
        if self.get(agent.id) is None:
            name = self.free_name(agent.spec.name)
            self._store.undelete(agent, _renamed(agent.spec, name))

    def free_name(self, name: str) -> str:
        return name_apart(name, (), self._is_free)

    def _is_free(self, name: str) -> bool:
        """A new agent must not catch the links to a renamed one, or the work that is handed to an example."""
        if self._store.named(name) or self.formerly_named(name):
            return False
        is_example = any(example.name.casefold() == name.casefold() for example in example_agents())
        users = self.saved() if is_example else []
        return all(name.casefold() not in map(str.casefold, names_in(user.spec, with_teammates)) for user in users)

    def _by_id(self, use: ToolUse) -> ToolUse:
        """So that renaming a tool or a collection breaks nothing."""
        if use.use == CUSTOM:
            return use.changed(tool=self._inventory.custom.named_by(use).id)
        ids = [self._inventory.collections.find(name).id for name in file_choice(use).collections]
        return use.changed(collections=ids) if ids else use

    def _compared(self, use: ToolUse) -> ToolUse:
        use = self._inventory.custom.written_out(use)
        return self._by_id(use.changed(name=use.name or use.use))

    def _with_unused(self, team: Team, saved: SavedAgent | None) -> Team:
        """Carried agents that nothing names are kept too, unless they are an example's or could never run."""
        of_examples = [other for example in example_agents() for other in example.agents]
        used = [member.agent for member in team.members.values()]
        if all(other in used or other in of_examples for other in team.agent.agents):
            return team
        with suppress(UserError):
            whole = gather(team.agent, saved.id if saved else None, self._look_up, unused_too=True)
            for use in (use for agent in whole.everyone() for use in agent.tools):
                self._inventory.check(use)
            return whole
        return team

    def _look_up(self, reference: str) -> tuple[str, AgentSpec]:
        if saved := self.get(reference):
            return saved.id, saved.spec
        if versions := self.versions(reference):
            name = versions[0].spec.name
            raise UserError(
                f"This agent uses “{name}”, which was deleted. Bring it back on the Agents page, "
                "or take it out of the picture."
            )
        spec, saved = self.find(reference)
        return saved.id if saved else spec.name, spec


def _renamed(spec: AgentSpec, name: str) -> AgentSpec:
    return checked(AgentSpec, {**spec.written(), "name": name}, "The agent cannot be renamed")
