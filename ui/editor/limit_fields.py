"""The four fields for a run's limits. They change with nearly every choice, and Streamlit's own are slow to redraw.

The browser sends numbered edits, each naming the form that it was made in, until it hears that they were taken. So an
edit is neither lost nor given to another agent, however late it is.
"""

import json
from contextlib import suppress
from functools import cache
from typing import Any

import streamlit as st
from pydantic import BaseModel, ValidationError

from engine.spec import Limits
from ui.assets import static_text
from ui.editor import draft
from ui.studio import parts

_KEY = "form_limits"


class _Edit(BaseModel):
    number: int
    form: str
    limits: Limits
    """Only the one that was edited is set. It is None if its field was cleared."""


def show() -> None:
    current = draft.current()
    fitting = current.limits_that_fit()
    shown = Limits.model_construct(**current.values["limits"]).falling_back_on(fitting)
    limits = json.dumps({"shown": shown.model_dump(), "fitting": fitting.model_dump()})
    data = {"form": current.token, "taken": st.session_state.setdefault("limit_edits_taken", 0), "limits": limits}
    _component()(key=_KEY, data=data, on_edits_change=parts.updating(take_edits))


def take_edits() -> None:
    """Due before any button's callback, which Streamlit calls ahead of a component's when both arrive together."""
    for sent in st.session_state.get(_KEY, {}).get("edits") or ():
        with suppress(ValidationError):  # The fields themselves send only what is in range.
            if (edit := _Edit.model_validate(sent)).number > st.session_state["limit_edits_taken"]:
                st.session_state["limit_edits_taken"] = edit.number
                _take(edit)


def _take(edit: _Edit) -> None:
    if edited := next((one for one in draft.all_drafts().values() if one.token == edit.form), None):
        edited.values["limits"].update(edit.limits.model_dump(exclude_unset=True))


@cache
def _component() -> Any:
    html, js = static_text("editor/limits.html"), static_text("editor/limits.js")
    return st.components.v2.component("limits", html=html, js=js, isolate_styles=False)
