"""Tokens for the HTTP API. Only their hashes are kept."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete
from sqlmodel import col, select

from engine.errors import UserError
from engine.store.database import Database
from engine.store.tables import TokenRow
from engine.support.text import one_line, well_formed


@dataclass(frozen=True)
class ApiToken:
    hash: str
    name: str
    created_at: datetime


class Tokens:
    def __init__(self, database: Database, owner: str) -> None:
        self._database, self._owner = database, owner

    def all(self) -> list[ApiToken]:
        query = select(TokenRow).where(TokenRow.owner_id == self._owner).order_by(col(TokenRow.created_at))
        with self._database.session() as session:
            return [ApiToken(row.hash, row.name, row.created_at) for row in session.exec(query)]

    def create(self, name: str) -> str:
        """This is the only time that the token itself is known."""
        if not (name := one_line(well_formed(name).replace("\0", ""), 80)):
            raise UserError("Give the token a name, such as the program that will use it.")
        token = f"lg_{secrets.token_urlsafe(32)}"
        with self._database.session() as session:
            session.add(TokenRow(hash=hashed(token), owner_id=self._owner, name=name))
        return token

    def revoke(self, hash: str) -> None:
        mine = col(TokenRow.hash) == hash, col(TokenRow.owner_id) == self._owner
        with self._database.connection() as connection:
            connection.execute(delete(TokenRow).where(*mine))

    def holder_of(self, token: str) -> str | None:
        with self._database.connection() as connection:
            return connection.scalar(select(TokenRow.owner_id).where(TokenRow.hash == hashed(token)))


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
