"""The part of the Use tab that runs an agent over a sheet: adding one, and matching its columns."""

import streamlit as st

from engine.errors import UserError
from engine.records import SavedAgent
from engine.settings.model_directory import NeedsDownload
from engine.sheets.sheet import Matching, Sheet, shown
from engine.support.text import count
from engine.support.validation import checked
from ui.server import workspace
from ui.settings import model_download
from ui.sheets import progress
from ui.sheets.reading import SheetFile, read_sheet
from ui.tools import preview, uploads
from ui.widgets import messages, numbers
from ui.widgets.numbers import Number

_PLACE = "sheet"
_MOST_LISTED = 20
_AT_ONCE = Number("Rows at a time", 1, 64, is_whole=True)
_CALLS = {"ask": "Ask me, under Waiting for you", "approve": "Approve them all", "deny": "Deny them all"}


def show(agent: SavedAgent) -> None:
    state, key = st.session_state, f"sheet_file_{agent.id}"
    if file := state.get(key):
        _matching(agent, file, key)
    else:
        sheets = dict(zip(range(_MOST_LISTED), workspace().sheets.of_agent(agent.id), strict=False))
        if sheets and not state.get(f"adding_{key}"):
            _chosen(agent, list(sheets.values()), key)
        else:
            _adding(agent, key, can_go_back=bool(sheets))
    messages.show_problem(_PLACE)


def _adding(agent: SavedAgent, key: str, can_go_back: bool) -> None:
    st.write("The agent does one task for each row. You get the same sheet back, with its answers in new columns.")
    for file in uploads.dropped("A CSV, Excel, ODS or JSONL file", _PLACE, max_upload_size=50)[:1]:
        with messages.problems_at(_PLACE), st.spinner("Reading…"):
            st.session_state[key] = read_sheet(file.name, file.getvalue(), agent.spec)
        uploads.done(_PLACE)
    if can_go_back:
        st.button("Back to your sheets", type="tertiary", on_click=st.session_state.pop, args=[f"adding_{key}", None])


def _chosen(agent: SavedAgent, sheets: list[Sheet], key: str) -> None:
    labels = {one.id: f"{len(sheets) - n}. {one.plan.heading.name}" for n, one in enumerate(sheets)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "Sheet", labels, format_func=labels.__getitem__, width=320, key=f"sheet_{sheets[0].id}_{len(sheets)}"
        )
        st.button("Add another sheet", on_click=st.session_state.update, kwargs={f"adding_{key}": True})
        if st.button("Delete", key="delete_sheet", type="tertiary"):
            _confirm(chosen, labels[chosen])
    sheet = next(one for one in sheets if one.id == chosen)
    if sheet.plan.version != agent.version:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"This sheet is done by version {sheet.plan.version}, so that all its rows are alike.")
            st.button(f"Start it again with version {agent.version}", on_click=_again, args=[sheet, key])
    progress.show(sheet.id, _PLACE)


def _again(sheet: Sheet, key: str) -> None:
    st.session_state[key] = SheetFile(sheet.plan.heading, [row.cells for row in workspace().sheets.rows(sheet)], [])
    st.session_state[f"matching_{key}"] = sheet.plan.matching


def _matching(agent: SavedAgent, file: SheetFile, key: str) -> None:
    names, state = file.heading.columns, st.session_state
    guess: Matching = state.get(f"matching_{key}") or Matching.guessed(agent.spec, names)
    messages.title(f"{file.heading.name}: {count(len(file.rows), 'row')}", "sheet_name")
    for note in file.notes:
        st.warning(messages.as_typed(note))
    preview.table(names[:12], [list(map(shown, row[:12])) for row in file.rows[:3]])

    def column(label: str, usual: str | None, help: str | None = None) -> str | None:
        index = names.index(usual) + 1 if usual in names else 0
        options = [None, *names]
        return st.selectbox(label, options, index, lambda name: name or "No column", help=help, width=220)

    with st.container(horizontal=True):
        task_column = column("The task is in", guess.task_column)
        inputs = {
            field.name: column(messages.as_typed(f"“{field.name}” is in"), guess.inputs.get(field.name))
            for field in agent.spec.inputs
        }
        help = "A column that names files in your Library, with ; between several."
        attachments = column("Attachments are named in", guess.attachment_column, help)
    task = st.text_input("Words for every row (optional)", guess.task, placeholder="Sort this ticket.")
    with st.container(horizontal=True):
        _AT_ONCE.field("sheet_at_once", 4, width=130)
        calls = st.selectbox("Calls that need approval", _CALLS, format_func=_CALLS.__getitem__, width=280)
    given = {"task": task, "task_column": task_column, "attachment_column": attachments}
    given_inputs = {name: its for name, its in inputs.items() if its}

    def add() -> None:
        with messages.problems_at(_PLACE):
            numbers.check_all()
            matching = checked(Matching, {**given, "inputs": given_inputs}, "The sheet cannot be run")
            sheets, settings = workspace().sheets, {"at_once": _AT_ONCE.typed("sheet_at_once"), "calls": calls}
            try:
                sheets.create(
                    sheets.plan((agent.spec, agent), file.heading, file.rows, matching, **settings), file.rows
                )
            except NeedsDownload as needed:
                model_download.ask_for(needed.weights, _PLACE)
            else:
                model_download.dismiss()
                forget()

    def forget() -> None:
        for name in (key, f"adding_{key}", f"matching_{key}"):
            state.pop(name, None)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("See the likely cost", type="primary", on_click=add)
        st.button("Cancel", type="tertiary", on_click=forget)
    model_download.show(_PLACE, "Download", when_installed=add)


@st.dialog("Delete this sheet?")
def _confirm(sheet_id: str, name: str) -> None:
    st.text(f"“{name.partition(' ')[2]}” and its results are removed for good. Its runs stay on the Runs page.")
    if st.button("Yes, delete", type="primary"):
        try:
            workspace().sheets.delete(sheet_id)
        except UserError as error:
            st.error(messages.as_typed(str(error)))
        else:
            st.rerun()
