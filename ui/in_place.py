"""Changing a field's value without making a new field, which would take the browser two more frames.

A click that left the browser before the change arrived still carries the earlier values. It is known by them: a person
who goes back to an earlier value changes only that field, and the click then comes from the field's own part.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState, get_script_run_ctx


@dataclass
class _Field:
    shown: Any
    earlier: set[Any] = field(default_factory=set)


def show(value: Any, key: str) -> Callable[[], bool]:
    """Returns a test, for the field's callback, of whether the click was such a late one."""
    fields: dict[str, _Field] = st.session_state.setdefault("fields_in_place", {})
    this, part = fields.setdefault(key, _Field(value)), ThreadState.get().fragment_id
    if (before := st.session_state.get(key, this.shown)) != value:
        this.earlier |= {before, this.shown}
        st.session_state[key] = value
    this.shown = st.session_state.setdefault(key, value)

    def is_late() -> bool:
        reports = [(st.session_state.get(key, one.shown), one) for key, one in fields.items()]
        goes_back = [reported in one.earlier for reported, one in reports if reported != one.shown]
        context = get_script_run_ctx()
        is_from_here = context and part in (context.fragment_ids_this_run or ())
        return any(goes_back) and not (is_from_here and len(goes_back) == 1)

    return is_late
