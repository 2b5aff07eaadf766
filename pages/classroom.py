"""The class: the teacher's desk, or a member's start page."""

import streamlit as st

from ui.classroom import following, handing_out, home, members, progress, rules_form
from ui.server import workspace
from ui.widgets import messages, ticking


def show() -> None:
    if workspace().is_owner:
        _for_teacher()
    else:
        _for_member()


def _for_teacher() -> None:
    parts = {
        "Invite": members.invite,
        "Members": members.show,
        "Rules": rules_form.show,
        "Share": handing_out.show,
        "Progress": progress.show,
        "Your sign-in": home.signing_in,
    }
    with st.container(key="page"):
        st.title("Class")
        for tab, draw in zip(st.tabs(list(parts), key="class_tab", on_change="rerun"), parts.values(), strict=True):
            if tab.open:
                with tab:
                    draw()


def _for_member() -> None:
    run_id, state = workspace().teachers_run(), st.session_state
    if run_id and state.get("following"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("‹ Stop following", type="tertiary", on_click=state.update, kwargs={"following": False})
            st.caption("This is your teacher's run. It changes when theirs does.")
        following.follow(run_id)
    else:
        with st.container(key="narrow_page"):
            st.title(messages.as_typed(f"Hello, {workspace().name}"))
            if run_id:
                with st.container(border=True, horizontal=True, vertical_alignment="center", key="question"):
                    st.text("Your teacher is showing a run.", width="stretch")
                    st.button("Follow", type="primary", on_click=state.update, kwargs={"following": True})
            home.show()
    with st.container(key="class_helper"):
        ticking.every(2, following.notice_changes)(run_id)
