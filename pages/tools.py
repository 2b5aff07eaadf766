"""The catalogue of tools, the person's files, and what tools may reach."""

import streamlit as st

from ui.server import workspace
from ui.tools import catalogue, connections, files, opened


def show() -> None:
    opened.mount_script()
    with st.container(key="page"):
        if catalogue.show_open_tool():
            return
        st.title("Library")
        parts = {"Tools": catalogue.show, "Your files": files.show}
        parts |= {"Connections": connections.show} if workspace().is_owner else {}
        for tab, draw in zip(st.tabs(list(parts), key="tools_tab", on_change="rerun"), parts.values(), strict=True):
            if tab.open:
                with tab:
                    draw()
