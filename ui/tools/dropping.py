"""Where a file that is dropped on the Studio goes. It never changes a collection that another agent reads."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath

from engine.agents.references import tools_in
from engine.inventory.collection_users import CollectionUsers, reads
from engine.records import Collection, Upload
from engine.spec import PinnedFile
from engine.support.text import one_line
from engine.values.supplies import Progress
from ui.editor import draft
from ui.server import workspace
from ui.tools.uploads import File, Tone
from ui.tools.values import Values, choice_of, settings_of


class Drop:
    def __init__(
        self, agent: draft.Draft, chosen: Callable[[], dict[str, Values]], turn_on: Callable[[str], Values]
    ) -> None:
        self._agent, self._chosen, self._turn_on = agent, chosen, turn_on
        self._id, self._collections = agent.saved.id if agent.saved else None, workspace().inventory.collections
        self._users = CollectionUsers(workspace().agents, with_past=True)
        self._sharers = {collection.id: self._others_reading(collection) for collection in self._own()}
        self._remarks: list[tuple[Tone, str]] = []
        self._has_added = False

    def put(self, name: str, file: File, progress: Progress) -> tuple[Upload, str]:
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
        if stored != name:
            self._remarks.append(("warning", f"It is kept as “{stored}”, since another agent asks for “{name}”."))
        self._has_added = True
        return upload, older or name * was_named

    def remarks(self) -> Iterator[tuple[Tone, str]]:
        others = dict.fromkeys(name for names in self._sharers.values() for name in names)
        if self._has_added and others:
            yield "success", f"Nothing changes for {one_line(', '.join(others), 200)}."
        yield from self._remarks

    def _own(self) -> list[Collection]:
        references = (one for settings in self._chosen().values() for one in choice_of(settings).collections)
        return list(filter(None, map(self._collections.get, dict.fromkeys(references))))

    def _others_reading(self, collection: Collection) -> list[str]:
        """Drafts count too, and so do the agents that travel with this one."""
        drafts = [one for one in draft.all_drafts().values() if one.key != self._agent.key]
        unsaved = [
            *((one.values["name"], settings) for one in drafts for settings in one.values["tool_settings"].values()),
            *((one.name, settings_of(use)) for one in self._agent.base.agents for use in tools_in(one)),
        ]
        names = (name for name, settings in unsaved if reads(choice_of(settings), collection))
        return [*self._users.names(collection, self._id), *names]

    def _free_name(self, name: str) -> str:
        path, taken = PurePosixPath(name), self._users.bare_file_names(self._id) - set(self._collections.samples())
        numbered = (f"{path.stem} {number}{path.suffix}" for number in itertools.count(2))
        return next(free for free in itertools.chain([name], numbered) if free.casefold() not in taken)

    def _new_collection(self, copied: Collection | None) -> Collection:
        name = self._collections.free_name(f"{self._agent.values['name'].strip() or 'My'} files")
        return self._collections.copy(copied, name) if copied else self._collections.create(name)

    def _swap(self, shared: Collection, copy: Collection) -> None:
        for settings in self._agent.values["tool_settings"].values():
            if references := choice_of(settings).collections:
                settings["collections"] = [copy.id if self._is(one, shared) else one for one in references]

    def _stop_naming(self, name: str, home: Collection) -> bool:
        """A file that the agent names by itself makes way for the new one too."""
        was_named = False
        for settings in self._chosen().values():
            files, collections = (choice := choice_of(settings)).files, choice.collections
            kept = [f for f in files if PurePosixPath(f if isinstance(f, str) else f.name).name.lower() != name.lower()]
            if len(kept) < len(files):
                settings.update(files=list(map(_written, kept)) or None, collections=self._with(collections, home))
                was_named = True
        return was_named

    def _give(self, home: Collection, kind: str) -> None:
        for id in {kind} | ({"files"} & self._chosen().keys()):
            alike = (choice_of(settings) for settings in self._chosen().values() if settings["use"] == id)
            if not any(self._is(reference, home) for choice in alike for reference in choice.collections):
                choice = choice_of(settings := self._turn_on(id))
                files = [_written(file) for file in choice.files if not self._is_sample(file)]
                settings.update(collections=self._with(choice.collections, home), files=files or None)

    def _with(self, references: Sequence[str], collection: Collection) -> list[str]:
        return [*(one for one in references if not self._is(one, collection)), collection.id]

    def _is(self, reference: str, collection: Collection) -> bool:
        return reference.casefold() in (collection.id, collection.name.casefold())

    def _is_sample(self, file: str | PinnedFile) -> bool:
        return file.is_sample if isinstance(file, PinnedFile) else self._collections.is_sample(file)


def _written(file: str | PinnedFile) -> str | Values:
    return file if isinstance(file, str) else file.model_dump(exclude_defaults=True)
