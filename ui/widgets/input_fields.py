"""An agent's inputs as fields, for the pages that give it a task. The engine reads and checks what is typed."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import streamlit as st

from engine.spec import FieldSpec, InputField
from engine.values.fields import shown
from ui.widgets import messages

_WIDTH = 220


def show(fields: Sequence[FieldSpec], key: str, given: Mapping[str, Any] | None = None, prefix: str = "") -> None:
    if not fields:
        return
    with st.container(horizontal=True, gap="xsmall"):
        for field in fields:
            is_optional = isinstance(field, InputField) and not field.required
            label, text = messages.as_typed(f"{prefix}{field.name}"), shown((given or {}).get(field.name))
            common: dict[str, Any] = {"key": _key(key, field), "help": messages.as_typed(field.description) or None}
            hint = "Several, with ; between" if field.many else "Optional" * is_optional
            choices = ["", *(field.choices or ("Yes", "No"))]
            if field.type in ("choice", "yes_no") and not field.many:
                index = choices.index(text) if text in choices else 0
                st.selectbox(label, choices, index, lambda one: one or "—", width=_WIDTH, **common)
            elif field.type == "date" and not field.many:
                day, span = _day(text), (date(1900, 1, 1), date(2200, 1, 1))
                st.date_input(label, day, *span, format="YYYY-MM-DD", width=_WIDTH, **common)
            else:
                st.text_input(label, text, placeholder=hint, width=_WIDTH, **common)


def typed(fields: Sequence[FieldSpec], key: str) -> dict[str, str]:
    """Those that are filled in."""
    values = {field.name: st.session_state.get(_key(key, field)) for field in fields}
    return {name: str(value) for name, value in values.items() if value}


def examples(fields: Sequence[InputField]) -> dict[str, str]:
    return {field.name: field.example for field in fields if field.example}


def _key(key: str, field: FieldSpec) -> str:
    return f"input_{key}_{field.type}_{field.many}_{field.name}"


def _day(text: str) -> date | None:
    try:
        return date.fromisoformat(text)
    except ValueError:
        return None
