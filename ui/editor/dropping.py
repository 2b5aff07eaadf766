"""Where a file that is dropped on the Studio goes. It never changes a collection that another agent reads."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import IO

from engine.agents.references import tools_in
from engine.errors import UserError
from engine.inventory.collection_users import CollectionUsers, reads
from engine.inventory.collections import file_name
from engine.inventory.drafts import Draft
from engine.inventory.inventory import file_choice
from engine.records import Collection, Upload
from engine.spec import AgentSpec, PinnedFile, ToolUse
from engine.support.text import one_line
from engine.values.event_parts import Json
from engine.values.supplies import Progress
from engine.workspace import Workspace

_MOST_NOTES = 4


def drop(space: Workspace, draft: Draft, name: str, content: IO[bytes], progress: Progress) -> Json:
    """The agent's tools as they are with the file, and what to say of it."""
    dropping, name = _Drop(space, draft), file_name(name)
    upload, older = dropping.put(name, content, progress)
    verb = f"Replaced {older} with" if older not in ("", upload.name) else "Replaced" if older else "Added"
    tool = space.inventory.collections.kind_for(name).title
    notes = sorted(upload.notes, key=lambda note: "Preview" not in note)  # What may need correcting comes first.
    more = [f"The Library has {len(notes) - _MOST_NOTES} more notes, under Your files."] * (len(notes) > _MOST_NOTES)
    renamed = [f"It is kept as “{upload.name}”, since another agent asks for “{name}”."] * (upload.name != name)
    unchanged = [f"Nothing changes for {one_line(', '.join(others), 200)}."] if (others := dropping.others()) else []
    return {
        "tools": [use.model_dump(mode="json", exclude_defaults=True) for use in dropping.tools],
        "news": [f"{verb} {upload.name} ({upload.summary}).", f"The agent reads it with {tool}.", *unchanged],
        "warnings": [*renamed, *(f"{upload.name}: {note}" for note in notes[:_MOST_NOTES]), *more],
    }


class _Drop:
    def __init__(self, space: Workspace, draft: Draft) -> None:
        self._space, self._key, self._agent = space, draft.key, space.drafts.spec(draft)
        self._collections, self._users = space.inventory.collections, CollectionUsers(space.agents, with_past=True)
        self.tools = list(self._agent.tools)
        self._sharers = {collection.id: self._others_reading(collection) for collection in self._own()}

    def put(self, name: str, file: IO[bytes], progress: Progress) -> tuple[Upload, str]:
        """It joins a collection that only this agent reads. To replace a shared file, the agent gets a copy of all."""
        stored, own = self._free_name(name), self._own()
        holder, older = next(((c, one) for one in (stored, name) for c in own if c.file(one)), (None, ""))
        private = (c for c in ([holder] if holder else own) if not self._sharers.get(c.id))
        existing = next(private, None)
        home = existing or self._new_collection(holder)
        try:
            upload = self._collections.add(home, stored, file, progress, replaces=older)
        except BaseException:
            if not existing:
                self._collections.delete(home)
            raise
        if holder and not existing:
            self._swap(holder, home)
        was_named = self._stop_naming(name, home)
        self._give(home, self._collections.kind_for(name).id)
        return upload, older or name * was_named

    def others(self) -> list[str]:
        return list(dict.fromkeys(name for names in self._sharers.values() for name in names))

    def _own(self) -> list[Collection]:
        references = (one for use in self.tools for one in file_choice(use).collections)
        return list(filter(None, map(self._collections.get, dict.fromkeys(references))))

    def _others_reading(self, collection: Collection) -> list[str]:
        """Drafts count too, and so do the agents that travel with this one."""
        unsaved = (
            agent for agent in self._unsaved() if any(reads(file_choice(u), collection) for u in tools_in(agent))
        )
        return [*self._users.names(collection, self._key), *(agent.name for agent in unsaved)]

    def _unsaved(self) -> Iterator[AgentSpec]:
        yield from self._agent.agents
        for draft in self._space.drafts.all():
            with suppress(UserError):
                yield from [self._space.drafts.spec(draft)] * (draft.key != self._key)

    def _free_name(self, name: str) -> str:
        path, taken = PurePosixPath(name), self._users.bare_file_names(self._key) - set(self._collections.samples())
        numbered = (f"{path.stem} {number}{path.suffix}" for number in itertools.count(2))
        return next(free for free in itertools.chain([name], numbered) if free.casefold() not in taken)

    def _new_collection(self, copied: Collection | None) -> Collection:
        name = self._collections.free_name(f"{self._agent.name} files")
        return self._collections.copy(copied, name) if copied else self._collections.create(name)

    def _swap(self, shared: Collection, copy: Collection) -> None:
        for index, use in enumerate(self.tools):
            if references := file_choice(use).collections:
                self.tools[index] = use.changed(
                    collections=[copy.id if _is(one, shared) else one for one in references]
                )

    def _stop_naming(self, name: str, home: Collection) -> bool:
        """A file that the agent names by itself makes way for the new one too."""
        was_named = False
        for index, use in enumerate(self.tools):
            files = file_choice(use).files
            kept = [f for f in files if PurePosixPath(f if isinstance(f, str) else f.name).name.lower() != name.lower()]
            if len(kept) < len(files):
                self.tools[index], was_named = _reading(use, kept, home), True
        return was_named

    def _give(self, home: Collection, kind: str) -> None:
        if all(use.use != kind for use in self.tools):
            self.tools.append(ToolUse(use=kind))
        for id in (kind, "files"):
            alike = {index: file_choice(use) for index, use in enumerate(self.tools) if use.use == id}
            if alike and not any(_is(one, home) for choice in alike.values() for one in choice.collections):
                index, choice = next(iter(alike.items()))
                self.tools[index] = _reading(
                    self.tools[index], [f for f in choice.files if not self._is_sample(f)], home
                )

    def _is_sample(self, file: str | PinnedFile) -> bool:
        return file.is_sample if isinstance(file, PinnedFile) else self._collections.is_sample(file)


def _reading(use: ToolUse, files: Sequence[str | PinnedFile], collection: Collection) -> ToolUse:
    written = [file if isinstance(file, str) else file.model_dump(exclude_defaults=True) for file in files]
    others = (one for one in file_choice(use).collections if not _is(one, collection))
    return use.changed(files=written or None, collections=[*others, collection.id])


def _is(reference: str, collection: Collection) -> bool:
    return reference.casefold() in (collection.id, collection.name.casefold())
