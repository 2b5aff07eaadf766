"""Switches that make a tool go wrong, or hand its work to the person."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from engine.log.narration import FAULT_TITLES
from ui.editor import draft
from ui.studio import parts
from ui.tools import picker
from ui.tools.values import Values
from ui.widgets import messages
from ui.widgets.binding import BoundValues
from ui.widgets.folds import fold

_PLAYED = "played"
_CHOICES: Mapping[str, str] = {
    "": "Works as usual",
    _PLAYED: "I type its results",
    **{str(f): title for f, title in FAULT_TITLES.items()},
}


def show() -> None:
    if tools := picker.chosen():
        fold("Break it on purpose", "faults", lambda: _switches(tools))


def reminder() -> str:
    """Shown outside the fold, so that a broken tool is never a surprise."""
    changed = [f"{picker.title(key)} ({_CHOICES[_choice(s)]})." for key, s in picker.chosen().items() if _choice(s)]
    return " ".join(["On purpose:", *changed]) if changed else ""


def _switches(tools: dict[str, Values]) -> None:
    st.caption("See how the agent copes. The timeline labels each fault, and the model is not told.")
    for key, settings in tools.items():
        tied = BoundValues({key: _choice(settings)}, "fault", parts.updating).widget(key, take=partial(_take, settings))
        st.selectbox(messages.as_typed(picker.title(key)), _CHOICES, format_func=_CHOICES.__getitem__, **tied)
        if settings.get("fault"):
            st.checkbox("Only the first time", **draft.widget("tool_settings", key, "fault_once", unset=False))


def _choice(settings: Values) -> str:
    return _PLAYED if settings.get("played") else settings.get("fault") or ""


def _take(settings: Values, choice: str) -> None:
    settings.update(played=choice == _PLAYED or None, fault=choice if choice in FAULT_TITLES else None)
    if not settings["fault"]:
        settings.pop("fault_once", None)
