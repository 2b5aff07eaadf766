"""All that the editor needs to know to draw any agent, and to offer what can be added to it."""

from functools import cache

from engine.agents.default_limits import fitting_limits
from engine.agents.documents import document_of
from engine.agents.examples import simple_examples, work_examples
from engine.classroom.permissions import PARTS
from engine.inventory.drafts import EXAMPLE
from engine.records import SavedAgent
from engine.spec import AgentSpec, FieldSpec, InputField, ToolUse, Wording
from engine.strategies import STRATEGIES
from engine.strategies.base import Strategy
from engine.strategies.stages import TeamOptions
from engine.support.model_id import ModelId
from engine.support.text import one_line
from engine.tool import ToolKind
from engine.values.event_parts import Json
from engine.workspace import Workspace
from ui.editor.fields import describe
from ui.picture.outline import diagram_of
from ui.tools.makers import makers

DRAWN_APART = ("format", "strategy", "tools", "agents", "inputs", "output", "example_attachments")
"""These settings of an agent are the picture itself."""
_NEVER_LOCKED = ("name", "description", "example_task")


def catalogue(space: Workspace) -> Json:
    agents, inventory = space.agents, space.inventory
    blank = AgentSpec.model_validate({"name": agents.free_name("My agent"), "tools": ["calculator"]})
    return {
        "isOwner": space.is_owner,
        **_fields(),
        "strategies": list(map(_strategy, STRATEGIES.values())),
        "kinds": [_kind(kind, space.permissions.allows_tool(kind.id)) for kind in space.tools.values()],
        "ownTools": [
            {
                "id": tool.id,
                "name": tool.name,
                "kind": tool.definition.use,
                "summary": one_line(tool.definition.description or "", 160),
                "isDeleted": tool.is_deleted,
            }
            for tool in inventory.custom.all(deleted_too=True)
        ],
        "makers": [{"id": id, "title": title, "summary": about} for id, (title, about) in makers(inventory).items()],
        "collections": [{"id": one.id, "name": one.name} for one in inventory.collections.all()],
        "models": [
            model_facts(space, model) for model in dict.fromkeys([*space.models.choices(), space.models.default()])
        ],
        "defaultModel": space.models.default(),
        "keySource": space.settings.key_source("anthropic") if space.is_owner else None,
        "agents": [
            *(entry(agent, "saved") for agent in agents.saved()),
            *(entry(agent, "handout") for agent in space.drafts.handouts().values()),
            *(
                {
                    "key": EXAMPLE + one.name,
                    "kind": "example",
                    "document": document_of(one),
                    "isForWork": one in work_examples(),
                }
                for one in (*work_examples(), *simple_examples())
            ),
            *(entry(agent, "deleted") for agent in agents.recently_deleted()),
        ],
        "drafts": [draft.model_dump() for draft in space.drafts.all()],
        "blank": document_of(blank),
    }


def entry(agent: SavedAgent, kind: str) -> Json:
    parts = (agent.locked or ()) if kind == "handout" else ()
    lockable = (name for name in AgentSpec.model_fields if name not in _NEVER_LOCKED)
    locked = [name for name in lockable if (name if name in PARTS else "options") in parts]
    return {
        "key": agent.id,
        "kind": kind,
        "version": agent.version,
        "document": document_of(agent.spec),
        "locked": locked,
    }


def model_facts(space: Workspace, model: str) -> Json:
    needs_key = ModelId.parse(model).provider == "anthropic" and not space.settings.is_set_up("anthropic")
    return {
        "id": model,
        "label": space.models.label(model),
        "leaves": space.models.what_leaves(model),
        "needsKey": needs_key,
    }


@cache
def _fields() -> Json:
    return {
        "agentFields": describe(AgentSpec, DRAWN_APART),
        "toolFields": describe(ToolUse, ("use", "companions")),
        "inputFields": describe(InputField),
        "outputFields": describe(FieldSpec),
        "wordingFields": describe(Wording),
    }


def _strategy(strategy: Strategy) -> Json:
    bare = AgentSpec.model_validate({"name": "-", "strategy": strategy.id})
    described: Json = {
        "id": strategy.id,
        "summary": strategy.summary,
        "cost": strategy.cost,
        "isForTeaching": strategy.is_for_teaching,
        "diagram": diagram_of(strategy),
        "fresh": document_of(bare)["strategy"],
        "limits": fitting_limits(bare).model_dump(),
    }
    if not isinstance(options := strategy.options(), TeamOptions):
        return described | {"fields": describe(strategy.options)}
    [whole] = (one for one in describe(strategy.options) if one["path"] == options.listed_as)
    team = {
        "path": options.listed_as,
        "most": whole.get("max_length"),
        "fields": describe(type(options.assignments[0])),
    }
    return described | {"fields": describe(strategy.options, [options.listed_as]), "team": team}


def _kind(kind: ToolKind, is_allowed: bool) -> Json:
    return {
        "id": kind.id,
        "title": kind.title,
        "summary": kind.summary,
        "touches": kind.touches,
        "isOffered": is_allowed and kind.shelf == "built_in",
        "readsFiles": bool(kind.reader),
        "hasSamples": bool(kind.reader and kind.reader.samples),
        "fields": describe(kind.options),
    }
