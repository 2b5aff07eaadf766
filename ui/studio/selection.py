"""Which agent, task and run one tab's Studio shows, and the address that leads back to them."""

from collections.abc import Mapping
from typing import Any, cast

import streamlit as st

from engine.agents.default_limits import fitting_limits
from engine.agents.examples import example_agents
from engine.agents.references import with_models
from engine.errors import StorageError, UserError
from engine.events import Start
from engine.records import GOING, RunSummary, SavedAgent
from engine.spec import AgentSpec
from ui.editor import draft
from ui.server import workspace
from ui.widgets import messages
from ui.widgets.binding import BoundValues, with_text


def task() -> str:
    return str(st.session_state.get("task_text", ""))


def set_task(text: str) -> None:
    st.session_state["task_text"] = text


def task_widget() -> dict[str, Any]:
    """The task is kept apart from its widget, which Streamlit forgets on another page."""
    return with_text(BoundValues({"task": task()}, "studio").widget("task", take=set_task))


def run() -> RunSummary | None:
    if not (shown := summary_of(st.session_state.get("run_id"))):
        set_run(None)
    return shown


def summary_of(run_id: str | None) -> RunSummary | None:
    try:
        return workspace().runs.summary(run_id) if run_id else None
    except StorageError:
        raise
    except UserError:  # It was deleted.
        return None


def set_run(run_id: str | None) -> None:
    st.session_state["run_id"] = run_id


def show_agent(spec: AgentSpec, saved: SavedAgent | None) -> None:
    """A task that the person typed and has not run yet stays; any other gives way to this agent's example.

    A run that was left going comes back with its agent and its task, and a typed task waits for the next agent.
    """
    shown = run()
    borrowed = (draft.current().base.example_task if draft.is_open() else "", shown.task if shown else "", "")
    put_aside = st.session_state.pop("task_put_aside", "")
    typed = put_aside if task().strip() in borrowed else task()
    left: dict[str, str] = st.session_state.setdefault("left_running", {})
    if shown and shown.status in GOING and draft.is_open():
        left[draft.current().key] = shown.id
    draft.open_handout(saved) if saved and saved.id in draft.handouts() else draft.open_agent(spec, saved)
    set_run(left.pop(draft.current().key, None))
    if its_run := run():
        st.session_state["task_put_aside"] = typed
        set_task(its_run.task)
    else:
        set_task(typed or spec.example_task)


def left_going() -> list[RunSummary]:
    """The runs that went out of sight, unfinished, when another agent was chosen."""
    left: dict[str, str] = st.session_state.get("left_running", {})
    runs = (summary_of(id) for id in left.values() if id != st.session_state.get("run_id"))
    return [run for run in runs if run and run.status in GOING]


def show_run(run_id: str, beside: str = "") -> None:
    """Show a stored run with its task. The form has the settings that it had, or the saved agent named `beside`."""
    summary = workspace().runs.summary(run_id)
    start = cast(Start, workspace().runs.events(run_id)[0])
    agent = start.agent
    if saved := beside and next((one for one in workspace().agents.saved() if one.spec.name == beside), None):
        draft.open_agent(saved.spec, saved)
    elif summary.is_recording or start.imported:
        draft.open_agent(as_own(agent))
    else:
        draft.open_as_run(agent, summary.agent_id or "")
    set_task(start.earlier[0].task if start.earlier else start.task)
    set_run(run_id)


def as_own(agent: AgentSpec) -> AgentSpec:
    """The agent of a recording or an imported run, without the models that it had there."""
    written = with_models(agent, lambda _: workspace().models.default()).written()
    fitting = fitting_limits(agent)
    limits = {name: limit for name, limit in agent.limits if limit != getattr(fitting, name)}
    return AgentSpec.model_validate({**written, "model": None, "limits": limits})


def arrive() -> None:
    """Only a tab's first address is followed. Later ones may be stale, as a rerun can overtake a change."""
    if not draft.is_open():
        follow_address(st.query_params.to_dict())
    if not draft.is_open():
        show_agent(example_agents()[0], None)
    _catch_up_with_saves()


def follow_address(address: Mapping[str, str]) -> None:
    with messages.problems_at("run"):
        set_run(None)
        if address.get("agent") and not address.get("run"):
            show_agent(*workspace().agents.find(address["agent"]))
        if id := address.get("handout"):
            agent = draft.handouts().get(id) or workspace().agents.get(id)
            if agent is None:
                raise UserError("That agent is no longer handed out. The Class page lists those that are.")
            show_agent(agent.spec, agent)
        if address.get("run"):
            show_run(address["run"], beside=address.get("agent", ""))


def update_address() -> None:
    saved, run_id = draft.current().saved, st.session_state.get("run_id")
    address = {"run": run_id} if run_id else {}
    if saved and not (run_id and draft.current().as_run):  # Saved since the run, whose settings must not come back.
        address["agent"] = saved.spec.name
    if (handout := draft.current().handout) and not run_id:
        address = {"handout": handout.id}
    if st.query_params.to_dict() != address:
        st.query_params.from_dict(address)


def _catch_up_with_saves() -> None:
    """An agent with no changes here follows a rename or a restore made on the Agents page."""
    current = draft.current()
    if current.saved and not current.changed:
        newest = workspace().agents.get(current.saved.id)
        if newest != current.saved:
            draft.open_agent(newest.spec if newest else current.base, newest, discard_changes=True)
