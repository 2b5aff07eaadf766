"""A test set's cases: typing them in, reading them from a file, and changing them."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from engine.errors import UserError
from engine.spec import AgentSpec
from engine.support.text import count, one_line
from engine.test_sets.cases import Case, Columns, case, cases_in
from tool_library.tables.records import Records
from ui.server import workspace
from ui.test_sets.case_files import has_usual_names, read_cases
from ui.tools import preview, uploads
from ui.widgets import clickable, input_fields, messages, paging

_PLACE = "cases"


def show(set_id: str, agent: AgentSpec | None) -> None:
    state, tests = st.session_state, workspace().tests
    if chosen := state.pop("case_to_edit", None):
        _edit(set_id, chosen)
    with st.form("new_case", border=False):
        input_fields.show(agent.inputs if agent else (), "case")
        input_fields.show(agent.output if agent else (), "case_result", prefix="Expected ")
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            st.text_input("Task", placeholder="How many days of leave do staff get?", key="case_task")
            st.text_input("Expected", placeholder="Optional" if agent and agent.output else "27", key="case_expected")
            st.form_submit_button("Add", on_click=_add_typed, args=[set_id, agent])
    _from_file(set_id, agent)
    messages.show_problem(_PLACE)
    if cases := tests.get(set_id).cases:
        st.caption(f"{count(len(cases), 'case')}. The Run tab says how they are graded.")
        rows = map(_row, paging.page_of(cases, f"cases_page_{set_id}"))
        clickable.show(clickable.listing(rows), f"case_list_{set_id}", partial(_act, set_id))


def _row(one: Case) -> Iterator[str]:
    source = f" · From {one.source}" * bool(one.source)
    yield clickable.block(one_line(one.asked, 200), below=f"Expected: {one_line(one.wanted, 160)}{source}")
    if one.is_model_written:
        yield clickable.tag("Model-written", "action")
        yield clickable.button("Confirm", f"confirm {_name(one)}", "outlined")
    yield from (clickable.button(label, f"{label.lower()} {_name(one)}") for label in ("Edit", "Remove"))


def _name(one: Case) -> str:
    """Not its place in the list, which another case has once it is removed."""
    return hashlib.sha256(repr(one).encode()).hexdigest()[:16]


def _act(set_id: str, action: str, name: str) -> None:
    with messages.problems_at(_PLACE):
        for chosen in (one for one in workspace().tests.get(set_id).cases if _name(one) == name):
            if action == "edit":
                st.session_state["case_to_edit"] = chosen
            else:
                confirmed = chosen.model_copy(update={"is_model_written": False})
                workspace().tests.replace(set_id, chosen, confirmed if action == "confirm" else None)


def _add_typed(set_id: str, agent: AgentSpec | None) -> None:
    state = st.session_state
    with messages.problems_at(_PLACE):
        inputs = input_fields.typed(agent.inputs if agent else (), "case")
        fields = input_fields.typed(agent.output if agent else (), "case_result")
        workspace().tests.add(set_id, [case(state["case_task"], state["case_expected"], inputs=inputs, fields=fields)])
        state.update(case_task="", case_expected="")


def _from_file(set_id: str, agent: AgentSpec | None) -> None:
    more = ", or columns named like its inputs and result fields" * bool(agent and (agent.inputs or agent.output))
    label = f"Or upload CSV, Excel, ODS or JSONL, with the columns task and expected{more}"
    for file in uploads.dropped(label, _PLACE, max_upload_size=50)[:1]:
        with messages.problems_at(_PLACE):
            ways = {True: read_cases(file.name, file.getvalue(), agent)}  # By whether it has a row of names.
            if not has_usual_names(agent, ways[True].columns):
                with suppress(UserError):
                    ways[False] = read_cases(file.name, file.getvalue(), has_header=False)
            st.session_state["case_file"] = ways
        uploads.done(_PLACE)
    if ways := st.session_state.get("case_file", {}):
        with st.container(border=True):
            may_lack_names = ways.get(False, ways[True]) != ways[True]
            _mapping(
                set_id,
                agent,
                ways[not (may_lack_names and st.checkbox("The first row is a case, not the columns' names"))],
            )


def _mapping(set_id: str, agent: AgentSpec | None, records: Records) -> None:
    for note in records.notes:
        st.warning(messages.as_typed(note))
    names = records.columns
    found = Columns.among(names, agent)
    with st.container(horizontal=True):
        task, expected = (
            st.selectbox(f"{label} is in the column", names, names.index(usual) if usual else None, width=260)
            for label, usual in zip(("The task", "The expected result"), (found.task, found.expected), strict=True)
        )
    columns = replace(found, task=task, expected=expected)
    is_whole, used = (
        columns.has_task and columns.has_expected,
        (task, *found.inputs.values(), found.attachments, expected, *found.fields.values()),
    )
    shown = [names.index(name) for name in used if name] if is_whole else range(min(6, len(names)))
    preview.table([names[at] for at in shown], [[row[at] for at in shown] for row in records.rows[:3]])
    rows = [row for row in records.rows if not is_whole or columns.is_filled(dict(zip(names, row, strict=False)))]
    if blank := len(records.rows) - len(rows):
        st.warning(f"{count(blank, 'row')} with no task or no expected result will be left out.")

    def add() -> None:
        with messages.problems_at(_PLACE):
            cases = cases_in(names, rows, columns)
            added = workspace().tests.add(set_id, cases)
            repeats = f" {len(cases) - added:,} repeated a case that is here." * (added < len(cases))
            messages.toast(f"Added {count(added, 'case')}.{repeats}")
            del st.session_state["case_file"]

    with st.container(horizontal=True):
        st.button(f"Add {count(len(rows), 'case')}", type="primary", disabled=not is_whole, on_click=add)
        st.button("Cancel", type="tertiary", on_click=st.session_state.pop, args=["case_file", None])


@st.dialog("Edit a case")
def _edit(set_id: str, old: Case) -> None:
    with st.form("edited_case", border=False):
        task, expected = (
            st.text_area("Its task", old.task),
            st.text_area("Its expected result", old.expected, height=68),
        )
        inputs = {name: st.text_input(messages.as_typed(name), value) for name, value in old.inputs}
        fields = {name: st.text_input(messages.as_typed(f"Expected {name}"), value) for name, value in old.fields}
        if st.form_submit_button("Save", type="primary"):
            with messages.problems_at("edited_case"):
                workspace().tests.replace(
                    set_id, old, case(task, expected, "The case", inputs, fields, old.attachments)
                )
                st.rerun()
    messages.show_problem("edited_case")
