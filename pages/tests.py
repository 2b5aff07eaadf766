"""Test sets, for any agent."""

import streamlit as st

from ui.test_sets import page


def show() -> None:
    with st.container(key="page"):
        st.title("Tests")
        page.show()
