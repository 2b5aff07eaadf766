"""Describe it, and Help me write this. Both are asked for in the editor, and answer under the picture."""

from dataclasses import dataclass
from typing import Any, Literal

import streamlit as st

from engine.assistants.assistants import Described
from engine.assistants.job import Job
from engine.errors import UserError
from engine.inventory.drafts import Draft
from engine.settings.model_directory import NeedsDownload
from engine.spec import AgentSpec
from engine.support.text import count
from ui.assistants import changes, progress
from ui.server import workspace
from ui.settings import model_download
from ui.studio import selection
from ui.widgets import messages

_KEY = "drafting"
Kind = Literal["describe", "revise"]


@dataclass
class _Asked:
    kind: Kind
    words: str
    key: str
    """The draft's."""
    agent: AgentSpec
    job: Job[Any] | None = None
    """None while its model is not downloaded."""
    is_applied: bool = False


def ask(kind: Kind, words: str, draft: Draft) -> None:
    with selection.keeping_problems():
        asked: _Asked | None = st.session_state.get(_KEY)
        if asked and asked.job and not asked.job.finished.done():
            raise UserError("The last request is still being worked on. Wait for it, or stop it.")
        _begin(_Asked(kind, words, draft.key, workspace().drafts.spec(draft)))


def apply_if_ready() -> None:
    """Before the editor is drawn, so that the picture draws itself."""
    asked: _Asked | None = st.session_state.get(_KEY)
    if asked and _draft_of(asked) and not asked.is_applied and asked.key == selection.current().key:
        _use_draft(asked)


def offer_download() -> bool:
    asked: _Asked | None = st.session_state.get(_KEY)
    if not (asked and asked.job is None and model_download.is_asked_at(_KEY)):
        return False

    def when_installed() -> None:
        with selection.keeping_problems():
            _begin(asked)

    model_download.show(_KEY, "Download and go on", when_installed)
    return True


def is_on_show() -> bool:
    return bool(getattr(st.session_state.get(_KEY), "job", None))


def show() -> None:
    asked: _Asked | None = st.session_state.get(_KEY)
    if not (asked and (job := asked.job)):
        return
    is_over = job.finished.done()
    if described := _draft_of(asked):
        _drafted(asked, described, is_over)
    elif is_over and job.result:
        st.caption("Proposed instructions. What is struck out goes, and what is underlined is new.")
        changes.show(asked.agent, _revised(asked, job.result))
    if is_over and job.problem:
        st.error(
            messages.as_typed(f"The test cases could not be finished. {job.problem}" if described else job.problem)
        )
    if not is_over:
        return progress.show(job, _KEY, lambda: job.result is None)
    with st.container(horizontal=True, vertical_alignment="center"):
        if described and not asked.is_applied:
            st.button("Use it for the agent on show", type="primary", on_click=_use_draft, args=[asked])
        elif job.result and not described:
            is_elsewhere = asked.key != selection.current().key
            help = "This is for another agent. Choose that one first." if is_elsewhere else None
            st.button(
                "Accept", type="primary", disabled=is_elsewhere, help=help, on_click=_accept, args=[asked, job.result]
            )
        st.button("Dismiss", key="dismiss_drafting", on_click=st.session_state.pop, args=[_KEY, None])
        progress.runs(job.run_ids, _KEY)
        messages.quiet(progress.cost(job), _KEY)


def _begin(asked: _Asked) -> None:
    assistants = workspace().assistants
    st.session_state[_KEY] = asked
    model_download.dismiss()
    try:
        asked.job = (assistants.describe if asked.kind == "describe" else assistants.revise)(asked.words, asked.agent)
    except NeedsDownload as needed:
        model_download.ask_for(needed.weights, _KEY)


def _draft_of(asked: _Asked) -> Described | None:
    return asked.job.result if asked.job and asked.kind == "describe" else None


def _drafted(asked: _Asked, described: Described, is_over: bool) -> None:
    is_fresh = asked.is_applied and asked.key == selection.current().key  # Saving gives it another key.
    name = described.drafted.settings["name"]
    lines = [f"A model drafted “{name}”." + " Check it, then Save. Undo takes it back." * is_fresh]
    if is_over and described.cases:
        lines += [
            f"It wrote {count(len(described.cases), 'test case')} from your files, for you to confirm under Test."
        ]
    elif is_over and described.set_name:
        lines += ["It wrote no test case that the files bear out."]
    st.text(" ".join(lines))
    for note in described.drafted.notes:
        st.warning(messages.as_typed(note))


def _use_draft(asked: _Asked) -> None:
    """On the draft as it is by now, which may have gained files."""
    asked.is_applied = True
    with selection.keeping_problems():
        if described := _draft_of(asked):
            agent = workspace().drafts.spec(selection.draft())
            new = described.drafted.applied_to(agent)
            changes.apply(agent, new, selection.current().tab, new.example_task or None)


def _revised(asked: _Asked, instructions: str) -> AgentSpec:
    return asked.agent.model_copy(update={"instructions": instructions})


def _accept(asked: _Asked, instructions: str) -> None:
    changes.apply(asked.agent, _revised(asked, instructions))
    st.session_state.pop(_KEY, None)
