"""A part of a page that draws itself again on a timer."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine.errors import UserError
from ui import frame

Arguments = ParamSpec("Arguments")


def every(seconds: float | None, draw: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """If the sign-in ends or the database goes away between two ticks, the whole page says so, once."""

    @wraps(draw)
    def tick(*arguments: Arguments.args, **options: Arguments.kwargs) -> None:
        try:
            draw(*arguments, **options)
        except UserError as error:
            if (context := get_script_run_ctx()) and context.fragment_ids_this_run:
                st.rerun()
            frame.show_fault(error)

    return st.fragment(tick, run_every=seconds)
