"""What stands between the picture and the task bar while there is something to answer or to know."""

from contextlib import suppress

import streamlit as st

from engine.agents.references import tools_in
from engine.errors import UserError
from engine.events import Question
from engine.inventory.inventory import file_choice
from engine.records import GOING, RunSummary
from ui.assistants import drafting
from ui.classroom import following
from ui.interventions import questions
from ui.server import workspace
from ui.studio import running, selection
from ui.tools import meaning_search
from ui.widgets import messages


def show(run: RunSummary | None, question: Question | None) -> None:
    following.switch(run)
    if problem := selection.current().problem:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.error(messages.as_typed(problem))
            st.button("Dismiss", type="tertiary", on_click=setattr, args=[selection.current(), "problem", ""])
    elif run and (why := workspace().runs.why_interrupted(run)):
        st.warning(messages.as_typed(f"This is what interrupted the run. {why}"))
    if not drafting.offer_download():
        running.show_start()
    drafting.show()
    is_calm = selection.current().tab == "build" and not drafting.is_on_show()
    if question:
        questions.show(question)
    elif is_calm and meaning_search.is_due(has_documents=True) and _has_documents():
        meaning_search.offer()
    questions.show_problem()
    if _is_being_model(run, question):
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            st.toggle("Show the whole run, which a model never sees", key="peeking")
            st.button("Let the room be the model", type="tertiary", on_click=_present)


def _present() -> None:
    chosen, st.session_state["peeking"] = selection.current(), True
    chosen.presents += 1
    selection.open_draft(chosen.key, "watch")


def hides_run(run: RunSummary | None, question: Question | None) -> bool:
    """A person who is the model sees no more than a model would, until the run is over or they ask to."""
    return _is_being_model(run, question) and not st.session_state.get("peeking")


def _is_being_model(run: RunSummary | None, question: Question | None) -> bool:
    if question and question.step and question.step.is_yours:
        st.session_state["being_model"] = question.run
    return bool(run and run.status in GOING and st.session_state.get("being_model") == run.id)


def _has_documents() -> bool:
    with suppress(UserError):  # The picture says what is wrong.
        uses = tools_in(workspace().drafts.spec(selection.draft()))
        references = {one for use in uses for one in file_choice(use).collections}
        collections = filter(None, map(workspace().inventory.collections.get, references))
        return any(meaning_search.is_document(file) for collection in collections for file in collection.files)
    return False
