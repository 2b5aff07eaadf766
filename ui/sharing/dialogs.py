"""Share, and importing a run."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from engine.events import AnyEvent
from engine.records import GOING
from engine.runs.json_file import read_run, write_run
from engine.support.text import file_stem
from ui import frame
from ui.learn import editor
from ui.server import workspace
from ui.studio import selection
from ui.test_sets import picker
from ui.widgets import consent, messages
from ui.widgets.download_button import download_button
from ui.widgets.folds import fold

_KEY = "sharing"


def ask(run_id: str) -> None:
    st.session_state[_KEY] = run_id


def asked() -> object:
    return st.session_state.get(_KEY)


def show() -> None:
    if _KEY in st.session_state:
        _share(st.session_state[_KEY])


def _close() -> None:
    st.session_state.pop(_KEY, None)


@st.dialog("Share this run", on_dismiss=_close)
def _share(run_id: str) -> None:
    from ui.sharing.markdown import run_markdown
    from ui.sharing.page import run_page

    if not (run := selection.summary_of(run_id)):
        st.info("This run has been deleted.")
        return
    runs, stem = workspace().runs, file_stem(run.agent_name, "run")

    def events() -> list[AnyEvent]:
        """Read only when wanted, since a long run has thousands."""
        return runs.events(runs.summary(run_id).id)

    def content(write: Callable[[list[AnyEvent]], str]) -> str:
        return write(events())

    st.warning("The file holds the prompts and every tool result, with any text from your documents. It holds no keys.")
    for label, write, suffix, kind, about in (
        ("Web page", run_page, "html", "text/html", "With the player and Present. It works offline."),
        ("Markdown", run_markdown, "md", "text/markdown", "For a report."),
        ("JSON", write_run, "json", "application/json", "To import on another Runs page."),
    ):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            file = f"{stem}.{suffix}"
            download_button(label, partial(content, write), file, kind, width=130)
            st.caption(about)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if st.button("Make a lesson", width=130, disabled=run.status in GOING):
            _close()
            editor.begin(events())
            st.switch_page(frame.page("Learn"))
        st.caption("Add notes and questions to its steps.")
    fold("Add it to a test set", "add_to_set", lambda: picker.add_run(events()))


@st.dialog("Import a run")
def import_run() -> None:
    from ui.run_view.drawing import check_drawable

    if file := st.file_uploader("A run that was shared as JSON", max_upload_size=50):
        with messages.problems_at("run_file"):
            check_drawable(events := read_run(file.getvalue()))
            review = workspace().transfer.review_runs(events)
            if (granted := consent.granted(review, file.file_id)) is not None:
                selection.show_run(workspace().runs.adopt(workspace().transfer.screened_run(events, granted)))
                messages.toast(f"Imported the run. {consent.outcome(review, granted)}")
                st.switch_page(frame.page("Studio"))
    messages.show_problem("run_file")
