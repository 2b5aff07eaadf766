"""The course, one lesson, or the lesson editor."""

from urllib.parse import parse_qsl

import streamlit as st

from ui import components
from ui.learn import course, editor, live, place, screen


def show() -> None:
    here = place.current()
    if here:
        live.judge(here)
    verdict = here.verdict[1] if here and here.verdict else ""
    data = {"editing": editor.is_open(), "screen": here.key if here else "", "verdict": verdict}
    components.script("page/learn")(key="learn_helper", data=data, on_address_change=_follow_history)
    if editor.is_open():
        with st.container(key="wide_page"):
            editor.show()
    elif here:
        screen.show(here)
    else:
        with st.container(key="page"):
            course.show()


def _follow_history() -> None:
    if address := st.session_state["learn_helper"].get("address"):
        place.follow(dict(parse_qsl(address.removeprefix("?"))))
