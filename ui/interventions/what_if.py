"""The dialog that changes one thing in a run, and runs on from there."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

import streamlit as st

from engine.errors import UserError
from engine.events import Action, AnyEvent, Observation, Plan, Request, Start
from engine.log import narration
from engine.runs import forks
from engine.runs.fork_model import fork_model
from engine.runs.forks import Edit
from engine.settings.model_directory import NeedsDownload
from ui import frame
from ui.compare import shown
from ui.interventions import plan_form
from ui.server import workspace
from ui.settings import model_download
from ui.widgets import argument_form, messages
from ui.widgets.binding import BoundValues

_KEY, _MODEL, _OFFERED = "what_if", "what_if_model", "what_if_offered"
ReadEdit = Callable[[], Edit]


def ask(run_id: str, seq: int) -> None:
    st.session_state[_KEY] = run_id, seq
    st.session_state.pop(_MODEL, None)


def asked() -> object:
    return st.session_state.get(_KEY)


def show() -> None:
    """It stays open through reruns, which a live run keeps causing."""
    if _KEY in st.session_state:
        _dialog(*st.session_state[_KEY])


def _close() -> None:
    st.session_state.pop(_KEY, None)
    if st.session_state.pop(_OFFERED, False):
        model_download.dismiss()


@st.dialog("What if…", width="medium", on_dismiss=_close)
def _dialog(run_id: str, seq: int) -> None:
    if st.session_state.pop("forked", False):
        _close()
        st.switch_page(frame.page("Compare"))
    try:
        events = workspace().runs.events(workspace().runs.summary(run_id).id)
        edit = _form(events, forks.event_to_edit(events, seq), f"{_KEY}_{run_id}_{seq}")
        model = _model(run_id, events, seq)
    except UserError as error:
        st.info(messages.as_typed(str(error)))
        return
    fork = partial(_fork, run_id, lambda: replace(edit(), **model.values))
    messages.show_problem(_KEY)
    if st.session_state.get(_OFFERED):
        model_download.show(_KEY, "Download and run", when_installed=fork)
    st.caption(
        "This makes a new run. The original stays as it is, and its earlier steps are not run or paid for again."
    )
    st.button("Run from here", type="primary", on_click=fork)


def _fork(run_id: str, edit: ReadEdit) -> None:
    with messages.problems_at(_KEY):
        try:
            shown.set_runs([run_id, workspace().runs.fork(run_id, edit()).id])
            st.session_state["forked"] = True
        except NeedsDownload as needed:
            model_download.ask_for(needed.weights, _KEY)
            st.session_state[_OFFERED] = True


def _model(run_id: str, events: Sequence[AnyEvent], seq: int) -> BoundValues:
    models = workspace().models
    own = fork_model(run_id, seq, workspace().runs.events, models)
    form: BoundValues = st.session_state.setdefault(_MODEL, BoundValues({"model": own}))
    start = cast(Start, events[0])
    was = next((e.model for e in reversed(events[:seq]) if isinstance(e, Request)), str(start.agent.model))
    labels = {own: models.label(own)} if own else {"": f"As it was: {start.models[was].label}"}
    labels |= {model: models.label(model) for model in filter(None, [*models.choices(), form.values["model"]])}
    st.selectbox("Model from here on", **form.widget("model", unset="", choices=labels))
    st.caption(messages.as_typed(models.what_leaves(form.values["model"] or was)))
    return form


def _form(events: Sequence[AnyEvent], event: forks.Editable, key: str) -> ReadEdit:
    state = st.session_state
    match event:
        case Observation():
            st.text_area("…the tool had given this?", event.text, height=160, key=key)
            st.checkbox("It is an error", not event.ok, key=f"{key}_failed")
            return lambda: Edit(event.seq, text=state[key], ok=not state[f"{key}_failed"])
        case Action():
            schema = forks.tool_of(events, event).parameters
            st.text(f"…{narration.tool_title(cast(Start, events[0]), event)} had been given this?")
            argument_form.show(schema, key, event.args, messages.field_problems(_KEY))
            return lambda: Edit(event.seq, args=argument_form.typed(schema, key, event.args))
        case Plan():
            st.text("…this had been the plan?")
            plan_form.show(event.steps, key, forks.finished_subtasks(events[: event.seq], event.path))
            return lambda: Edit(event.seq, plan=plan_form.typed(key))
        case Request():
            return _settings(events, event, key)


def _settings(events: Sequence[AnyEvent], request: Request, key: str) -> ReadEdit:
    state = st.session_state
    name, instructions = forks.instructions_at(events, request)
    st.text(f"…these had changed, from step {request.step} on?")
    st.text_area(messages.as_typed(f"Instructions of {name}"), instructions, height=140, key=key)
    return lambda: Edit(request.seq, text=None if state[key] == instructions else state[key])
