"""The Studio is drawn in parts, so that a click draws again only those that it changes.

Each part is a Streamlit fragment, and names what it depends on. A callback that is wrapped in `updating` has the parts
that it changed drawn again. After any other that changes another part, the whole page is.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import ParamSpec

import streamlit as st
from streamlit.errors import StreamlitAPIException
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine.errors import UserError
from ui import frame
from ui.widgets import messages

Arguments = ParamSpec("Arguments")
Inputs = Callable[[], object]


@dataclass
class _Page:
    before_callback: Callable[[], None]
    after_redraw: Callable[[], None]
    drawn: dict[str, tuple[Inputs, str]] = field(default_factory=dict)
    """By part: what it depends on, and how that stood when it was drawn."""
    due: set[str] = field(default_factory=set)
    drawing: str = ""

    def outdated(self, besides: set[str]) -> set[str]:
        return {name for name, (inputs, then) in self.drawn.items() if name not in besides and repr(inputs()) != then}

    def draw(self, name: str, draw: Callable[[], None], inputs: Inputs) -> None:
        self.drawing = name
        self.due.discard(name)
        draw()
        self.drawn[name] = inputs, repr(inputs())


def begin(before_callback: Callable[[], None], after_redraw: Callable[[], None]) -> None:
    st.session_state["parts"] = _Page(before_callback, after_redraw)


def part(name: str, draw: Callable[[], None], inputs: Inputs) -> None:
    page: _Page = st.session_state["parts"]

    def show() -> None:
        if name not in page.drawn:
            return page.draw(name, draw, inputs)
        try:
            frame.keep_to_one_member()
            # Asked first, since drawing uses up a message that is shown once.
            if page.due <= {name} and page.outdated(besides={name}):
                st.rerun()
            page.draw(name, draw, inputs)
        except UserError:  # The sign-in has ended, or the database has gone. The whole page says so, once.
            st.rerun()
        if not page.due:
            page.after_redraw()
            messages.show_toasts()

    st.fragment(show, key=name)()


def updating(callback: Callable[Arguments, object]) -> Callable[Arguments, None]:
    """For a widget of the part that is being drawn."""
    page: _Page = st.session_state["parts"]
    name = page.drawing

    def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> None:
        page.before_callback()
        callback(*arguments, **options)
        if _is_only_click():
            with suppress(UserError, StreamlitAPIException):  # The latter if the page has been left.
                page.due = page.outdated(besides={name}) | {name}
                if len(page.due) > 1:
                    st.rerun([other for other in page.drawn if other in page.due])

    return call


def draw_only(name: str) -> None:
    """Ends a callback that has changed nothing in its own part."""
    if _is_only_click():
        with suppress(StreamlitAPIException):
            st.session_state["parts"].due = {name}
            st.rerun([name])


def _is_only_click() -> bool:
    """Naming parts would call off a click, or a change of page, that arrived together with this one."""
    context = get_script_run_ctx()
    return bool(context and len(context.fragment_ids_this_run or ()) == 1)
