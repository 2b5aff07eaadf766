"""Test sets: their cases, running them, and the results."""

import streamlit as st

from ui.test_sets import cases, picker, results, setup
from ui.widgets import messages


def show() -> None:
    with st.container(key="page"):
        st.title("Tests")
        if (set_id := picker.show()) is None:
            return
        if tab_name := st.session_state.pop("tests_next_tab", None):
            st.session_state["tests_tab"] = tab_name
        parts = {"Cases": cases.show, "Run": setup.show, "Results": results.show}
        for tab, draw in zip(st.tabs(list(parts), key="tests_tab", on_change="rerun"), parts.values(), strict=True):
            if tab.open:
                with tab:
                    draw(set_id)
        messages.show_problem("tests")
