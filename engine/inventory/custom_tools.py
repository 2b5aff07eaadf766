"""The tools that a member makes. Agents name them by id, so a change reaches every agent that uses one."""

import itertools
from collections.abc import Callable

from engine.errors import UserError
from engine.records import SavedTool
from engine.spec import CustomTool, ToolUse
from engine.store.custom_tools import CustomToolStore
from engine.store.custom_tools import EarlierVersion as EarlierVersion
from engine.support.validation import checked, choices_hint

CUSTOM = "custom"
_AN_AGENTS_OWN = ("approval", "checks", "companions", "fault", "fault_once", "played")


def secrets_named(use: ToolUse) -> list[str]:
    """Every secret that a written-out tool would send. Its options need not have been checked."""
    more = use.options.get("more_secrets")
    holders = [use.options, *(more if isinstance(more, list | tuple) else ())]
    return list(dict.fromkeys(str(one["secret"]) for one in holders if isinstance(one, dict) and one.get("secret")))


class CustomTools:
    def __init__(self, store: CustomToolStore, check: Callable[[ToolUse], object]) -> None:
        self._store, self._check = store, check

    def all(self, deleted_too: bool = False) -> list[SavedTool]:
        return [tool for tool in self._store.all() if deleted_too or not tool.is_deleted]

    def find(self, reference: str) -> SavedTool:
        """By id, or by name."""
        everything = self.all(deleted_too=True)
        meant = [tool for tool in everything if reference == tool.id or reference.casefold() == tool.name.casefold()]
        if not meant:
            hint = choices_hint(reference, (tool.name for tool in everything if not tool.is_deleted))
            raise UserError(f"You have no tool called “{reference}”. {hint}")
        tool = min(meant, key=lambda tool: tool.is_deleted)
        if tool.is_deleted:
            raise UserError(
                f"This agent uses the tool “{tool.name}”, which was deleted. "
                "Bring it back in the Library, or take it out of the picture."
            )
        return tool

    def save(self, definition: ToolUse, id: str | None = None) -> SavedTool:
        if not definition.name:
            raise UserError("The tool needs a name. The model chooses tools by their names and descriptions.")
        if any(tool.id != id and tool.name.casefold() == definition.name.casefold() for tool in self.all()):
            raise UserError(f"You already have a tool called “{definition.name}”. Choose another name.")
        self._check(definition)
        return self._store.replace(id, definition) if id else self._store.create(definition)

    def save_over(self, id: str, definition: ToolUse) -> SavedTool:
        """For a change that the person did not type. The tool keeps its name, and what it was can be restored."""
        present = self.find(id)
        definition = definition.changed(name=present.name)
        if definition == present.definition:
            return present
        self._check(definition)
        self._store.keep_version(present)
        return self._store.replace(id, definition)

    def versions(self, id: str) -> list[EarlierVersion]:
        """What `save_over` replaced, newest first."""
        return self._store.versions(id)

    def using_secret(self, name: str) -> list[SavedTool]:
        return [tool for tool in self.all() if name in secrets_named(tool.definition)]

    def adopt(self, use: ToolUse) -> ToolUse:
        """Save a tool that is written out, unless the same one is here already, and return a reference to it."""
        definition = use.changed(name=use.name or use.use, **dict.fromkeys(_AN_AGENTS_OWN))
        unnamed = definition.changed(name=None)
        same = next((tool for tool in self.all() if tool.definition.changed(name=None) == unnamed), None)
        saved = same or self.save(definition.changed(name=self.free_name(str(definition.name))))
        kept = {name: getattr(use, name) for name in _AN_AGENTS_OWN}
        return ToolUse(use=CUSTOM).changed(tool=saved.id, name=None if use.name == saved.name else use.name, **kept)

    def delete(self, tool: SavedTool) -> None:
        self._store.delete(tool.id)

    def undelete(self, tool: SavedTool) -> None:
        self._store.replace(tool.id, tool.definition.changed(name=self.free_name(tool.name)))

    def free_name(self, name: str) -> str:
        taken = {tool.name.casefold() for tool in self.all()}
        numbered = (f"{name[:74]} {number}" for number in itertools.count(2))
        return next(free for free in itertools.chain([name], numbered) if free.casefold() not in taken)

    def named_by(self, use: ToolUse) -> SavedTool:
        return self.find(checked(CustomTool, use.options, "A custom tool cannot be set up").tool)

    def written_out(self, use: ToolUse) -> ToolUse:
        """The tool's definition, with the agent's rewording, approval and checks."""
        if use.use != CUSTOM:
            return use
        changes = {name: getattr(use, name) for name in ("name", "description", *_AN_AGENTS_OWN)}
        return self.named_by(use).definition.changed(**{k: v for k, v in changes.items() if v is not None})
