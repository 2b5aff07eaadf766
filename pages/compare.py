"""One task in several lanes, or any stored runs, side by side."""

from collections.abc import Sequence

import streamlit as st

from engine.analysis.comparison import LETTERS
from engine.log.narration import STATUS_WORDS
from engine.records import GOING, RunSummary
from engine.support.text import one_line
from ui import frame
from ui.compare import lanes_form, results, shown
from ui.interventions import what_if
from ui.runs.listing import facts
from ui.server import workspace
from ui.studio import selection
from ui.widgets import messages

_MOST_OFFERED = 200


def show() -> None:
    if run_id := st.session_state.pop("open_lane", None):
        selection.show_run(run_id)
        st.switch_page(frame.page("Studio"))
    runs = shown.runs()
    with st.container(key="wide_page" if runs else "page", gap="xsmall" if runs else "small"):
        if runs:
            _heading(runs)
            results.show(runs, _from_the_lanes)
        else:
            st.title("Compare")
            fresh, stored = st.tabs(["Run a task in several ways", "Stored runs"])
            with fresh:
                lanes_form.show()
            with stored:
                _stored_runs()
    what_if.show()


def _heading(runs: Sequence[RunSummary]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Compare", width="content")
        st.text(one_line(" / ".join(dict.fromkeys(run.task for run in runs)), 160), width="stretch")
        st.button("New comparison", on_click=shown.set_runs, args=[[]])
        if going := [run.id for run in runs if run.status in GOING]:
            st.button("Stop", type="primary", on_click=_stop, args=[going])
    messages.show_problem("lanes")


def _stop(run_ids: list[str]) -> None:
    with messages.problems_at("lanes"):
        for run_id in run_ids:
            workspace().runs.stop(run_id)


def _stored_runs() -> None:
    labels = {run.id: _label(run) for run in workspace().history.newest(_MOST_OFFERED)}
    chosen = st.multiselect(
        "Two to four runs", labels, format_func=labels.__getitem__, max_selections=len(LETTERS), wrap=True
    )
    st.button("Compare them", type="primary", disabled=len(chosen) < 2, on_click=shown.set_runs, args=[chosen])


def _label(run: RunSummary) -> str:
    return " · ".join((one_line(run.task, 40), STATUS_WORDS[run.status], facts(run), run.id[:4]))


def _from_the_lanes(request: str | dict[str, str | int]) -> None:
    match request:
        case {"run": str(run_id), "whatIf": int(seq)}:
            what_if.ask(run_id, seq)
        case {"open": str(run_id)}:
            st.session_state["open_lane"] = run_id
