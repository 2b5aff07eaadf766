"""What a member can do with agents."""

import itertools
from datetime import UTC, datetime, timedelta

from engine.agent_file import read_agent, write_agent
from engine.errors import UserError
from engine.examples import example_agents
from engine.models.directory import name_in, provider_of
from engine.models.local.weights import is_path
from engine.records import SavedAgent
from engine.references import names_in, with_models, with_teammates
from engine.spec import AgentSpec
from engine.store.agents import AgentStore
from engine.team import Team, gather, snapshot
from engine.toolbox import Catalogue
from engine.validation import checked, choices_hint

UNDO_DAYS = 30


class Agents:
    def __init__(self, store: AgentStore, tools: Catalogue) -> None:
        self._store, self._tools = store, tools

    def saved(self) -> list[SavedAgent]:
        return self._store.all()

    def recently_deleted(self) -> list[SavedAgent]:
        return self._store.deleted(since=datetime.now(UTC) - timedelta(days=UNDO_DAYS))

    def get(self, agent_id: str) -> SavedAgent | None:
        return self._store.get(agent_id)

    def versions(self, agent_id: str) -> list[SavedAgent]:
        return self._store.versions(agent_id)

    def find(self, name: str) -> tuple[AgentSpec, SavedAgent | None]:
        """The saved agent with this name, or failing that the example."""
        name = " ".join(name.split())
        if saved := self._store.named(name):
            return saved.spec, saved
        for example in example_agents():
            if example.name.casefold() == name.casefold():
                return example, None
        names = dict.fromkeys([*(agent.spec.name for agent in self.saved()), *(e.name for e in example_agents())])
        raise UserError(f"There is no agent called “{name}”. {choices_hint(name, names)}")

    def team(self, spec: AgentSpec, saved: SavedAgent | None = None) -> Team:
        return gather(spec, saved.id if saved else None, self._look_up)

    def checked_team(self, spec: AgentSpec, saved: SavedAgent | None = None) -> Team:
        """Refuse an agent that names a tool, strategy, option or agent that does not exist."""
        team = self.team(spec, saved)
        snapshot(team, self._tools, lambda agent: agent, "local")
        return team

    def exported(self, spec: AgentSpec, saved: SavedAgent | None = None) -> str:
        return write_agent(self.checked_team(spec, saved).as_exported())

    def save(self, spec: AgentSpec, base: SavedAgent | None = None) -> SavedAgent:
        """Save a new agent, or with `base` its next version. Raises `EditConflict` if `base` is out of date."""
        spec = self.checked_team(spec, base).as_stored()
        if base is None:
            return self._store.create(spec)
        return base if spec == base.spec and self.get(base.id) == base else self._store.add_version(base, spec)

    def save_copy(self, spec: AgentSpec) -> SavedAgent:
        """Save as a new agent, numbering the name if it is taken."""
        return self.save(_renamed(spec, self.free_name(spec.name)))

    def duplicate(self, spec: AgentSpec) -> SavedAgent:
        return self.save_copy(_renamed(spec, f"{spec.name[:70]} copy"))

    def rename(self, agent: SavedAgent, name: str) -> SavedAgent:
        return self.save(_renamed(agent.spec, name), agent)

    def restore(self, agent: SavedAgent, older: SavedAgent) -> SavedAgent:
        """Bring an older version's settings back as a new version, under today's name."""
        return self.save(_renamed(older.spec, agent.spec.name), agent)

    def users_of(self, agent: SavedAgent) -> list[SavedAgent]:
        return [other for other in self.saved() if agent.id in names_in(other.spec, with_teammates)]

    def delete(self, agent: SavedAgent) -> None:
        self._store.delete(agent.id)

    def undelete(self, agent: SavedAgent) -> None:
        if self.get(agent.id) is None:
            name = self.free_name(agent.spec.name)
            self._store.undelete(agent, _renamed(agent.spec, name))

    def import_file(self, content: bytes) -> SavedAgent:
        """An import never replaces a saved agent, and never points Loopglass at a file on this computer."""
        spec = read_agent(content)
        for model in names_in(spec, with_models):
            if not provider_of(model) and name_in(model) and is_path(name_in(model)):
                raise UserError(
                    f"“model” is {model}, which is neither a listed model nor a hub name. An imported agent "
                    "may not name a file. Write “model: local”, then choose the file in Settings."
                )
        return self.save_copy(spec)

    def free_name(self, name: str) -> str:
        numbered = (f"{name[:74]} {number}" for number in itertools.count(2))
        return next(free for free in itertools.chain([name], numbered) if not self._store.named(free))

    def _look_up(self, reference: str) -> tuple[str, AgentSpec]:
        if saved := self.get(reference):
            return saved.id, saved.spec
        if versions := self.versions(reference):
            name = versions[0].spec.name
            raise UserError(
                f"This agent uses “{name}”, which was deleted. Bring it back on the Agents page, "
                "or take it out under “Getting help” or “Stages”."
            )
        spec, saved = self.find(reference)
        return saved.id if saved else spec.name, spec


def _renamed(spec: AgentSpec, name: str) -> AgentSpec:
    return checked(AgentSpec, {**spec.written(), "name": name}, "The agent cannot be renamed")
