"""The form that edits an agent. Its main parts fit one screen, and the rest is in one fold."""

from collections.abc import Callable

import streamlit as st

from ui.classroom import locked
from ui.editor import draft, fault_form, limits_form, model_picker, options_form, strategy_form
from ui.editor.draft import widget
from ui.studio import parts
from ui.tools import picker
from ui.widgets import messages
from ui.widgets.binding import with_text
from ui.widgets.folds import fold, is_open


def show() -> None:
    _part("instructions", _instructions, lambda: draft.values("instructions"))
    _part("tools", picker.show, picker.inputs)
    _part("strategy", strategy_form.show, strategy_form.inputs)
    _part("model", model_picker.show, lambda: draft.shared_values("model"))
    parts.part("guidance", options_form.guidance, lambda: (_locks(), draft.values("guidance")))
    _part("limits", limits_form.show, lambda: draft.values(*draft.BEHIND_LIMITS, "instructions"))
    parts.part("more", _rest, _rest_inputs)


def _part(name: str, draw: Callable[[], None], inputs: parts.Inputs) -> None:
    def show_or_lock() -> None:
        locked.show(name, draft.current()) if draft.current().is_locked(name) else draw()

    parts.part(name, show_or_lock, lambda: (_locks(), inputs()))


def _locks() -> object:
    return draft.current().handout and draft.current().token


def _rest_inputs() -> object:
    return draft.values() if is_open("more") else (_locks(), fault_form.reminder())


def _rest() -> None:
    is_locked = draft.current().is_locked
    if all(map(is_locked, ["tools", "strategy", "options"])):
        locked.show("options", draft.current())
    else:
        fold("More settings", "more", _more)
    if not is_locked("tools") and (reminder := fault_form.reminder()):
        st.warning(messages.as_typed(reminder))


def _instructions() -> None:
    placeholder = "Who the agent is, and how it should work."
    st.text_area(
        "Instructions (system prompt)", height=80, placeholder=placeholder, **with_text(widget("instructions"))
    )


def _more() -> None:
    is_locked = draft.current().is_locked
    if not is_locked("tools"):
        picker.show_settings()
    if not is_locked("strategy"):
        strategy_form.show_prompts()
    if is_locked("options"):
        locked.show("options", draft.current())
    else:
        options_form.show()
