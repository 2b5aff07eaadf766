"""Who is in the class, and the links and sign-ins by which they prove it."""

import secrets
from datetime import timedelta
from typing import Literal

from sqlalchemy import delete, insert, or_, update
from sqlalchemy.exc import IntegrityError
from sqlmodel import col, select

from engine.errors import UserError
from engine.records import OWNER, Member
from engine.store.api_tokens import hashed
from engine.store.database import Database
from engine.store.tables import MemberRow, PassRow, TokenRow, now

PassKind = Literal["link", "one_time_link", "sign_in", "joining"]


class Roster:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Member]:
        """Without the owner."""
        query = select(MemberRow).where(MemberRow.id != OWNER).order_by(col(MemberRow.name_key))
        with self._database.session() as session:
            return list(map(_member, session.exec(query)))

    def get(self, id: str) -> Member | None:
        with self._database.session() as session:
            return _member(row) if (row := session.get(MemberRow, id)) else None

    def add(self, name: str, proof: str, proof_lasts: timedelta) -> str:
        """`proof`, if there is one, becomes their `joining` pass in the same transaction."""
        id = secrets.token_hex(8)
        try:
            with self._database.connection() as connection:
                connection.execute(
                    insert(MemberRow).values(id=id, name=name, name_key=name.casefold(), joined_at=now())
                )
                if proof:
                    connection.execute(insert(PassRow).values(_pass(proof, id, "joining", proof_lasts)))
        except IntegrityError:
            raise UserError(
                f"Someone has joined as “{name}” already. If that was you, open your personal link, or ask your "
                "teacher to let you back in. If that is someone else, add your initial."
            ) from None
        return id

    def set_removed(self, id: str, is_removed: bool) -> None:
        """Either way, their links and sign-ins end. Removal ends their tokens too."""
        with self._database.connection() as connection:
            change = update(MemberRow).values(removed_at=now() if is_removed else None)
            connection.execute(change.where(col(MemberRow.id) == id))
            connection.execute(delete(PassRow).where(col(PassRow.member_id) == id))
            if is_removed:
                connection.execute(delete(TokenRow).where(col(TokenRow.owner_id) == id))

    def issue(self, member: str, kind: PassKind, lifetime: timedelta, keep_others: bool = False) -> str:
        """A new link takes the place of the last, unless `keep_others` is set."""
        secret, stale = secrets.token_urlsafe(24), [col(PassRow.expires_at) < now()]
        stale += [col(PassRow.kind) == kind] * (kind != "sign_in" and not keep_others)
        with self._database.connection() as connection:
            connection.execute(delete(PassRow).where(col(PassRow.member_id) == member, or_(*stale)))
            connection.execute(insert(PassRow).values(_pass(secret, member, kind, lifetime)))
        return secret

    def holder_of(self, secret: str, kind: PassKind) -> str | None:
        valid = PassRow.hash == hashed(secret), PassRow.kind == kind, PassRow.expires_at > now()
        with self._database.connection() as connection:
            return connection.scalar(select(PassRow.member_id).where(*valid))

    def has_pass(self, member: str, *kinds: PassKind) -> bool:
        valid = PassRow.member_id == member, col(PassRow.kind).in_(kinds), PassRow.expires_at > now()
        with self._database.connection() as connection:
            return connection.scalar(select(PassRow.hash).where(*valid).limit(1)) is not None

    def use_up(self, secret: str) -> bool:
        """False if someone else just has."""
        with self._database.connection() as connection:
            return connection.execute(delete(PassRow).where(col(PassRow.hash) == hashed(secret))).rowcount == 1


def _pass(secret: str, member: str, kind: PassKind, lifetime: timedelta) -> dict[str, object]:
    return {"hash": hashed(secret), "member_id": member, "kind": kind, "expires_at": now() + lifetime}


def _member(row: MemberRow) -> Member:
    return Member(row.id, row.name, row.joined_at, row.removed_at is not None)
