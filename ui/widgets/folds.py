"""Parts of a form that are folded away."""

from collections.abc import Callable

import streamlit as st


def fold(label: str, name: str, draw: Callable[[], None], starts_open: bool = False) -> None:
    """Its widgets are made only while it is open, which keeps every other click quick."""
    expander = st.expander(label, starts_open, key=f"fold_{name}", on_change="rerun")
    if expander.open:
        with expander:
            draw()
