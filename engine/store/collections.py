"""One member's collections, and which version of which file each holds."""

import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import delete, update
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col, select

from engine.errors import UserError
from engine.records import Collection, Upload
from engine.spec import AgentSpec
from engine.store import file_uses
from engine.store.database import Database
from engine.store.tables import AgentRow, CollectionRow, UploadRow, VersionRow


class CollectionStore:
    def __init__(self, database: Database, owner: str) -> None:
        self._database, self._mine, self._owner = database, col(CollectionRow.owner_id) == owner, owner

    def all(self) -> list[Collection]:
        with self._database.session() as session:
            rows = session.exec(select(CollectionRow).where(self._mine).order_by(CollectionRow.name_key))
            collections = {row.id: Collection(row.id, row.name, []) for row in rows}
            uploads = select(UploadRow).where(col(UploadRow.collection_id).in_(collections))
            for row in session.exec(uploads.order_by(UploadRow.name_key)):
                upload = Upload(row.name, row.sha256, row.size, row.added_at, **json.loads(row.details))
                collections[row.collection_id].files.append(upload)
        return list(collections.values())

    def create(self, name: str, files: Sequence[Upload] = ()) -> Collection:
        id = secrets.token_hex(8)
        with self._claiming(name) as session:
            session.add(CollectionRow(id=id, owner_id=self._owner, name=name, name_key=name.casefold()))
            session.flush()
            session.add_all(_row(id, upload) for upload in files)
        return Collection(id, name, list(files))

    def rename(self, collection: Collection, name: str) -> None:
        named = update(CollectionRow).values(name=name, name_key=name.casefold())
        with self._claiming(name) as session:
            session.exec(named.where(self._mine, col(CollectionRow.id) == collection.id))

    def delete(self, collection: Collection) -> None:
        with self._database.session() as session:
            session.exec(delete(UploadRow).where(col(UploadRow.collection_id) == collection.id))
            session.exec(delete(CollectionRow).where(self._mine, col(CollectionRow.id) == collection.id))

    def put(self, collection: Collection, upload: Upload, replaces: str) -> None:
        """One file at most makes way for it."""
        try:
            with self._database.session() as session:
                _remove(session, collection, replaces or upload.name)
                session.add(_row(collection.id, upload))
        except IntegrityError:
            raise UserError(
                f"The collection “{collection.name}” was changed or deleted meanwhile, so “{upload.name}” was not "
                "added. Try again."
            ) from None

    def remove(self, collection: Collection, name: str) -> None:
        with self._database.session() as session:
            _remove(session, collection, name)

    def is_needed(self, sha256: str) -> bool:
        with self._database.connection() as connection:
            return file_uses.is_named(connection, sha256)

    def saved_specs_with(self, reference: str) -> list[AgentSpec]:
        """The versions of this member's agents that have this text somewhere."""
        holding = col(VersionRow.spec).contains(json.dumps(reference, ensure_ascii=False), autoescape=True)
        query = select(VersionRow.spec).join(AgentRow).where(AgentRow.owner_id == self._owner, holding)
        with self._database.connection() as connection:
            return list(map(AgentSpec.model_validate_json, connection.scalars(query)))

    @contextmanager
    def _claiming(self, name: str) -> Iterator[Session]:
        try:
            with self._database.session() as session:
                yield session
        except IntegrityError:
            raise UserError(f"You already have a collection called “{name}”. Choose another name.") from None


def _row(collection_id: str, upload: Upload) -> UploadRow:
    return UploadRow(
        collection_id=collection_id,
        name_key=upload.name.casefold(),
        name=upload.name,
        sha256=upload.sha256,
        size=upload.size,
        details=json.dumps({"settings": upload.settings, "summary": upload.summary, "notes": upload.notes}),
        added_at=upload.added_at,
    )


def _remove(session: Session, collection: Collection, name: str) -> None:
    named = col(UploadRow.name_key) == name.casefold()
    session.exec(delete(UploadRow).where(col(UploadRow.collection_id) == collection.id, named))
