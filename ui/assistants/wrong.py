"""This is wrong: what the person says, the cause, one change, and how the agent does with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import streamlit as st

from engine.analysis.causes import TITLES, Cause
from engine.assistants.assistants import CORRECTION_BUDGET
from engine.assistants.correcting import Correction
from engine.assistants.job import Job
from engine.events import AnyEvent, End, Start
from engine.log import narration
from engine.settings.model_directory import NeedsDownload
from engine.spec import AgentSpec
from engine.support.text import count, one_line, paragraphs
from ui import frame
from ui.assistants import changes, progress
from ui.run_view import peek
from ui.run_view.markdown import unmarked
from ui.server import workspace
from ui.settings import model_download
from ui.studio import selection
from ui.widgets import messages
from ui.widgets.numbers import Number

TAB = "wrong"
_BUDGET = Number("Budget ($)", 0, 1000)
_MOST_BROKEN_SHOWN, _MOST_KEPT = 8, 10


@dataclass
class _Complaint:
    run_id: str
    right: str = ""
    what_is_off: str = ""
    budget: float = CORRECTION_BUDGET
    agent: AgentSpec | None = None
    job: Job[Correction] | None = None


_by_member: dict[str, dict[str, _Complaint]] = {}


def _complaints() -> dict[str, _Complaint]:
    """By run. They are the member's and not the tab's, since minutes of a model's work must outlast a reload."""
    return _by_member.setdefault(workspace().member, {})


def ask(run_id: str, right: str = "") -> None:
    """About a run that the Studio has on show. Work that was begun on it is still there."""
    run, complaints = workspace().runs.summary(run_id), _complaints()
    complaints[run.id] = complaints.pop(run.id, _Complaint(run.id, right, run.comment or ""))
    for oldest in list(complaints)[:-_MOST_KEPT]:
        complaints.pop(oldest, None)
    selection.current().tab = TAB


def go_to(run_id: str, right: str = "") -> None:
    """From another page."""
    selection.show_run(run_id)
    ask(run_id, right)
    st.switch_page(frame.page("Studio"))


def show() -> None:
    chosen = selection.current()
    st.button("‹ Back to the run", type="tertiary", on_click=selection.open_draft, args=[chosen.key, "watch"])
    complaint = _complaints().get(chosen.run_id or "")
    if not (complaint and selection.run()):
        return st.write("That run has been deleted.")
    events = workspace().runs.events(complaint.run_id)
    st.subheader("This is wrong")
    messages.title(one_line(cast(Start, events[0]).asked, 400), "complaint")
    if not (job := complaint.job):
        _answer(events, "It answered")
        return _form(complaint)
    is_over = job.finished.done()
    progress.show(job, TAB, lambda: None)
    if found := job.result:
        _cause(found.cause, complaint.run_id)
        _proposal(found, cast(AgentSpec, complaint.agent), events)
    if not is_over:
        return None
    if job.problem:
        st.error(messages.as_typed(job.problem))
    with st.container(horizontal=True, vertical_alignment="center"):
        if found and found.proposal:
            is_proved = found.is_mended is not False and found.others is not None and not found.broken
            label = "Accept the change" if is_proved else "Accept it anyway"
            st.button(
                label,
                type="primary" if is_proved else "secondary",
                on_click=_accept,
                args=[complaint, found.proposal.agent],
            )
        if found and found.is_mended is False and found.cause.kind in ("misread", "missed") and complaint.right:
            st.button("It is in no file. Add my answer", on_click=_begin, args=[complaint, True])
        st.button("Say it another way", on_click=setattr, args=[complaint, "job", None])
        progress.runs(job.run_ids, TAB)
        messages.quiet(progress.cost(job), TAB)


def _begin(complaint: _Complaint, is_missing: bool = False) -> None:
    draft, space = selection.draft(), workspace()
    with messages.problems_at(TAB):
        complaint.job, complaint.agent = None, space.drafts.spec(draft)
        agent, said = (complaint.agent, space.drafts.origin(draft)), (complaint.right, complaint.what_is_off)
        try:
            complaint.job = space.assistants.correct(complaint.run_id, agent, *said, complaint.budget, is_missing)
        except NeedsDownload as needed:
            model_download.ask_for(needed.weights, TAB)


def _form(complaint: _Complaint) -> None:
    with st.form(f"complaint_{complaint.run_id}", border=False):
        right = st.text_input("The right answer", complaint.right, placeholder="27 days")
        what_is_off = st.text_input(
            "Or what is off", complaint.what_is_off, placeholder="It should be shorter, and name the page"
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _BUDGET.field("correction_budget", complaint.budget, width=110)
            if st.form_submit_button("Find the cause", type="primary"):
                complaint.right, complaint.what_is_off = right, what_is_off
                with messages.problems_at(TAB):
                    complaint.budget = _BUDGET.typed("correction_budget")
                if not messages.problem(TAB):
                    _begin(complaint)
                if complaint.job:
                    st.rerun()
    messages.show_problem(TAB)
    st.caption(
        "Loopglass traces the cause, proposes one change, and runs the task again with it. "
        "The agent stays as it is until you accept."
    )
    model_download.show(TAB, "Download and go on", lambda: _begin(complaint))


def _answer(events: Sequence[AnyEvent], title: str) -> None:
    end = events[-1]
    with st.container(border=True, gap="xsmall"):
        st.caption(title)
        if isinstance(end, End) and end.answer is not None:
            st.text(paragraphs(unmarked(end.answer), narration.result_fields(end))[:1500])
        else:
            st.text(f"There is no answer. {end.why if isinstance(end, End) else ''}")


def _cause(cause: Cause, run_id: str) -> None:
    with st.container(border=True, gap="xsmall"):
        st.caption("The cause, in a model's opinion" if cause.by_model else "The cause, from the run's log")
        messages.title(TITLES[cause.kind], "cause")
        st.text(cause.text)
        if cause.quote:
            st.container(key="quoted").text(f"“{cause.quote}”\n{cause.source}")
        if cause.at:
            st.button("Show the step", on_click=peek.ask, args=[run_id, cause.at])


def _proposal(found: Correction, agent: AgentSpec, events: Sequence[AnyEvent]) -> None:
    if found.proposal:
        with st.container(border=True, gap="xsmall"):
            st.caption("One change")
            st.text(found.proposal.what)
            if found.proposal.note:
                st.container(key="quoted_note").text(found.proposal.note)
            else:
                changes.show(agent, found.proposal.agent)
    if found.after:
        for column, run, title in zip(st.columns(2), (events, found.after), ("Before", "After"), strict=True):
            with column:
                _answer(run, title)
        if found.is_mended is None:
            st.info("Only you can tell whether that is right. Read it before you accept.")
        elif found.is_mended:
            st.success("With the change, the answer is right.")
        else:
            st.warning("The change did not mend it. Say it another way, or try a stronger model.")
    if found.broken:
        st.error(f"The change breaks {count(len(found.broken), 'other case')} that passed before.")
        for case, answer in found.broken[:_MOST_BROKEN_SHOWN]:
            got = f"Expected “{one_line(case.wanted, 80)}”, and now got “{one_line(answer, 140)}”."
            st.text(f"{one_line(case.asked, 140)}\n{got}")
    elif found.others:
        rest = f" {found.not_run:,} more were not run." * bool(found.not_run)
        st.success(f"It breaks none of the agent's {count(found.others, 'other case')}.{rest}")
    elif found.others == 0:
        st.caption("The agent has no other test cases, so nothing shows whether this breaks other answers.")
    if found.kept_in:
        st.caption(messages.as_typed(found.kept_in))


def _accept(complaint: _Complaint, new: AgentSpec) -> None:
    changes.apply(cast(AgentSpec, complaint.agent), new)
    if complaint.job and complaint.job.result and complaint.job.result.after:
        selection.current().run_id = cast(Start, complaint.job.result.after[0]).run
    _complaints().pop(complaint.run_id, None)
    messages.toast("The agent has the change. Save keeps it, and Undo takes it back.")
