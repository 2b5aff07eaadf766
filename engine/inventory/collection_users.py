"""Whose answers change when a collection does."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.agents.references import names_in, tools_in, with_teammates
from engine.inventory.agents import Agents
from engine.inventory.inventory import file_choice
from engine.records import Collection
from engine.spec import AgentSpec, FileChoice


@dataclass(frozen=True)
class User:
    name: str
    """As a page lists it."""
    agent_id: str | None
    """Set only for an agent's own tools, in the versions that the Studio edits."""
    spec: AgentSpec


class CollectionUsers:
    def __init__(self, agents: Agents, with_past: bool = False) -> None:
        """`with_past` adds what can be brought back: deleted agents and earlier versions."""
        self._users = [*_present(agents), *(_past(agents) if with_past else ())]

    def names(self, collection: Collection, other_than: str | None = None) -> list[str]:
        """`other_than` is an agent's id. Its published version, and the agents that it works for, still count."""
        users = (user for user in self._others(other_than) if any(reads(c, collection) for c in _choices(user)))
        return list(dict.fromkeys(user.name for user in users))

    def bare_file_names(self, other_than: str | None = None) -> set[str]:
        """Such a name is looked for in every collection, so a new file that had it would reach that agent."""
        files = (file for user in self._others(other_than) for choice in _choices(user) for file in choice.files)
        return {file.casefold() for file in files if isinstance(file, str) and "/" not in file}

    def _others(self, agent_id: str | None) -> list[User]:
        return [user for user in self._users if agent_id is None or user.agent_id != agent_id]


def reads(choice: FileChoice, collection: Collection) -> bool:
    """Whether these settings name the collection, or a file in it."""
    name = collection.name.casefold()
    files = (file.casefold() for file in choice.files if isinstance(file, str))
    return any(reference.casefold() in (collection.id, name) for reference in choice.collections) or any(
        file.startswith(f"{name}/") or collection.file(file) for file in files
    )


def _choices(user: User) -> Iterator[FileChoice]:
    return map(file_choice, tools_in(user.spec))


def _present(agents: Agents) -> Iterator[User]:
    saved = {agent.id: agent.spec for agent in agents.saved()}
    for id, spec in saved.items():
        yield User(spec.name, id, spec.model_copy(update={"agents": ()}))
        yield from (User(spec.name, None, carried) for carried in spec.agents)
        team = [id]
        for member in team:
            team += [other for other in names_in(saved[member], with_teammates) if other in saved and other not in team]
        yield from (User(f"{spec.name} (through {saved[other].name})", None, saved[other]) for other in team[1:])
    for agent in agents.published():
        yield User(f"{agent.spec.name} (published)", None, agent.spec)


def _past(agents: Agents) -> Iterator[User]:
    for agent in (*agents.saved(), *agents.recently_deleted()):
        yield from (User(agent.spec.name, agent.id, version.spec) for version in agents.versions(agent.id))
