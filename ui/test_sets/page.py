"""A test set's cases, running them, and the results: on the Tests page, and on an agent's Test tab."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ui.assistants import improve
from ui.test_sets import cases, picker, results, setup
from ui.widgets import messages


def show(agent: setup.Agent | None = None) -> None:
    """Without `agent`, the person chooses one."""
    if (set_id := picker.show(agent and agent[0])) is None:
        return
    if tab_name := st.session_state.pop("tests_next_tab", None):
        st.session_state["tests_tab"] = tab_name
    parts: dict[str, Callable[[str], None]] = {
        "Cases": partial(cases.show, agent=agent and agent[0]),
        "Run": partial(setup.show, only=agent),
        "Results": results.show,
    }
    if agent:
        parts["Improve"] = partial(improve.show, agent=agent)
    for tab, draw in zip(st.tabs(list(parts), key="tests_tab", on_change="rerun"), parts.values(), strict=True):
        if tab.open:
            with tab:
                draw(set_id)
    messages.show_problem("tests")
