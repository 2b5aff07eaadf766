"""A test set's cases: typing them in, reading them from a file, and changing them."""

import hashlib
from contextlib import suppress
from functools import partial

import streamlit as st

from engine.errors import UserError
from engine.support.text import count, one_line
from engine.test_sets.cases import Case, case, cases_in
from tool_library.tables.records import Records
from ui.server import workspace
from ui.test_sets.case_files import read_cases, usual_columns
from ui.tools import preview, uploads
from ui.widgets import clickable, messages, paging

_PLACE = "cases"


def show(set_id: str) -> None:
    state, tests = st.session_state, workspace().tests
    if chosen := state.pop("case_to_edit", None):
        _edit(set_id, chosen)
    with st.form("new_case", border=False), st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.text_input("Task", placeholder="How many days of leave do staff get?", key="case_task")
        st.text_input("Expected", placeholder="27", key="case_expected")
        st.form_submit_button("Add", on_click=_add_typed, args=[set_id])
    _from_file(set_id)
    messages.show_problem(_PLACE)
    if cases := tests.get(set_id).cases:
        st.caption(f"{count(len(cases), 'case')}. The Run tab says how they are graded.")
        rows = [
            [
                clickable.block(one_line(one.task, 200), below=f"Expected: {one_line(one.expected, 160)}"),
                *(clickable.button(label, f"{label.lower()} {_name(one)}") for label in ("Edit", "Remove")),
            ]
            for one in paging.page_of(cases, f"cases_page_{set_id}")
        ]
        clickable.show(clickable.listing(rows), f"case_list_{set_id}", partial(_act, set_id))


def _name(one: Case) -> str:
    """Not its place in the list, which another case has once it is removed."""
    return hashlib.sha256(repr((one.task, one.expected)).encode()).hexdigest()[:16]


def _act(set_id: str, action: str, name: str) -> None:
    with messages.problems_at(_PLACE):
        for chosen in (one for one in workspace().tests.get(set_id).cases if _name(one) == name):
            if action == "edit":
                st.session_state["case_to_edit"] = chosen
            else:
                workspace().tests.replace(set_id, chosen, None)


def _add_typed(set_id: str) -> None:
    state = st.session_state
    with messages.problems_at(_PLACE):
        workspace().tests.add(set_id, [case(state["case_task"], state["case_expected"])])
        state.update(case_task="", case_expected="")


def _from_file(set_id: str) -> None:
    for file in uploads.dropped(
        "Or upload CSV, Excel, ODS or JSONL, with the columns task and expected", _PLACE, max_upload_size=50
    )[:1]:
        with messages.problems_at(_PLACE):
            ways = {True: read_cases(file.name, file.getvalue())}  # By whether it has a row of names.
            if not all(usual_columns(ways[True].columns)):
                with suppress(UserError):
                    ways[False] = read_cases(file.name, file.getvalue(), has_header=False)
            st.session_state["case_file"] = ways
        uploads.done(_PLACE)
    if ways := st.session_state.get("case_file", {}):
        with st.container(border=True):
            may_lack_names = ways.get(False, ways[True]) != ways[True]
            _mapping(
                set_id, ways[not (may_lack_names and st.checkbox("The first row is a case, not the columns' names"))]
            )


def _mapping(set_id: str, records: Records) -> None:
    for note in records.notes:
        st.warning(messages.as_typed(note))
    names = records.columns
    with st.container(horizontal=True):
        task, expected = (
            st.selectbox(f"{label} is in the column", names, names.index(usual) if usual else None, width=260)
            for label, usual in zip(("The task", "The expected result"), usual_columns(names), strict=True)
        )
    shown = [names.index(name) for name in (task, expected) if name] if task and expected else range(min(6, len(names)))
    preview.table([names[at] for at in shown], [[row[at] for at in shown] for row in records.rows[:3]])
    rows = [row for row in records.rows if not (task and expected) or all(row[at].strip() for at in shown)]
    if blank := len(records.rows) - len(rows):
        st.warning(f"{count(blank, 'row')} with no task or no expected result will be left out.")

    def add() -> None:
        with messages.problems_at(_PLACE):
            cases = cases_in(names, rows, str(task), str(expected))
            added = workspace().tests.add(set_id, cases)
            repeats = f" {len(cases) - added:,} repeated a case that is here." * (added < len(cases))
            messages.toast(f"Added {count(added, 'case')}.{repeats}")
            del st.session_state["case_file"]

    with st.container(horizontal=True):
        st.button(f"Add {count(len(rows), 'case')}", type="primary", disabled=not (task and expected), on_click=add)
        st.button("Cancel", type="tertiary", on_click=st.session_state.pop, args=["case_file", None])


@st.dialog("Edit a case")
def _edit(set_id: str, old: Case) -> None:
    with st.form("edited_case", border=False):
        task, expected = (
            st.text_area("Its task", old.task),
            st.text_area("Its expected result", old.expected, height=68),
        )
        if st.form_submit_button("Save", type="primary"):
            with messages.problems_at("edited_case"):
                workspace().tests.replace(set_id, old, case(task, expected))
                st.rerun()
    messages.show_problem("edited_case")
