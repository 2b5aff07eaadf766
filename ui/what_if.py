"""The dialog that changes one thing in a run, and runs on from there."""

from collections.abc import Callable, Sequence
from typing import cast

import streamlit as st

from engine import forks, narration
from engine.errors import UserError
from engine.events import Action, AnyEvent, Observation, Plan, Request, Start
from engine.forks import Edit
from ui import argument_form, frame, messages, plan_form
from ui.binding import Form
from ui.compare import shown
from ui.services import workspace

_KEY, _MODEL = "what_if", "what_if_model"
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


@st.dialog("What if…", width="medium", on_dismiss=_close)
def _dialog(run_id: str, seq: int) -> None:
    if st.session_state.pop("forked", False):
        _close()
        st.switch_page(frame.page("Compare"))
    try:
        events = workspace().runs.events(workspace().runs.summary(run_id).id)
        edit = _form(events, forks.event_to_edit(events, seq), f"{_KEY}_{run_id}_{seq}")
    except UserError as error:
        st.info(messages.as_typed(str(error)))
        return
    messages.show_problem(_KEY)
    st.caption(
        "This makes a new run. The original stays as it is, and its earlier steps are not run or paid for again."
    )
    st.button("Run from here", type="primary", on_click=_fork, args=[run_id, edit])


def _fork(run_id: str, edit: ReadEdit) -> None:
    with messages.problems_at(_KEY):
        shown.set_runs([run_id, workspace().runs.fork(run_id, edit()).id])
        st.session_state["forked"] = True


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
    state, models = st.session_state, workspace().models
    name, instructions = forks.instructions_at(events, request)
    labels = {"": f"As it was: {cast(Start, events[0]).models[request.model].label}"}
    labels |= {model: models.label(model) for model in models.choices()}
    st.text(f"…these had changed, from step {request.step} on?")
    form: Form = state.setdefault(_MODEL, Form({"model": None}))
    st.selectbox("Model", **form.widget("model", unset="", choices=labels))
    st.text_area(messages.as_typed(f"Instructions of {name}"), instructions, height=140, key=key)
    return lambda: Edit(request.seq, text=None if state[key] == instructions else state[key], **form.values)
