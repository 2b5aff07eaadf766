"""Which agent, run and tab one browser tab's Studio shows, and the address that leads back to them.

Other pages tell the editor what to open, by an *opening*. After that the editor says what is on show.
"""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import cast

import streamlit as st

from engine.agents.default_limits import fitting_limits
from engine.agents.documents import document_of
from engine.agents.examples import example_agents
from engine.agents.references import with_models
from engine.errors import StorageError, UserError
from engine.events import Start
from engine.inventory.drafts import EXAMPLE, NEW, Draft
from engine.records import GOING, RunSummary, SavedAgent
from engine.spec import AgentSpec
from engine.support.model_id import ModelId
from engine.values.event_parts import Json
from engine.values.fields import shown
from ui.server import workspace

_KEY = "studio_selection"


@dataclass
class Selection:
    key: str = ""
    """The draft's."""
    tab: str = "build"
    run_id: str | None = None
    task: str = ""
    opening: Json = field(default_factory=dict)
    visit: int = 0
    """How often another agent has been chosen in the editor, since the opening."""
    heard: int = 0
    """The number of the editor's last request that was acted on."""
    is_borrowed: bool = False
    """The editor shows the settings of the run, not the agent's own."""
    is_unaddressed: bool = False
    """It is what a bare address leads to."""
    problem: str = ""
    """It stays until it is dealt with, since the editor has the page drawn again for many small reasons."""
    presents: int = 0
    """How often the page has asked for Present."""
    left_running: dict[str, str] = field(default_factory=dict)
    """By draft: its run, which was going when another agent was chosen."""


def current() -> Selection:
    selection: Selection = st.session_state.setdefault(_KEY, Selection())
    return selection


@contextmanager
def keeping_problems() -> Iterator[None]:
    selection = current()
    selection.problem = ""
    try:
        yield
    except UserError as error:
        selection.problem = str(error)


def run() -> RunSummary | None:
    if not (found := summary_of(current().run_id)):
        current().run_id = None
    return found


def summary_of(run_id: str | None) -> RunSummary | None:
    try:
        return workspace().runs.summary(run_id) if run_id else None
    except StorageError:
        raise
    except UserError:  # It was deleted.
        return None


def draft() -> Draft:
    """The Studio's agent, with its unsaved changes."""
    arrive()
    selection, drafts = current(), workspace().drafts
    if found := drafts.as_it_stands(selection.key):
        return found
    blank = {"name": workspace().agents.free_name("My agent"), "tools": ["calculator"]}
    base = selection.opening.get("base") if selection.opening.get("key") == selection.key else None
    return Draft(key=selection.key, document=base or blank)


def move_to(key: str) -> None:
    """A run that was left going comes back with its agent."""
    selection, on_show = current(), run()
    if on_show and on_show.status in GOING:
        selection.left_running[selection.key] = on_show.id
    selection.key, selection.run_id = key, selection.left_running.pop(key, None)
    selection.is_borrowed, selection.is_unaddressed, selection.problem = False, False, ""


def left_going() -> list[RunSummary]:
    runs = (summary_of(id) for id in current().left_running.values() if id != current().run_id)
    return [run for run in runs if run and run.status in GOING]


def show_agent(spec: AgentSpec, saved: SavedAgent | None, tab: str = "build", task: str | None = None) -> None:
    if saved or spec in example_agents():
        move_to(key := saved.id if saved else EXAMPLE + spec.name)
        open_draft(key, tab, task=task)
    else:
        open_draft(_new_key(), tab, task=task, base=document_of(spec))


def new_agent() -> None:
    open_draft(_new_key(), "build", isNew=True)


def add_tools(tools: Sequence[Json]) -> None:
    arrive()
    open_draft(current().key, "build", add=list(tools))


def open_draft(key: str, tab: str, **details: object) -> None:
    """`details` are those of `Opening` in ui/static/editor/types.d.ts."""
    selection = current()
    if key != selection.key:
        move_to(key)
    selection.tab, selection.visit, selection.heard = tab, 0, 0
    selection.opening = {"id": secrets.token_hex(6), "key": key, **details}


def show_run(run_id: str, beside: str = "") -> None:
    """A stored run with its task, beside the draft that is named, or else with the settings that it had."""
    summary, start = workspace().runs.summary(run_id), cast(Start, workspace().runs.events(run_id)[0])
    task = start.earlier[0].task if start.earlier and not (start.inputs or start.attachments) else start.task
    key, details = (beside, {}) if beside else _as_run(summary, start)
    attached = [one.file.model_dump(include={"name", "sha256"}) for one in start.attachments]
    inputs = {name: shown(value) for name, value in start.inputs.items()}
    open_draft(key, "watch", task=task, inputs=inputs, attachments=attached, **details)
    current().run_id, current().is_borrowed = run_id, "borrowed" in details


def as_own(agent: AgentSpec) -> AgentSpec:
    """The agent of a recording or an imported run, without the models that it had there."""
    return _without_filled_limits(with_models(agent, lambda _: workspace().models.default())).model_copy(
        update={"model": None}
    )


def arrive() -> None:
    """Only a tab's first address is followed. Later ones may be stale, as a rerun can overtake a change."""
    if not current().key:
        follow_address(st.query_params.to_dict())


def follow_address(address: Mapping[str, str]) -> None:
    key, current().run_id = "", None
    with keeping_problems():
        key = _key_in(address)
        if address.get("run"):
            return show_run(address["run"], beside=key)
    problem = current().problem
    open_draft(key or workspace().drafts.latest_key() or EXAMPLE + example_agents()[0].name, "build")
    current().is_unaddressed, current().problem = not key, problem


def update_address() -> None:
    selection = current()
    address = {"run": selection.run_id} if selection.run_id else {}
    if not (selection.is_borrowed or (selection.is_unaddressed and not address)):
        saved = workspace().agents.get(selection.key)
        name = "draft" if selection.key.startswith((EXAMPLE, NEW)) else "handout"
        address |= {"agent": saved.spec.name} if saved else {name: selection.key}
    if st.query_params.to_dict() != address:
        st.query_params.from_dict(address)


def _key_in(address: Mapping[str, str]) -> str:
    if name := address.get("agent"):
        spec, saved = workspace().agents.find(name)
        return saved.id if saved else EXAMPLE + spec.name
    if id := address.get("handout"):
        if not workspace().drafts.as_it_stands(id):
            raise UserError("That agent is no longer handed out. The Class page lists those that are.")
        return id
    return key if (key := address.get("draft", "")[:100]).startswith((EXAMPLE, NEW)) and key.isprintable() else ""


def _as_run(summary: RunSummary, start: Start) -> tuple[str, Json]:
    """The agent that a run came from, and any other settings that the run had."""
    space, id = workspace(), summary.agent_id or ""
    origin = space.agents.get(id) or space.drafts.handouts().get(id)
    if origin and origin.version == summary.agent_version:
        return origin.id, {}
    base = origin.spec if origin else next((one for one in example_agents() if one.name == start.agent.name), None)
    if summary.is_recording or start.imported:
        agent = as_own(start.agent)
        # A recording shows the bare model. Whoever builds on it should not start without guidance.
        agent = agent.model_copy(update={"guidance": "auto"}) if summary.is_recording else agent
    else:
        agent, usual = _without_filled_limits(start.agent, base), (base and base.model) or space.models.default()
        if base and (usual == agent.model or (usual == "local" and ModelId.parse(str(agent.model)).is_local)):
            agent = agent.model_copy(update={"model": base.model})
    if base is None:
        return f"{NEW}{summary.id[:80]}", {"base": document_of(agent)}
    return origin.id if origin else EXAMPLE + base.name, {"borrowed": document_of(agent)}


def _without_filled_limits(agent: AgentSpec, base: AgentSpec | None = None) -> AgentSpec:
    """A run writes down the limits that its agent left open."""
    fitting = fitting_limits(agent)
    own = {
        name for name, limit in agent.limits if limit != getattr(fitting, name) or (base and getattr(base.limits, name))
    }
    return AgentSpec.model_validate({**agent.written(), "limits": agent.limits.model_dump(include=own)})


def _new_key() -> str:
    return NEW + secrets.token_hex(6)
