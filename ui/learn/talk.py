"""The ready-made talk, to present here or to save."""

import streamlit as st

from engine.lessons.talk import talk
from ui import components
from ui.run_view.talk import script, slides
from ui.widgets import messages
from ui.widgets.download_button import download_button


def show() -> None:
    with st.container(border=True, gap="xsmall"):
        with st.container(gap=None):
            messages.title(talk().title, "talk")
            messages.quiet(
                "A five-minute talk for a business audience. Arrow keys and clickers step, and 1 to 4 jump to a part.",
                "talk",
            )
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(width=130):
                components.mount("run_view/talk", "talk", {"slides": slides()}, lambda _: None)
            download_button("Save as a web page", _page, "how-an-agent-works.html", "text/html")
        with st.expander("Speaker notes, for your own screen"):
            st.html(script())


def _page() -> str:
    from ui.sharing.page import page

    notes = f"<details><summary>Speaker notes, to print</summary>{script()}</details>"
    return page("run_view/talk", talk().title, {"data": {"slides": slides()}}, below=notes)
