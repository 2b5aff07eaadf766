"""The ready-made talk."""

import streamlit as st

from engine.lessons.talk import talk
from ui import components
from ui.run_view.talk import script, slides
from ui.widgets import messages


def show() -> None:
    with st.container(border=True, gap="xsmall"):
        with st.container(gap=None):
            messages.title(talk().title, "talk")
            messages.quiet(
                "A five-minute talk for a business audience. Arrow keys and clickers step, and 1 to 4 jump to a part.",
                "talk",
            )
        with st.container(width=130):
            components.mount("run_view/talk", "talk", {"slides": slides()}, lambda _: None)
        with st.expander("Speaker notes, for your own screen"):
            st.html(script())
