"""The Task field and its buttons."""

import time
from typing import cast

import streamlit as st

from engine.analysis.diagnosis import diagnose
from engine.events import Question, Start
from engine.records import GOING, RunSummary
from engine.settings.model_directory import NeedsDownload
from engine.values.supplies import Progress
from ui.classroom import following
from ui.editor import draft
from ui.interventions import questions
from ui.server import workspace
from ui.settings import model_download
from ui.studio import parts, selection, step_buttons
from ui.tools import picker, uploads
from ui.widgets import messages


class _NeedsBar(BaseException):
    """Not an `Exception`, which a file's reader would take for a fault in the file."""


def show(run: RunSummary | None, question: Question | None) -> None:
    with st.container(horizontal=True, vertical_alignment="top", gap="xsmall", wrap=False, key="task_row"):
        placeholder = "Type a task for the agent"
        st.text_area("Task", placeholder=placeholder, label_visibility="collapsed", **selection.task_widget())
        step_buttons.breakpoints(run)
        if run and run.status in GOING:
            step_buttons.buttons(run, question)
            st.button("Stop", key="stop", type="primary", on_click=_stop, args=[run.id])
        else:
            interrupted = run is not None and run.status == "interrupted"
            if run and interrupted:
                st.button("Resume", type="primary", on_click=_resume, args=[run.id])
            st.button("Step through", on_click=parts.updating(start), kwargs={"stepping": True})
            st.button("Run", key="run", type="secondary" if interrupted else "primary", on_click=parts.updating(start))
    with st.container(key="above_view"):  # Always there, so that the run view below keeps its place and its zoom.
        if st.session_state.pop("slow_start", False):
            _start_with_bar()
            st.rerun()
        following.switch(run)
        if not messages.show_problem("run") and run and (why := workspace().runs.why_interrupted(run)):
            st.warning(messages.as_typed(f"This is what interrupted the run. {why}"))
        uploads.show_outcome(picker.PLACE)
        model_download.show("studio", "Download and run", when_installed=_start_with_bar)
        if question:
            questions.show(question)
        questions.show_problem()
        _keep_to_packet(run, question)


def start(follow_up: str | None = None, stepping: bool = False) -> None:
    """Run the task, or go on from the run that is on show."""
    st.session_state["asked"] = follow_up, stepping
    deadline = time.monotonic() + uploads.SECONDS_WITHOUT_BAR

    def while_quick(text: str, share: float) -> None:
        if time.monotonic() > deadline:
            raise _NeedsBar

    try:
        _start(while_quick)
    except _NeedsBar:  # A callback has no place on the page to draw one.
        st.session_state["slow_start"] = True


def _start_with_bar() -> None:
    with uploads.progress_bar() as progress:
        _start(progress)


def _start(progress: Progress) -> None:
    current, (follow_up, stepping) = draft.current(), st.session_state.get("asked", (None, False))
    with messages.problems_at("run"):
        shown = selection.run()
        if shown and shown.status in GOING:  # A double click.
            return
        task, after = (follow_up, shown.id) if shown and follow_up is not None else (selection.task(), None)
        controls = step_buttons.for_new_run(stepping)
        try:
            selection.set_run(
                workspace().runs.start(current.spec(), task, current.origin, after, progress, controls).id
            )
            current.note_run()
            model_download.dismiss()
        except NeedsDownload as needed:
            model_download.ask_for(needed.weights, "studio")


def fix_and_run_again(finding_id: str) -> None:
    with messages.problems_at("run"):
        shown = selection.run()
        events = workspace().runs.events(shown.id) if shown else []
        finding = diagnose(events).get(finding_id) if events else None
        if not (shown and finding and finding.fix):
            return
        draft.change_to(finding.fix.applied_to(draft.current().spec()))
        messages.toast("The form has the fix. Save the agent to keep it.")
        began = cast(Start, events[0])
        if began.earlier and began.parent and not began.fork:
            selection.set_run(workspace().runs.summary(began.parent).id)
            return start(follow_up=began.task)
        selection.set_task(began.task)
        start()


def _keep_to_packet(run: RunSummary | None, question: Question | None) -> None:
    """A person who is the model sees no more than a model would, until the run is over or they ask to."""
    if question and question.step and question.step.is_yours:
        st.session_state["being_model"] = question.run
    if run and run.status in GOING and st.session_state.get("being_model") == run.id:
        with st.container(key="only_packet" if not st.session_state.get("peeking") else "peeking_at_run"):
            st.toggle("Show the whole run, which a model never sees", key="peeking")


def _stop(run_id: str) -> None:
    with messages.problems_at("run"):
        workspace().runs.stop(run_id)


def _resume(run_id: str) -> None:
    with messages.problems_at("run"):
        workspace().runs.resume(run_id)
