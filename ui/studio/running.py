"""Starting the Studio's run, and steering it."""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, cast

import streamlit as st

from engine.agents.documents import document_of
from engine.analysis.diagnosis import diagnose
from engine.errors import UserError
from engine.events import Start
from engine.inventory.drafts import Draft
from engine.records import GOING, Controls
from engine.settings.model_directory import NeedsDownload
from engine.values.supplies import Progress
from engine.values.task import Task
from ui.interventions import questions
from ui.server import workspace
from ui.settings import model_download
from ui.studio import selection
from ui.tools import uploads
from ui.widgets import messages

_WANTED = "wanted_run"


@dataclass
class Wanted:
    draft: Draft
    task: Task
    controls: Controls
    after: str | None = None
    """The run that it follows up."""
    state: Literal["asked", "slow", "needs_model", "over"] = "asked"
    """A click can cut a start short at any call to Streamlit, and the next redraw then carries on from this."""


class _NeedsBar(BaseException):
    """Not an `Exception`, which a file's reader would take for a fault in the file."""


def ask_for(wanted: Wanted) -> None:
    st.session_state[_WANTED] = wanted


def start_if_quick() -> None:
    """Before the page is drawn, so that it shows the run at once."""
    deadline = time.monotonic() + uploads.SECONDS_WITHOUT_BAR

    def while_quick(text: str, share: float) -> None:
        if time.monotonic() > deadline:
            raise _NeedsBar

    if wanted := _wanted_in("asked"):
        try:
            _start(wanted, while_quick)
        except _NeedsBar:
            wanted.state = "slow"


def show_start() -> None:
    """Whatever holds the start up: files to prepare, or a model to download."""

    def when_installed() -> None:
        if waiting := _wanted_in("needs_model"):
            waiting.state = "asked"

    if wanted := _wanted_in("slow"):
        with uploads.progress_bar() as progress:
            _start(wanted, progress)
        st.rerun()
    model_download.show("studio", "Download and run", when_installed)


def fix_and_run_again(finding_id: str, wanted: Wanted) -> None:
    with selection.keeping_problems():
        shown = selection.run()
        events = workspace().runs.events(shown.id) if shown else []
        finding = diagnose(events).get(finding_id) if events else None
        if not (shown and finding and finding.fix):
            return
        fixed, began = (
            document_of(finding.fix.applied_to(workspace().drafts.spec(wanted.draft))),
            cast(Start, events[0]),
        )
        after = began.parent if began.earlier and not began.fork else None
        ask_for(Wanted(wanted.draft.model_copy(update={"document": fixed}), began.given, wanted.controls, after))
        selection.open_draft(
            wanted.draft.key, selection.current().tab, edited=fixed, task=None if after else began.task
        )
        messages.toast("The agent has the fix. Save it to keep it.")


def warm_up(draft: Draft) -> None:
    with suppress(UserError):
        workspace().runs.warm_up(workspace().drafts.runnable(draft)[0])


def steer(run_id: str, command: str, question_seq: int) -> None:
    """`question_seq` is that of the pause which the person saw."""
    runs = workspace().runs
    with selection.keeping_problems():
        pauses = [question for question in runs.questions(runs.summary(run_id).id) if question.is_pause]
        seen = next((pause for pause in pauses if pause.seq == question_seq), None)
        match command:
            case "stop":
                runs.stop(run_id)
            case "resume":
                runs.resume(run_id)
            case "pause":
                runs.control(run_id, stepping=True)
                messages.toast("The run will pause before its next step.")
            case "take_over" if seen:
                questions.take_over(seen)
            case "next" | "continue" if seen:
                questions.go_on(seen, keep_stepping=command == "next")
            case "continue":
                runs.control(run_id, stepping=False)
                for reached in runs.questions(run_id):  # It may have paused since the page was drawn.
                    if reached.is_pause and reached.step:
                        questions.go_on(reached, keep_stepping=False)


def set_breakpoints(run_id: str, chosen: dict[str, Any]) -> None:
    with selection.keeping_problems():
        wanted = Controls.model_validate(chosen).model_dump(exclude={"stepping"})
        workspace().runs.control(workspace().runs.summary(run_id).id, **wanted)


def _wanted_in(state: str) -> Wanted | None:
    wanted: Wanted | None = st.session_state.get(_WANTED)
    return wanted if wanted and wanted.state == state else None


def _start(wanted: Wanted, progress: Progress) -> None:
    space, chosen, shown = workspace(), selection.current(), selection.run()
    model_download.dismiss()
    chosen.problem = ""
    try:
        if not (shown and shown.status in GOING):  # Or else it is a second press.
            spec, origin = space.drafts.runnable(wanted.draft)
            chosen.run_id = space.runs.start(spec, wanted.task, origin, wanted.after, progress, wanted.controls).id
    except NeedsDownload as needed:
        model_download.ask_for(needed.weights, "studio")
        wanted.state = "needs_model"
        return
    except UserError as error:
        chosen.problem = str(error)
    wanted.state = "over"
