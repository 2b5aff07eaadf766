"""Pause, Next step, Continue, and breakpoints."""

from contextlib import suppress
from typing import Any, cast

import streamlit as st

from engine.errors import UserError
from engine.events import Question, Start
from engine.records import GOING, Controls, RunSummary
from ui.editor import draft
from ui.interventions import questions
from ui.server import workspace
from ui.widgets import messages
from ui.widgets.binding import BoundValues


def for_new_run(stepping: bool) -> Controls:
    chosen = _form().values
    return Controls(
        stepping=stepping, before_tools=chosen["before_tools"] or [], after_failure=bool(chosen["after_failure"])
    )


def buttons(run: RunSummary, question: Question | None) -> None:
    """For a run that is going."""
    pause = question if question and question.is_pause else None
    if question and question.step and question.step.is_yours:
        return
    if not (pause or workspace().runs.controls(run.id).stepping):
        st.button("Pause", key="pause", shortcut="P", on_click=_pause, args=[run.id])
        return
    can_take = bool(pause and pause.step)
    st.button("Take over", disabled=not can_take, on_click=questions.take_over, args=[pause])
    st.button("Next step", key="next", shortcut="N", disabled=not pause, on_click=questions.go_on, args=[pause, True])
    st.button("Continue", key="continue", shortcut="G", on_click=_continue, args=[run.id, pause])


def breakpoints(run: RunSummary | None) -> None:
    form, going = _form(), run if run and run.status in GOING else None
    if going:
        form.values.update(workspace().runs.controls(going.id).model_dump(include=set(form.values)))
    chosen = len(form.values["before_tools"] or []) + bool(form.values["after_failure"])
    if not st.session_state.get("breakpoints"):  # A new label would close it.
        st.session_state["breakpoints_label"] = f"Breakpoints ({chosen})" if chosen else "Breakpoints"
    popover = st.popover(st.session_state["breakpoints_label"], key="breakpoints", on_change="rerun")
    if not popover.open:
        return

    def tied(name: str) -> dict[str, Any]:
        def take(value: Any) -> None:
            form.values[name] = value
            if going:
                _change(going.id, **{name: value})

        return form.widget(name, take=take)

    with popover:
        titles = list(dict.fromkeys([*_tool_titles(going), *form.values["before_tools"]]))
        st.pills(
            "Pause before it uses",
            titles,
            selection_mode="multi",
            format_func=messages.as_typed,
            wrap=True,
            **tied("before_tools"),
        )
        st.checkbox("Pause after a tool fails", **tied("after_failure"))


def _form() -> BoundValues:
    form: BoundValues = st.session_state.setdefault(
        "breakpoint_form", BoundValues({"before_tools": [], "after_failure": False})
    )
    return form


def _tool_titles(run: RunSummary | None) -> list[str]:
    if run:
        start = cast(Start, workspace().runs.events(run.id)[0])
        return [tool.title for member in start.everyone() for tool in member.tools]
    with suppress(UserError):  # Run says what is wrong with the form.
        return workspace().agents.tool_titles(draft.current().spec(), draft.current().saved)
    return []


def _change(run_id: str, **changes: Any) -> None:
    with messages.problems_at("run"):
        workspace().runs.control(run_id, **changes)


def _pause(run_id: str) -> None:
    _change(run_id, stepping=True)
    if not messages.problem("run"):
        messages.toast("The run will pause before its next step.")


def _continue(run_id: str, pause: Question | None) -> None:
    if pause:
        questions.go_on(pause, keep_stepping=False)
        return
    _change(run_id, stepping=False)
    for reached in workspace().runs.questions(run_id):  # It may have paused since the page was drawn.
        if reached.is_pause and reached.step:
            questions.go_on(reached, keep_stepping=False)
