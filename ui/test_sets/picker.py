"""Choosing, making and deleting a test set, and adding a run to one."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

import streamlit as st

from engine.agents.examples import sample_cases
from engine.errors import UserError
from engine.events import AnyEvent, End, Start
from engine.log import narration, unsourced
from engine.spec import AgentSpec
from engine.test_sets.cases import Columns, case, cases_in
from engine.test_sets.sets import set_name
from ui.server import workspace
from ui.test_sets.case_files import read_cases
from ui.widgets import menus, messages
from ui.widgets.binding import BoundValues


def show(agent: AgentSpec | None) -> str | None:
    names, form = workspace().tests.names(), _form()
    if agent and (path := sample_cases(agent.name)) and set_name(agent.name, "samples") not in names.values():
        st.button("Add its sample test set", type="primary", on_click=_add_samples, args=[agent, path])
    if menus.has_gone(form.values.get("set"), names, "test set"):
        del form.values["set"]
    if not names:
        st.write(
            "A test set is a list of tasks with their expected results. It shows whether a change made an agent better."
        )
        _name_form()
        return None
    form.values.setdefault("set", next(iter(names)))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox("Test set", width=320, **form.widget("set", choices=names))
        if st.button("New test set"):
            st.dialog("New test set")(_name_form)()
        if st.button("Delete", key=f"delete_{form.values['set']}", type="tertiary"):
            _confirm(form.values["set"], names[form.values["set"]])
    return str(form.values["set"])


def add_run(events: Sequence[AnyEvent]) -> None:
    """Inside the Share dialog."""
    tests, end = workspace().tests, events[-1]
    with st.form("as_case", border=False):
        names = list(tests.names().values()) or ["My tests"]
        name = st.selectbox("Test set", names, accept_new_options=True, help="Choose one, or type a new name.")
        answer = end.answer if isinstance(end, End) else ""
        expected = st.text_area(
            "Expected", answer, height=68, help="Keep only the words that any right answer must hold."
        )
        if caution := narration.no_source(unsourced.in_log(events)):
            st.warning(messages.as_typed(caution))
        if st.form_submit_button("Add the case"):
            with messages.problems_at("as_case"):
                start, output = cast(Start, events[0]), end.output if isinstance(end, End) else None
                files = [one.file.name for one in start.attachments]
                new = case(start.task, expected or "", inputs=start.inputs, fields=output, attachments=files)
                for file in files:
                    _check_in_library(file)
                _form().values["set"] = set_id = tests.named(name or "")
                st.success(
                    "It is added. Each agent's Test tab has the set."
                    if tests.add(set_id, [new])
                    else "That case is there already."
                )
    messages.show_problem("as_case")


def _check_in_library(name: str) -> None:
    try:
        workspace().inventory.collections.pinned_one(name)
    except UserError:
        raise UserError(f"A case takes its attachments from the Library. Add “{name}” there first.") from None


def _add_samples(agent: AgentSpec, path: Path) -> None:
    tests, records = workspace().tests, read_cases(path.name, path.read_bytes(), agent)
    _form().values["set"] = set_id = tests.named(set_name(agent.name, "samples"))
    tests.add(set_id, cases_in(records.columns, records.rows, Columns.among(records.columns, agent)))
    st.session_state["tests_next_tab"] = "Cases"


def _form() -> BoundValues:
    form: BoundValues = st.session_state.setdefault("tests_form", BoundValues({}))
    return form


def _name_form() -> None:
    with st.form("set_name", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", max_chars=80, placeholder="Handbook questions", width=320)
        if st.form_submit_button("Make a test set", type="primary"):
            with messages.problems_at("set_name"):
                _form().values["set"] = workspace().tests.create(name)
                st.session_state["tests_next_tab"] = "Cases"
                st.rerun()
    messages.show_problem("set_name")


@st.dialog("Delete this test set?")
def _confirm(set_id: str, name: str) -> None:
    st.text(f"“{name}”, its cases and its results are removed for good. Their runs stay on the Runs page.")
    if st.button("Yes, delete", type="primary"):
        with messages.problems_at("set_deletion"):
            workspace().tests.delete(set_id)
            _form().values.pop("set", None)
            st.rerun()
    messages.show_problem("set_deletion")
