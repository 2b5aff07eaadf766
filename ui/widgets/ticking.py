"""A part of a page that draws itself again on a timer."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import streamlit as st

from engine.errors import UserError

Arguments = ParamSpec("Arguments")
_thread = threading.local()


def every(seconds: float | None, draw: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """If the sign-in ends or the database goes away between two ticks, the whole page says so, once."""
    is_drawn = False

    @wraps(draw)
    def tick(*arguments: Arguments.args, **options: Arguments.kwargs) -> None:
        nonlocal is_drawn
        _thread.has_ticked, is_alone, is_drawn = is_drawn, is_drawn, True
        try:
            draw(*arguments, **options)
        except UserError:
            if is_alone:
                st.rerun()
            raise

    return st.fragment(tick, run_every=seconds)


def begin_page() -> None:
    """Straight after a tick, Streamlit would draw the whole page in the ticking part's place. A rerun clears that."""
    if getattr(_thread, "has_ticked", False):
        _thread.has_ticked = False
        st.rerun()
