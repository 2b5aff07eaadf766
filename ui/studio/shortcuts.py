"""The part of the Studio that draws nothing, and hears what its widgets cannot: typing, Back and leaving."""

from contextlib import suppress

import streamlit as st

from engine.errors import UserError
from ui import components
from ui.editor import draft
from ui.server import workspace
from ui.studio import parts, selection


def show() -> None:
    parts.part("shortcuts", _mount, lambda: st.session_state.get("open_form"))


def open_form() -> None:
    st.session_state["form_openings"] = st.session_state.get("form_openings", 0) + 1
    st.session_state["open_form"] = st.session_state["form_openings"]


def _mount() -> None:
    data = {"openForm": st.session_state.pop("open_form", None)}
    components.script("editor/shortcuts")(
        key="shortcuts", data=data, on_typing_change=_warm_up, on_address_change=_went_back
    )


def _warm_up() -> None:
    with suppress(UserError):
        workspace().runs.warm_up(draft.current().spec())


def _went_back() -> None:
    if (address := st.session_state["shortcuts"].get("address")) is not None:
        selection.follow_address(address)
