"""One run in a dialog, so that the person keeps their place on the page behind it."""

import streamlit as st

from engine.events import AnyEvent, Request
from ui import components
from ui.run_view import mount
from ui.run_view.patch import item_id
from ui.server import workspace
from ui.widgets import messages

_OPEN = "peeked_run"


def ask(run_id: str, at: AnyEvent | None = None) -> None:
    """`at` is the event to point out."""
    st.session_state[_OPEN] = run_id, item_id("thought" if isinstance(at, Request) else at.type, at.path) if at else ""


def show() -> None:
    if asked := st.session_state.get(_OPEN):
        _dialog(*asked)


def view(run_id: str, row: str = "") -> None:
    data = mount.standing(workspace().runs.summary(run_id), None) | {"setting": "test", "pointAt": row}
    components.mount("run_view/view", "run_view", data, lambda _: None)


@st.dialog("One run", width="large", on_dismiss=lambda: st.session_state.pop(_OPEN, None))
def _dialog(run_id: str, row: str) -> None:
    with messages.problems_at(_OPEN):
        view(run_id, row)
    messages.show_problem(_OPEN)
