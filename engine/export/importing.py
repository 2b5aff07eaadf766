"""Saving an agent from a file. It replaces nothing, never points at a file on disk, and if it fails leaves nothing."""

import hashlib
from collections.abc import Container, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import IO

from engine.agents.references import names_in, reading, tools_in, with_models, with_tools
from engine.agents.yaml_file import MAX_BYTES, read_agent
from engine.errors import UserError
from engine.export.agent_zip import Bundle, is_bundle, opened_bundle
from engine.export.grants import Grant, Review
from engine.export.screening import Screening
from engine.inventory.agents import Agents
from engine.inventory.custom_tools import CUSTOM, secrets_named
from engine.inventory.inventory import Inventory, file_choice
from engine.models.local.weights import is_path
from engine.records import Collection, SavedAgent
from engine.settings.model_directory import ModelDirectory
from engine.spec import AgentSpec, PinnedFile, ToolUse
from engine.support.model_id import ModelId
from engine.values.supplies import Progress

_FIRST_COLLECTION = "My files"  # The Library puts a person's first uploads under this name.


@dataclass(frozen=True)
class Imported:
    agent: SavedAgent
    teammates: list[str]
    to_do: list[str]
    """What it needs on this computer before all of it works."""

    @property
    def summary(self) -> str:
        names = ", ".join(f"“{name}”" for name in self.teammates)
        team = f" It works with {names}, which you can open and edit on the Agents page." if names else ""
        return f"Imported “{self.agent.spec.name}”.{team}"


@contextmanager
def opened_agent(content: IO[bytes]) -> Iterator[tuple[AgentSpec, Bundle | None]]:
    content.seek(0)
    if is_bundle(content):
        with opened_bundle(content) as bundle:
            yield read_agent(bundle.agent), bundle
    else:
        yield read_agent(content.read(MAX_BYTES + 1)), None


class AgentImport:
    def __init__(self, agents: Agents, inventory: Inventory, spec: AgentSpec, bundle: Bundle | None) -> None:
        """Bad input is refused here, whatever is granted later."""
        self._agents, self._inventory, self._collections = agents, inventory, inventory.collections
        self._spec, self._bundle = spec, bundle
        # An empty collection brings nothing, and would only lay claim to a name.
        self._own = [name for name, entries in bundle.collections.items() if entries] if bundle else []
        self._shared: list[str] = []
        _refuse_paths(spec)
        agents.team(spec)
        for use in tools_in(spec):
            kind, choice = inventory.kinds.get(use.use), file_choice(use)
            uploads = [file for file in choice.files if str(file).partition("/")[0] not in self._own]
            inventory.check(use.changed(collections=None, files=uploads) if kind and kind.reader else use)

    def review(self) -> Review:
        screening = Screening(self._inventory, self._agents, None, self._own)
        screening.agent(self._spec)
        return screening.review

    def save(self, granted: Container[Grant], progress: Progress, models: ModelDirectory) -> Imported:
        spec = Screening(self._inventory, self._agents, granted, self._own).agent(self._spec)
        with ExitStack() as undo:
            here = {name: self._unpack(name, undo, progress) for name in self._own}
            spec = with_tools(spec, partial(self._at_home, here, undo))
            saved = self._agents.save_copy(spec, partial(self._adopted, undo))
            undo.pop_all()
        needs = dict.fromkeys(need for use in tools_in(spec) for need in self._needs(use))
        needs |= dict.fromkeys(filter(None, map(models.missing_connection, names_in(spec, with_models))))
        shared = [f"It shares the collection “{name}”, which holds the very same files." for name in self._shared]
        return Imported(saved, self._agents.teammates(saved), [*needs, *shared])

    def _unpack(self, name: str, undo: ExitStack, progress: Progress) -> Collection:
        assert self._bundle
        entries, hashes = self._bundle.collections[name], []
        for entry in entries:
            with self._bundle.open(entry) as content:
                hashes.append((entry.name, hashlib.sha256(content.read()).hexdigest(), entry.settings))
        is_first = " ".join(name.split()).casefold() == _FIRST_COLLECTION.casefold()
        new_name = f"Files for {self._spec.name}" if is_first else name
        for namesake in filter(None, map(self._collections.get, [name, new_name])):
            if [(file.name, file.sha256, file.settings) for file in namesake.files] == hashes:
                self._shared.append(namesake.name)
                return namesake
        collection = self._new_collection(new_name, undo)
        for entry in entries:
            with self._bundle.open(entry) as content:
                self._collections.add(collection, entry.name, content, progress, settings=entry.settings)
        return collection

    def _new_collection(self, name: str, undo: ExitStack) -> Collection:
        collection = self._collections.create(self._collections.free_name(name))
        undo.callback(self._collections.delete, collection)
        return collection

    def _at_home(self, here: dict[str, Collection], undo: ExitStack, use: ToolUse) -> ToolUse:
        """With this computer's collections for the ones that it names. One that is missing is made, empty."""
        choice, files = file_choice(use), []
        for file in map(str, choice.files):
            collection, _, name = file.partition("/")
            files.append(f"{here[collection].name}/{name}" if collection in self._own else file)
        for name in choice.collections:
            if name not in here:
                here[name] = self._collections.get(name) or self._new_collection(name, undo)
        return reading(use, files, [here[name].id for name in choice.collections])

    def _adopted(self, undo: ExitStack, use: ToolUse) -> ToolUse:
        kind, custom = self._inventory.kinds.get(use.use), self._inventory.custom
        if use.use == CUSTOM or not kind or kind.shelf != "own":
            return use
        before, adopted = custom.all(), custom.adopt(use)
        if (tool := custom.named_by(adopted)) not in before:
            undo.callback(custom.delete, tool)
        return adopted

    def _needs(self, use: ToolUse) -> list[str]:
        connections, collections = (
            self._inventory.connections,
            map(self._collections.find, file_choice(use).collections),
        )
        needs = [f"Add its files to the collection “{c.name}” in the Library." for c in collections if not c.files]
        for secret in secrets_named(use):
            if secret not in connections.secrets:
                needs.append(f"Add the secret “{secret}” in the Library, under Connections.")
        if host := connections.host_to_allow(str(use.options.get("url", ""))):
            needs.append(
                f"It calls {host}, a private address. To let it, allow that in the Library, under Connections."
            )
        if (program := use.options.get("program")) and program not in connections.programs:
            needs.append(f"Add the MCP server “{program}” to {connections.programs_file}.")
        return needs


def _refuse_paths(spec: AgentSpec) -> None:
    for model in names_in(spec, with_models):
        if (parsed := ModelId.parse(model)).is_local and parsed.name and is_path(parsed.name):
            raise UserError(
                f"“model” is {model}, which is neither a listed model nor a hub name. An imported agent "
                "may not name a file. Write “model: local”, then choose the file in Settings."
            )
    if any(isinstance(file, PinnedFile) for use in tools_in(spec) for file in file_choice(use).files):
        raise UserError("An imported agent may name only uploads and samples. List each file by its name.")
