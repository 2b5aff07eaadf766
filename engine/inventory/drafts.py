"""Changes to an agent that have not been saved. The editor makes them, and they outlive its page."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pydantic import BaseModel, Field

from engine.agents.documents import document_of, spec_of
from engine.agents.examples import example_agents
from engine.agents.team import Team
from engine.errors import NotAllowed, UserError
from engine.inventory.agents import Agents
from engine.records import EditConflict, SavedAgent
from engine.spec import AgentSpec
from engine.store.drafts import DraftStore
from engine.values.event_parts import Json

EXAMPLE, NEW = "example:", "new:"
"""A draft's key is a saved agent's id, or starts with one of these."""
MOST_DRAFTS = 100


class EditedAgent(BaseModel):
    version: int | None = None
    """The saved version that the changes were made to."""
    document: Json


class Draft(EditedAgent):
    key: str = Field(min_length=1, max_length=100, pattern=r"^[^\x00]+$")
    base: Json = {}
    """The document as it was opened."""
    members: dict[str, EditedAgent] = {}
    """By id: the saved sub-agents that were changed from within this one."""
    refused: dict[str, Any] = {}
    """By field: what was typed there and does not fit. Only the editor reads it."""


class Drafts:
    def __init__(self, store: DraftStore, agents: Agents, shared: Callable[[], Sequence[SavedAgent]]) -> None:
        """`shared` gives the teacher's published agents."""
        self._store, self._agents, self._shared = store, agents, shared

    def all(self) -> list[Draft]:
        return list(map(_read, self._store.texts()))

    def get(self, key: str) -> Draft | None:
        return _read(text) if (text := self._store.get(key)) else None

    def latest_key(self) -> str | None:
        return next(iter(self._store.keys()), None)

    def keep(self, draft: Draft) -> None:
        if len(keys := self._store.keys()) >= MOST_DRAFTS and draft.key not in keys:
            raise UserError(f"{MOST_DRAFTS} agents have unsaved changes, the most that are kept. Save or discard some.")
        self._store.put(draft.key, json.dumps(draft.model_dump()))

    def discard(self, key: str) -> None:
        self._store.delete(key)

    def as_it_stands(self, key: str) -> Draft | None:
        """With its unsaved changes, if it has any. None for a new agent that has none."""
        if draft := self.get(key):
            return draft
        saved = self._agents.get(key) or self.handouts().get(key)
        if spec := saved.spec if saved else _example(key):
            return Draft(key=key, version=saved.version if saved else None, document=document_of(spec))
        return None

    def handouts(self) -> dict[str, SavedAgent]:
        return {agent.id: agent for agent in self._shared() if agent.locked is not None}

    def origin(self, draft: Draft) -> SavedAgent | None:
        """What its runs are filed under."""
        if handout := self.handouts().get(draft.key):
            return handout
        return self._version(draft.key, draft.version) if self._agents.get(draft.key) else None

    def spec(self, draft: Draft) -> AgentSpec:
        """Raises `UserError` while the draft holds something that an agent cannot."""
        origin = self.origin(draft)
        return spec_of(draft.document, origin.spec if origin else _example(draft.key))

    def team(self, draft: Draft) -> Team:
        return self._agents.team(self.spec(draft), self.origin(draft), self.edited_members(draft))

    def runnable(self, draft: Draft) -> tuple[AgentSpec, SavedAgent | None]:
        """Sub-agents that were changed from within it travel with it, so that what is drawn is what runs."""
        return self.team(draft).as_exported() if draft.members else self.spec(draft), self.origin(draft)

    def edited_members(self, draft: Draft) -> Mapping[str, AgentSpec]:
        bases = {id: self._version(id, member.version) for id, member in draft.members.items()}
        return {id: spec_of(draft.members[id].document, base.spec) for id, base in bases.items() if base}

    def save(self, draft: Draft, default_model: str, task: str = "", as_copy: bool = False) -> SavedAgent:
        """With its changed sub-agents. Raises `EditConflict` if any of them was saved somewhere else meanwhile."""
        if draft.key in self.handouts():
            raise NotAllowed("This is your teacher's agent, so it cannot be saved. Your changes and runs are kept.")
        base, members = None if as_copy else self._version(draft.key, draft.version), self.edited_members(draft)
        spec = self._completed(draft, base, default_model, task)
        bases = [one for one in (base, *(self._version(id, draft.members[id].version) for id in members)) if one]
        for one in bases:
            if (newest := self._agents.get(one.id)) != one:
                raise EditConflict(one.spec.name, newest)
        self._agents.checked_team(spec, base, members)
        for one in bases:
            if one.id in members:
                self._agents.save(members[one.id], one)
        saved = self._agents.save_copy(spec) if as_copy else self._agents.save(spec, base)
        self.discard(draft.key)
        return saved

    def _completed(self, draft: Draft, base: SavedAgent | None, default_model: str, task: str) -> AgentSpec:
        """A saved agent keeps the model that was on show, even if a key is added later."""
        spec, example = self.spec(draft), _example(draft.key)
        if base and spec == base.spec:
            return spec
        kept = {"model": spec.model or default_model}
        if draft.version is None and task.strip() and spec.example_task == draft.base.get("example_task", ""):
            kept["example_task"] = task.strip()
        is_reworked = example and (spec.name, spec.instructions) != (example.name, example.instructions)
        if example and is_reworked and spec.description == example.description:
            kept["description"] = ""  # It describes the example, which this no longer is.
        return spec_of({**document_of(spec), **kept}, spec)

    def _version(self, agent_id: str, number: int | None) -> SavedAgent | None:
        return next((one for one in self._agents.versions(agent_id) if one.version == number), None) if number else None


def _example(key: str) -> AgentSpec | None:
    return next((example for example in example_agents() if EXAMPLE + example.name == key), None)


def _read(text: str) -> Draft:
    return Draft.model_validate(json.loads(text))
