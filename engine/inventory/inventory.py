"""One member's tools, files and connections, and how an agent's settings become tools that work."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from engine.conversation.web_search import search_alone
from engine.errors import NotAllowed
from engine.events import Action, AnyEvent, Observation, Start
from engine.inventory.attachments import Attachments
from engine.inventory.collections import Collections
from engine.inventory.custom_tools import CustomTools
from engine.inventory.permissions import Permissions
from engine.models.base import SearchingModel
from engine.settings.connections import Connections
from engine.settings.model_directory import ModelDirectory
from engine.spec import AgentSpec, FileChoice, PinnedFile, ToolUse
from engine.store.collections import CollectionStore
from engine.store.custom_tools import CustomToolStore
from engine.store.database import Database
from engine.support import background
from engine.support.validation import checked
from engine.tool import Result, ToolKind
from engine.tools.blobs import Blobs
from engine.tools.build import Catalogue, Supplied, build_tools, cannot_set_up, kind_of, options_of, toolbox_of
from engine.tools.builtin import AGENT
from engine.tools.run_folder import RunFolder
from engine.tools.toolbox import ReadyTool, Toolbox
from engine.values.event_parts import Json
from engine.values.supplies import Progress, Supplies, no_progress

if TYPE_CHECKING:
    from engine.inventory.permissions import Permissions

_LONGEST_TRIAL_RESULT = 20_000


class Inventory:
    def __init__(
        self,
        kinds: Catalogue,
        database: Database,
        member: str,
        blobs: Blobs,
        connections: Connections,
        models: ModelDirectory,
        permissions: Permissions,
    ) -> None:
        self.kinds, self.connections, self.blobs, self._models, self.permissions = (
            kinds,
            connections,
            blobs,
            models,
            permissions,
        )
        self.collections = Collections(
            CollectionStore(database, member), blobs, kinds, self.supplies, permissions.check_room
        )
        self.attachments = Attachments(blobs, self.collections)
        self.custom = CustomTools(CustomToolStore(database, member), self.check)

    def allowed(self, shelf: str) -> list[ToolKind]:
        return [kind for kind in self.kinds.values() if kind.shelf == shelf and self.permissions.allows_tool(kind.id)]

    def supplies(self, events: Sequence[AnyEvent] = (), progress: Progress = no_progress) -> Supplies:
        """For one run. `events` is what it has logged so far."""
        given = (one for start in events[:1] if isinstance(start, Start) for one in start.attachments if one.tool)
        attached, folder = [(one.tool, self.blobs.file(one.file)) for one in given], RunFolder(self.blobs, events)
        return Supplies(self.connections, self.blobs.derived, folder, attached=attached, progress=progress)

    def resolved(self, use: ToolUse) -> ToolUse:
        """As it is at this moment, so that no later edit or upload changes a run."""
        use = self.custom.written_out(use)
        if use.use == AGENT or not (reader := kind_of(use, self.kinds).reader):
            return use
        files = self.collections.pinned(file_choice(use), reader)
        return use.changed(collections=None, files=[file.model_dump(exclude_defaults=True) for file in files])

    def check(self, use: ToolUse) -> None:
        """Refuse settings that are wrong. No file is read, so that saving is quick and a collection may be empty."""
        use = self.resolved(use)
        if use.use != AGENT:
            kind = kind_of(use, self.kinds)
            options_of(use, kind) if kind.reader else build_tools(use, kind, self.supplies())

    def toolbox(
        self, agent: AgentSpec, resolved: Sequence[ToolUse], team: Mapping[str, AgentSpec], supplies: Supplies
    ) -> Toolbox:
        pairs = zip(agent.tools, resolved, strict=True)
        uses = [_with_attached(own, *self._supplied(use, supplies)) for own, use in pairs]
        toolbox = toolbox_of(agent, uses, self.kinds, team, supplies)
        for place, tool in enumerate(toolbox.tools):
            if tool.info.entry is not None:
                toolbox.tools[place] = self.permissions.held(tool, resolved[tool.info.entry])
        return toolbox

    def tools(self, use: ToolUse, supplies: Supplies | None = None) -> list[ReadyTool]:
        """What one entry of an agent's tools gives the model."""
        use, supplies = self._supplied(self.resolved(use), supplies or self.supplies())
        return build_tools(use, kind_of(use, self.kinds), supplies)

    def try_out(self, use: ToolUse, number: int, args: Json) -> Observation:
        """Make one real call, outside any run, to the tool at this place in `tools(use)`."""
        supplies = self.supplies()
        tool = self.tools(use, supplies)[number]
        if tool.is_own and not self.permissions.is_owner:
            raise NotAllowed("This search costs money, so try it in a run, where your budget counts it.")

        if tool.needs_approval and self.permissions.held(tool, self.resolved(use)).is_owners:
            raise NotAllowed("This call needs your teacher's approval, so try it in a run, where they can give it.")

        async def by_model(call: object) -> Result:
            model = await asyncio.to_thread(self._models.connect, self._models.searcher())
            assert isinstance(model, SearchingModel)
            return await search_alone(model, str(args["query"]), datetime.now().astimezone().date().isoformat())

        async def call() -> Observation:
            action = Action(id="trial", tool=tool.info.name, args=args)
            try:
                return await Toolbox().use(tool, action, _LONGEST_TRIAL_RESULT, by_model if tool.is_own else None)
            finally:
                await supplies.close()

        return background.submit(call()).result()

    def _supplied(self, use: ToolUse, supplies: Supplies) -> Supplied:
        use = self.permissions.checked_tool(use, self.connections)
        pinned = [file for file in file_choice(use).files if isinstance(file, PinnedFile)]
        return use, replace(supplies, files=[self.blobs.file(file) for file in pinned])


def _with_attached(own: ToolUse, use: ToolUse, supplies: Supplies) -> Supplied:
    """An attachment takes the place of a file with its name, and of samples that the agent never asked for."""
    if not (attached := {file.name: file for kind, file in supplies.attached if kind == use.use}):
        return use, supplies
    kept = [file for file in supplies.files if file.name not in attached] if FileChoice.given_in(own) else []
    return use, replace(supplies, files=[*kept, *attached.values()])


def file_choice(use: ToolUse) -> FileChoice:
    return checked(FileChoice, FileChoice.given_in(use), cannot_set_up(use))
