"""The part of the Studio that draws nothing, and hears what its widgets cannot: typing, Back and leaving."""

from contextlib import suppress

import streamlit as st

from engine.errors import UserError
from ui import components, draft, parts, showing
from ui.services import workspace


def show() -> None:
    parts.part("shortcuts", _mount, _inputs)


def open_form() -> None:
    st.session_state["form_openings"] = st.session_state.get("form_openings", 0) + 1
    st.session_state["open_form"] = st.session_state["form_openings"]


def _inputs() -> object:
    return draft.origin(), draft.values(), _has_run(), st.session_state.get("open_form")


def _mount() -> None:
    # Changes whenever the start of the packet does, so that each is warmed once.
    warm = str(hash(repr(draft.current().values)))
    unsaved = draft.current().changed and not _has_run()  # A run brings its settings back.
    data = {"warm": warm, "openForm": st.session_state.pop("open_form", None), "unsaved": unsaved}
    components.script("shortcuts")(key="shortcuts", data=data, on_typing_change=_warm_up, on_address_change=_went_back)


def _has_run() -> bool:
    return bool(st.session_state.get("run_id"))


def _warm_up() -> None:
    with suppress(UserError):
        workspace().runs.warm_up(draft.current().spec())


def _went_back() -> None:
    if (address := st.session_state["shortcuts"].get("address")) is not None:
        showing.follow_address(address)
