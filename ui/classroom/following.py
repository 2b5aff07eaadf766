"""Letting the class follow the teacher's run, and following it."""

import sys

import streamlit as st

from engine.records import RunSummary
from ui import components
from ui.run_view import mount
from ui.server import feed, hosting, workspace


def switch(run: RunSummary | None) -> None:
    """For the teacher's Studio."""
    if not (hosting.is_shared and workspace().is_owner):
        return
    teaching = workspace().teaching
    st.session_state["class_follows"] = teaching.classroom.is_showing
    st.toggle(
        "Let the class follow the run on show, with its packets and files",
        key="class_follows",
        on_change=lambda: teaching.set_showing(st.session_state["class_follows"]),
    )
    if run:
        teaching.show_run(run.id)


def follow(run_id: str) -> None:
    run, now = workspace().watch(run_id).summary(), feed(run_id).since(sys.maxsize)
    data = mount.standing(run, None) | {"question": now["question"], "setting": "following"}
    components.mount("run_view/view", "run_view", data, lambda _: None)


def notice_changes(run_id: str | None) -> None:
    if workspace().teachers_run() != run_id:
        st.rerun()
