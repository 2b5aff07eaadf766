"""The tools that one member has made."""

import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import update
from sqlmodel import col, select

from engine.records import SavedTool
from engine.spec import ToolUse
from engine.store.database import Database
from engine.store.tables import CustomToolRow, now

_VERSION = "."
"""An earlier version is a deleted row, whose id is the tool's, then this, then its own."""


@dataclass(frozen=True)
class EarlierVersion:
    id: str
    definition: ToolUse
    replaced_at: datetime


class CustomToolStore:
    def __init__(self, database: Database, owner: str) -> None:
        self._database, self._mine, self._owner = database, col(CustomToolRow.owner_id) == owner, owner

    def all(self) -> list[SavedTool]:
        """Deleted ones too, oldest first."""
        is_tool = ~col(CustomToolRow.id).contains(_VERSION)
        query = select(CustomToolRow).where(self._mine, is_tool).order_by(col(CustomToolRow.created_at))
        with self._database.session() as session:
            return [
                SavedTool(row.id, ToolUse.model_validate_json(row.definition), row.deleted_at is not None)
                for row in session.exec(query)
            ]

    def create(self, definition: ToolUse) -> SavedTool:
        id = secrets.token_hex(8)
        with self._database.session() as session:
            session.add(CustomToolRow(id=id, owner_id=self._owner, definition=definition.model_dump_json()))
        return SavedTool(id, definition)

    def replace(self, id: str, definition: ToolUse) -> SavedTool:
        self._update(id, definition=definition.model_dump_json(), deleted_at=None)
        return SavedTool(id, definition)

    def keep_version(self, tool: SavedTool) -> None:
        id, definition = f"{tool.id}{_VERSION}{secrets.token_hex(4)}", tool.definition.model_dump_json()
        with self._database.session() as session:
            session.add(CustomToolRow(id=id, owner_id=self._owner, definition=definition, deleted_at=now()))

    def versions(self, id: str) -> list[EarlierVersion]:
        """Newest first."""
        is_its = col(CustomToolRow.id).startswith(id + _VERSION, autoescape=True)
        query = select(CustomToolRow).where(self._mine, is_its).order_by(col(CustomToolRow.created_at).desc())
        with self._database.session() as session:
            return [
                EarlierVersion(row.id, ToolUse.model_validate_json(row.definition), row.created_at)
                for row in session.exec(query)
            ]

    def delete(self, id: str) -> None:
        self._update(id, deleted_at=now())

    def _update(self, id: str, **values: Any) -> None:
        with self._database.connection() as connection:
            connection.execute(update(CustomToolRow).where(self._mine, col(CustomToolRow.id) == id).values(**values))
