"""Showing text that came from people, models or files. Most Streamlit labels are Markdown, and would fetch images."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

import streamlit as st

from engine.errors import FieldErrors, UserError


def as_typed(text: str) -> str:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def title(text: str, key: str) -> None:
    st.container(key=f"title_{key}").text(text)


def quiet(text: str, key: str) -> None:
    st.container(key=f"quiet_{key}").text(text)


def when(moment: datetime) -> str:
    local = moment.astimezone()
    return f"{local.day} {local:%b %Y, %H:%M}"


@contextmanager
def problems_at(place: str) -> Iterator[None]:
    """Keep an error from a button's callback, for `show_problem` to show in the right place."""
    st.session_state.pop(f"problem_{place}", None)
    try:
        yield
    except UserError as error:
        st.session_state[f"problem_{place}"] = str(error)
        st.session_state[f"fields_{place}"] = error.problems if isinstance(error, FieldErrors) else {}


def field_problems(place: str) -> dict[str, str]:
    """For a form that shows each beside its field, in place of `show_problem`."""
    problems: dict[str, str] = st.session_state.pop(f"fields_{place}", {})
    if problems:
        st.session_state.pop(f"problem_{place}", None)
    return problems


def wrong(problem: str | None, key: str) -> None:
    if problem:
        st.container(key=f"wrong_{key}").text(problem)


def problem(place: str) -> str | None:
    kept: str | None = st.session_state.get(f"problem_{place}")
    return kept


def show_problem(place: str) -> bool:
    if kept := st.session_state.pop(f"problem_{place}", None):
        st.error(as_typed(kept))
    return bool(kept)


def toast(text: str) -> None:
    """Shown at the end of the next redraw, so that it outlives a rerun or a change of page."""
    st.session_state.setdefault("toasts", []).append(text)


def show_toasts() -> None:
    for text in st.session_state.pop("toasts", []):
        st.toast(as_typed(text))
