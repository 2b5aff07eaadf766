"""What a member can do with their files, and which of them a tool's settings mean."""

import itertools
import re
import unicodedata
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from typing import IO, Any

from engine.agents.references import tools_in
from engine.errors import UserError
from engine.records import Collection, Upload
from engine.spec import FileChoice, PinnedFile
from engine.store.collections import CollectionStore
from engine.support.folders import CONTENT
from engine.support.text import one_line, well_formed
from engine.support.validation import choices_hint
from engine.tool import Reader, ToolError, ToolKind
from engine.tools.blobs import Blobs
from engine.tools.build import Catalogue
from engine.values.supplies import Progress, Supplies, no_progress

SAMPLES = CONTENT / "samples"
MOST_FILES = 2_000
_ID = re.compile(r"[0-9a-f]{16}")


class Collections:
    def __init__(
        self,
        store: CollectionStore,
        blobs: Blobs,
        kinds: Catalogue,
        supplies: Callable[[], Supplies],
        check_room: Callable[[int], None],
    ) -> None:
        self._store, self._blobs, self._kinds, self._supplies = store, blobs, kinds, supplies
        self._check_room = check_room

    def all(self) -> list[Collection]:
        return self._store.all()

    def get(self, reference: str) -> Collection | None:
        """By id, or by name."""
        return next((c for c in self.all() if reference == c.id or reference.casefold() == c.name.casefold()), None)

    def find(self, reference: str) -> Collection:
        if collection := self.get(reference):
            return collection
        if _ID.fullmatch(reference):
            raise UserError(
                "This agent uses a collection that was deleted. Press its tool in the Studio, and untick it."
            )
        raise UserError(f"There is no collection called “{one_line(reference, 80)}”. Make it in the Library.")

    def create(self, name: str) -> Collection:
        return self._store.create(_checked_name(name))

    def copy(self, collection: Collection, name: str) -> Collection:
        """It takes no more room, since content is kept once."""
        return self._store.create(_checked_name(name), self.find(collection.id).files)

    def free_name(self, name: str) -> str:
        name = _checked_name(name.replace("/", " ")[:74])
        numbered = (f"{name} {number}" for number in itertools.count(2))
        return next(free for free in itertools.chain([name], numbered) if not self.get(free))

    def rename(self, collection: Collection, name: str) -> None:
        self._store.rename(self.find(collection.id), _checked_name(name))

    def delete(self, collection: Collection) -> None:
        collection = self.find(collection.id)
        self._store.delete(collection)
        self.tidy(*(file.sha256 for file in collection.files))

    def kind_for(self, name: str) -> ToolKind:
        """The tool that a file of this name is for."""
        readers = [kind for kind in self._kinds.values() if kind.reader and kind.reader.takes(name)]
        return min(readers, key=lambda kind: not (kind.reader and kind.reader.suffixes))

    def add(
        self,
        collection: Collection,
        name: str,
        content: IO[bytes],
        progress: Progress = no_progress,
        replaces: str = "",
        settings: dict[str, Any] | None = None,
    ) -> Upload:
        """Takes the place of the file with this name, or of `replaces`. One that cannot be read changes nothing."""
        collection, name = self.find(collection.id), file_name(name)
        older, namesake = collection.file(replaces or name), collection.file(name)
        if namesake and namesake != older:
            raise UserError(
                f"Nothing was replaced: “{collection.name}” has another file called “{namesake.name}”. "
                f"Rename the new file, or press Replace beside “{namesake.name}”."
            )
        if not older and len(collection.files) >= MOST_FILES:
            raise UserError(f"“{collection.name}” has {MOST_FILES:,} files, the most there can be. Start another.")
        settings = older.settings if older and settings is None else settings or {}
        with ExitStack() as afterwards, ExitStack() as held:
            sha256 = self._blobs.keep(name, content, held)
            afterwards.callback(self.tidy, sha256)
            upload = Upload(name, sha256, self._blobs.path(sha256).stat().st_size, datetime.now(UTC), settings, "", [])
            kept = (file for c in self.all() for file in c.files if (c.id, file) != (collection.id, older))
            self._check_room(sum({file.sha256: file.size for file in (upload, *kept)}.values()))
            upload = self._read(upload, progress)
            if replaces and self.kind_for(name) is not self.kind_for(replaces):
                raise UserError(f"“{name}” is another kind of file than “{replaces}”. Add it as a new file instead.")
            self._store.put(collection, upload, replaces)
        if older:
            self.tidy(older.sha256)
        return upload

    def correct(
        self, collection: Collection, upload: Upload, settings: dict[str, Any], progress: Progress = no_progress
    ) -> None:
        """Read the file again, with the person's corrections."""
        collection = self.find(collection.id)
        newest = collection.file(upload.name)
        if newest is None:
            raise UserError(f"“{upload.name}” was removed meanwhile. Add it again.")
        self._store.put(collection, self._read(replace(newest, settings=settings), progress), upload.name)

    def read_again(self, collection: Collection, upload: Upload, progress: Progress = no_progress) -> Upload:
        """Brings its summary and notes up to date."""
        try:
            read = self._read(upload, progress)
        except UserError as error:
            read = replace(upload, notes=[str(error)])
        newest = read != upload and self.get(collection.id)
        if newest and upload in newest.files:
            self._store.put(newest, read, upload.name)
        return read

    def remove(self, collection: Collection, upload: Upload) -> None:
        self._store.remove(self.find(collection.id), upload.name)
        self.tidy(upload.sha256)

    def pin_outside(self, name: str, content: IO[bytes]) -> PinnedFile:
        """A file that belongs to no collection, for the command line."""
        return PinnedFile(name=well_formed(name), sha256=self._blobs.keep(name, content))

    def samples(self) -> list[str]:
        return sorted(path.name for path in SAMPLES.iterdir())

    def keep_samples(self) -> None:
        """A recording names the samples by their hashes, which a new home has not met yet."""
        for name in self.samples():
            self.pinned_one(name)

    def is_sample(self, file: object) -> bool:
        return file in self.samples()

    def pinned(self, choice: FileChoice, reader: Reader) -> list[PinnedFile]:
        """The present version of each file that is meant, under names that differ.

        A tool has the samples only if it was never given files. `files: []` says that none are left.
        """
        is_given = choice.collections or "files" in choice.model_fields_set
        named = [self.pinned_one(f) for f in (choice.files if is_given else reader.samples) if not self._is_removed(f)]
        files = {(file.name, file.sha256): file for file in named}
        collections = (self.get(one) if _ID.fullmatch(one) else self.find(one) for one in choice.collections)
        for collection in filter(None, collections):  # One that was deleted is as good as empty.
            taken = {name for name, _ in files}
            for upload in collection.files:
                if reader.takes(upload.name) and (upload.name, upload.sha256) not in files:
                    name = f"{collection.name}/{upload.name}" if upload.name in taken else upload.name
                    files[name, upload.sha256] = upload.pinned(name)
        return list(files.values())

    def pinned_one(self, name: str | PinnedFile) -> PinnedFile:
        """A sample, an upload, or `Collection/upload`. Never a path."""
        if isinstance(name, PinnedFile):
            return name
        if self.is_sample(name):
            with (SAMPLES / name).open("rb") as content:
                return PinnedFile(name=name, sha256=self._blobs.keep(name, content), is_sample=True)
        found = self._called(name)
        if len({file.sha256 for file in found.values()}) > 1:
            raise UserError(f"Several collections have a file called “{name}”. Write {' or '.join(found)}.")
        if not found:
            hint = choices_hint(name, [*(file.name for c in self.all() for file in c.files), *self.samples()][:30])
            raise UserError(
                f"There is no file called “{one_line(name, 200)}” among your uploads or the samples. {hint}"
            )
        return next(iter(found.values())).pinned()

    def _called(self, name: str) -> dict[str, Upload]:
        uploads = {f"{c.name}/{file.name}": file for c in self.all() for file in c.files}
        return {full: f for full, f in uploads.items() if name.casefold() in (full.casefold(), f.name.casefold())}

    def _is_removed(self, name: str | PinnedFile) -> bool:
        """Saving checks each name. So a missing file that a saved agent names was removed, and is not a misspelling."""
        if isinstance(name, PinnedFile) or self.is_sample(name) or self._called(name):
            return False
        uses = (use for spec in self._store.saved_specs_with(name) for use in tools_in(spec))
        return any(name in FileChoice.model_validate(FileChoice.given_in(use)).files for use in uses)

    def _read(self, upload: Upload, progress: Progress) -> Upload:
        reader = self.kind_for(upload.name).reader
        assert reader
        try:
            report = reader.prepare(self._blobs.file(upload.pinned()), replace(self._supplies(), progress=progress))
        except ToolError as error:
            raise UserError(str(error)) from error
        return replace(upload, summary=report.summary, notes=list(report.notes))

    def tidy(self, *hashes: str) -> None:
        """Erase the content that no collection, run, agent, lesson or test holds any longer."""
        for sha256 in hashes:
            self._blobs.erase_unless(sha256, self._store.is_needed)


def file_name(given: str) -> str:
    """Without any folder, and with nothing that cannot be shown."""
    name = re.split(r"[/\\]", unicodedata.normalize("NFC", well_formed(given)))[-1]
    name = re.sub(r"[\s\0-\x1f\x7f\u202a-\u202e]+", " ", name).strip()
    if not name.strip(".") or len(name) > 255:
        raise UserError(f"“{one_line(name, 60)}” cannot be a file's name. Give it one of 1 to 255 characters.")
    return name


def _checked_name(name: str) -> str:
    name = re.sub(r"[\s\0]+", " ", well_formed(name)).strip()
    if not 0 < len(name) <= 80 or "/" in name:
        raise UserError("A collection's name needs 1 to 80 characters, and no “/”.")
    return name
