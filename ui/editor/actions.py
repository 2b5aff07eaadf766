"""What the editor can ask of the server. Each action takes one member's workspace and the request, and gives JSON."""

from collections.abc import Callable
from typing import IO, cast

from pydantic import BaseModel

from engine.agents.yaml_file import difference
from engine.errors import UserError
from engine.events import Start
from engine.inventory.drafts import Draft
from engine.records import EditConflict
from engine.settings.connection_test import refresh_models
from engine.spec import MAX_TEXT, ToolUse
from engine.support import background
from engine.support.validation import checked
from engine.values.event_parts import Json
from engine.values.supplies import Progress
from engine.workspace import Workspace
from ui.editor.catalogue import catalogue, entry
from ui.editor.checking import check

_SUBJECT = "The page sent something that cannot be used. Reload it"


class _Saving(BaseModel):
    task: str = ""
    as_copy: bool = False


def draft_in(request: Json) -> Draft:
    return checked(Draft, request.get("draft"), _SUBJECT)


def attach(space: Workspace, name: str, content: IO[bytes], progress: Progress) -> Json:
    """It is read now, so that what is wrong with it is said before Run."""
    inventory = space.inventory
    file = inventory.attachments.keep(name, content)
    [read] = inventory.attachments.read([file], inventory.kinds, False, inventory.supplies(progress=progress))
    return {"name": file.name, "sha256": file.sha256, "isPicture": bool(read.pictures) and not (read.text or read.tool)}


def _keep(space: Workspace, request: Json) -> Json:
    space.drafts.keep(draft_in(request))
    return {}


def _discard(space: Workspace, request: Json) -> Json:
    space.drafts.discard(draft_in(request).key)
    return {}


def _save(space: Workspace, request: Json) -> Json:
    draft, how = draft_in(request), checked(_Saving, request, _SUBJECT)
    try:
        saved = space.drafts.save(draft, space.models.default(), how.task[:MAX_TEXT], how.as_copy)
    except EditConflict as conflict:
        return {"conflict": str(conflict)}
    return {"saved": entry(saved, "saved"), "team": space.agents.teammates(saved)}


def _difference(space: Workspace, request: Json) -> Json:
    draft = draft_in(request)
    mine = {draft.key: space.drafts.spec(draft), **space.drafts.edited_members(draft)}
    newest = (space.agents.get(id) or space.drafts.handouts().get(id) for id in mine)
    return {"text": "\n".join(filter(None, (difference(one.spec, mine[one.id]) for one in newest if one)))}


def _wording(space: Workspace, request: Json) -> Json:
    """What a tool and its companions are called, and how they are described, unless the agent rewords them."""
    use = checked(ToolUse, request.get("tool"), "The tool needs a change")
    tools = space.inventory.tools(use.changed(name=None, description=None, companions=None))
    return {
        "tools": [{"id": one.kind, **one.info.model_dump(include={"name", "title", "description"})} for one in tools]
    }


def _tool_titles(space: Workspace, request: Json) -> Json:
    """Those that a breakpoint can name."""
    if run_id := request.get("run"):
        start = cast(Start, space.runs.events(space.runs.summary(str(run_id)).id)[0])
        return {"titles": [tool.title for member in start.everyone() for tool in member.tools]}
    return {"titles": space.agents.tool_titles(*space.drafts.runnable(draft_in(request)))}


def _save_key(space: Workspace, request: Json) -> Json:
    if not (key := str(request.get("key") or "")).strip():
        raise UserError("The key field was empty. Paste your key, then save it.")
    space.settings.set_key("anthropic", key)
    background.submit(refresh_models(space.models, "anthropic"))
    return {}


ACTIONS: dict[str, Callable[[Workspace, Json], Json]] = {
    "catalogue": lambda space, _: catalogue(space),
    "check": lambda space, request: check(space, draft_in(request)),
    "keep": _keep,
    "discard": _discard,
    "save": _save,
    "difference": _difference,
    "wording": _wording,
    "tool_titles": _tool_titles,
    "key": _save_key,
}
