"""The daily cap, how long runs are kept, and tokens for the HTTP API."""

import streamlit as st

from engine.support.text import count, money
from ui.server import workspace
from ui.widgets import messages
from ui.widgets.numbers import Number

_CAP = Number("Daily cap ($)", 0, 1_000_000, may_be_empty=True)
_PERIOD = Number("Keep runs for (days)", 1, 36_500, is_whole=True, may_be_empty=True)


def spending() -> None:
    st.caption(
        "For all runs together. A run that would pass it stops. It starts again at midnight. Empty means no cap."
    )
    with st.form("daily_cap", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        _CAP.field("cap", workspace().settings.preferences.daily_cap, placeholder="No cap", width=180)
        if st.form_submit_button("Set the cap"):
            with messages.problems_at("daily_cap"):
                _change("daily_cap", _CAP.typed("cap"))
        st.text(f"Spent today: {money(workspace().spending.today())}")
    messages.show_problem("daily_cap")


def keeping() -> None:
    st.caption("Starred runs always stay. `loopglass backup` saves everything, also while Loopglass is running.")
    with st.form("keep_days", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        _PERIOD.field("period", workspace().settings.preferences.keep_days, placeholder="For good", width=180)
        is_set = st.form_submit_button("Set the period")
    if is_set:
        with messages.problems_at("keep_days"):
            if (days := _PERIOD.typed("period")) and (doomed := len(workspace().history.expired(days))):
                _confirm(days, doomed)
            else:
                _change("keep_days", days)
    messages.show_problem("keep_days")


@st.dialog("Delete older runs?")
def _confirm(days: int, doomed: int) -> None:
    st.text(f"This deletes {count(doomed, 'run')} now, for good, and others as they pass {count(days, 'day')}.")
    if st.button("Yes, delete", type="primary"):
        _change("keep_days", days)
        with st.spinner("Deleting…"), messages.problems_at("keep_days"):
            workspace().run_maintenance()
        st.rerun()


def _change(name: str, value: float | None) -> None:
    with messages.problems_at(name):
        with workspace().settings.changing() as preferences:
            setattr(preferences, name, value)
        messages.toast("Saved.")


def tokens() -> None:
    kept = workspace().tokens

    def make() -> None:
        with messages.problems_at("token"):
            st.session_state.update(new_token=kept.create(st.session_state["token_name"]), token_name="")

    st.caption("A token lets a program run your agents over HTTP. Each agent's Use tab has examples.")
    for token in kept.all():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"{token.name} · {messages.when(token.created_at)}", width="stretch")
            st.button(
                "Revoke", key=f"revoke_{token.hash[:12]}", type="tertiary", on_click=kept.revoke, args=[token.hash]
            )
    if new := st.session_state.pop("new_token", None):
        st.success("Copy it now. It is not shown again.")
        st.code(new, language=None, wrap_lines=True)
    with st.form("token", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Token's name", placeholder="Helpdesk", max_chars=80, key="token_name", width=260)
        st.form_submit_button("Make a token", on_click=make)
    messages.show_problem("token")
