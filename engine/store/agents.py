"""One member's saved agents. Every save is a new version, and old ones are never changed."""

import json
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from sqlalchemy import update
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col, select

from engine.errors import UserError
from engine.records import EditConflict, SavedAgent
from engine.spec import AgentSpec
from engine.store.database import Database
from engine.store.tables import AgentRow, VersionRow, now


class AgentStore:
    def __init__(self, database: Database, owner: str) -> None:
        self._database, self._owner = database, owner

    def all(self) -> list[SavedAgent]:
        return self._latest(col(AgentRow.deleted_at).is_(None))

    def deleted(self, since: datetime) -> list[SavedAgent]:
        return self._latest(col(AgentRow.deleted_at) >= since)

    def get(self, agent_id: str) -> SavedAgent | None:
        return next(iter(self._latest(AgentRow.id == agent_id, col(AgentRow.deleted_at).is_(None))), None)

    def named(self, name: str) -> SavedAgent | None:
        return next(iter(self._latest(AgentRow.name_key == name.casefold())), None)

    def ever_named(self, name: str) -> set[str]:
        """The ids of the agents, deleted ones too, that had this name in any version."""
        query = select(VersionRow.agent_id, VersionRow.spec).join(AgentRow).where(AgentRow.owner_id == self._owner)
        with self._database.session() as session:
            return {id for id, spec in session.exec(query) if json.loads(spec)["name"].casefold() == name.casefold()}

    def versions(self, agent_id: str) -> list[SavedAgent]:
        """Newest first."""
        return self._versions(AgentRow.id == agent_id)

    def create(self, spec: AgentSpec, teammates: Mapping[str, AgentSpec]) -> SavedAgent:
        """With its new `teammates`, by their ids: all of them or none."""
        with self._claiming(spec.name) as session:
            return self._insert(session, {**teammates, new_id(): spec})[-1]

    def add_version(self, base: SavedAgent, spec: AgentSpec, teammates: Mapping[str, AgentSpec]) -> SavedAgent:
        """Succeeds only if `base` is still the newest version."""
        with self._claiming(spec.name) as session:
            unchanged = (AgentRow.version == base.version, col(AgentRow.deleted_at).is_(None))
            if self._update(session, base.id, *unchanged, version=base.version + 1, name_key=spec.name.casefold()):
                self._insert(session, teammates)
                return _add_version(session, base.id, base.version + 1, spec)
        raise EditConflict(base.spec.name, self.get(base.id))

    def delete(self, agent_id: str) -> None:
        with self._database.session() as session:
            self._update(session, agent_id, name_key=None, deleted_at=now())

    def undelete(self, agent: SavedAgent, spec: AgentSpec) -> None:
        """`spec` differs from the agent's own when its name has been taken meanwhile."""
        version = agent.version + (spec != agent.spec)
        with self._claiming(spec.name) as session:
            back = {"name_key": spec.name.casefold(), "deleted_at": None, "version": version}
            if self._update(session, agent.id, AgentRow.version == agent.version, **back) and version > agent.version:
                _add_version(session, agent.id, version, spec)

    def published(self) -> list[SavedAgent]:
        there = AgentRow.owner_id == self._owner, col(AgentRow.deleted_at).is_(None)
        query = select(AgentRow).where(*there, col(AgentRow.published).is_not(None)).order_by(col(AgentRow.name_key))
        with self._database.session() as session:
            return list(map(_as_published, session.exec(query)))

    def tuning_themselves(self) -> list[SavedAgent]:
        return self._latest(col(AgentRow.tunes_itself).is_(True), col(AgentRow.deleted_at).is_(None))

    def set_published(self, agent_id: str, version: int | None, spec: AgentSpec | None) -> None:
        text = spec and json.dumps(spec.written(), ensure_ascii=False)
        with self._database.session() as session:
            self._update(session, agent_id, published_version=version, published=text)

    def set_locked(self, agent_id: str, locked: Sequence[str] | None) -> None:
        with self._database.session() as session:
            self._update(session, agent_id, locked=None if locked is None else json.dumps(list(locked)))

    def set_tunes_itself(self, agent_id: str, tunes: bool) -> None:
        with self._database.session() as session:
            self._update(session, agent_id, tunes_itself=tunes)

    def _insert(self, session: Session, agents: Mapping[str, AgentSpec]) -> list[SavedAgent]:
        for id, spec in agents.items():
            session.add(AgentRow(id=id, owner_id=self._owner, name_key=spec.name.casefold(), version=1))
        session.flush()
        return [_add_version(session, id, 1, spec) for id, spec in agents.items()]

    def _latest(self, *conditions: Any) -> list[SavedAgent]:
        return self._versions(AgentRow.version == VersionRow.number, *conditions)

    def _versions(self, *conditions: Any) -> list[SavedAgent]:
        query = select(VersionRow).join(AgentRow).where(AgentRow.owner_id == self._owner, *conditions)
        with self._database.session() as session:
            rows = session.exec(query.order_by(col(VersionRow.saved_at).desc(), col(VersionRow.number).desc()))
            return [SavedAgent(r.agent_id, r.number, AgentSpec.model_validate_json(r.spec), r.saved_at) for r in rows]

    def _update(self, session: Session, agent_id: str, *conditions: Any, **values: Any) -> bool:
        mine = (col(AgentRow.id) == agent_id, col(AgentRow.owner_id) == self._owner)
        return session.exec(update(AgentRow).where(*mine, *conditions).values(**values)).rowcount == 1

    @contextmanager
    def _claiming(self, name: str) -> Iterator[Session]:
        try:
            with self._database.session() as session:
                yield session
        except IntegrityError:
            raise UserError(f"You already have an agent called “{name}”. Choose another name.") from None


def new_id() -> str:
    return secrets.token_hex(8)


def _add_version(session: Session, agent_id: str, number: int, spec: AgentSpec) -> SavedAgent:
    row = VersionRow(agent_id=agent_id, number=number, spec=json.dumps(spec.written(), ensure_ascii=False))
    session.add(row)
    return SavedAgent(agent_id, number, spec, row.saved_at)


def _as_published(row: AgentRow) -> SavedAgent:
    spec, locked = AgentSpec.model_validate_json(str(row.published)), json.loads(row.locked or "null")
    return SavedAgent(row.id, row.published_version or 0, spec, now(), None if locked is None else tuple(locked))
