"""Previewing a file's tables, and correcting how it was read."""

import copy
from typing import Any

import streamlit as st

from engine.records import Collection, Upload
from engine.support.text import count
from tool_library.support.encodings import NAMES
from tool_library.tables.catalogue import TableInfo, quoted, without_advice
from tool_library.tables.corrections import Corrections, sheet_of
from tool_library.tables.headers import MOST_HEADER_ROWS
from tool_library.tables.load import tables_of
from tool_library.tables.query import run_query
from tool_library.tables.values import TITLES
from ui.server import workspace
from ui.tools import preview, uploads
from ui.widgets import messages
from ui.widgets.numbers import Number

_ROWS_SHOWN = 30

_LAST_ROW = Number("Names end in row", 0, 1_000_000, is_whole=True)
_DEPTH = Number("Rows of names", 1, MOST_HEADER_ROWS, is_whole=True)


def show(collection: Collection, upload: Upload) -> None:
    inventory = workspace().inventory
    tables = tables_of([inventory.blobs.file(upload.pinned())], inventory.supplies())
    infos = {table.name: table for table in tables.infos}
    table = infos[st.selectbox("Table", infos) if len(infos) > 1 else next(iter(infos))]
    rows = run_query(tables, f"SELECT * FROM {quoted(table.name)}", _ROWS_SHOWN, seconds=10).table
    messages.quiet(f"{table.name}, from {upload.name}: {count(table.rows, 'row')}", "preview")
    kinds = [TITLES[column.kind].partition(",")[0] for column in table.columns]
    preview.table([column.name for column in table.columns], rows.rows if rows else [], kinds)
    if table.notes:
        st.warning("  \n".join(messages.as_typed(without_advice(note)) for note in table.notes[:20]))
    settings = _corrections(table, upload)
    if settings is not None:
        with uploads.progress_bar() as progress:
            inventory.collections.correct(collection, upload, settings, progress)
        st.rerun(scope="fragment")


def _corrections(table: TableInfo, upload: Upload) -> dict[str, Any] | None:
    """The file's new settings, once the person asks for a change."""
    settings = copy.deepcopy(upload.settings)
    kinds = {column.name: column.kind for column in table.columns if not column.is_added}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        column = st.selectbox("Column", kinds)
        kind = st.selectbox("Its type", TITLES, list(TITLES).index(kinds[column]), format_func=TITLES.__getitem__)
        if kind != kinds[column]:
            settings.setdefault("types", {}).setdefault(table.sheet, {})[column] = kind
        if table.header_row is not None and not sheet_of(table.sheet):
            encodings = {"": "Automatic", **NAMES}
            present = list(encodings).index(settings["encoding"]) if settings.get("encoding") in NAMES else 0
            settings["encoding"] = st.selectbox("Encoding", encodings, present, format_func=encodings.__getitem__)
    with messages.problems_at("table_rows"):
        if table.header_row is not None:
            _rows(table, settings)
    if messages.show_problem("table_rows"):
        return None
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Apply", type="primary"):
            return {name: value for name, value in settings.items() if value}
        return {} if upload.settings and st.button("Undo my corrections", type="tertiary") else None


def _rows(table: TableInfo, settings: dict[str, Any]) -> None:
    """Which rows are names, and which are data."""
    present, key = Corrections.model_validate(settings), table.sheet

    def keep(setting: str, key: str, value: object, old: object) -> None:
        if value != old:
            settings.setdefault(setting, {})[key] = value

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        names = f"names_{key}_{table.header_row}_{table.header_depth}"
        _LAST_ROW.field(f"{names}_row", table.header_row, help="0 if no row has names.")
        _DEPTH.field(f"{names}_depth", table.header_depth)
        row, depth = _LAST_ROW.typed(f"{names}_row"), _DEPTH.typed(f"{names}_depth")
        if (row, depth) != (table.header_row, table.header_depth):
            settings.setdefault("header_rows", {})[key] = row
            settings.setdefault("header_depths", {})[key] = depth
        if table.totals or table.possible_totals:
            choices, old = _total_choices(table), present.totals_of(key)
            index = list(choices).index(old) if old in choices else 0
            keep("totals", key, st.selectbox("Total rows", choices, index, format_func=choices.__getitem__), old)
    if table.hidden_rows:
        is_on = present.without_hidden.get(key, False)
        keep(
            "without_hidden", key, st.checkbox(f"Leave out the {count(table.hidden_rows, 'hidden row')}", is_on), is_on
        )
    if (is_on := present.unsplit.get(sheet_of(key), False)) or table.shares_sheet:
        keep("unsplit", sheet_of(key), st.checkbox("Read the whole sheet as one table", is_on), is_on)


def _total_choices(table: TableInfo) -> dict[str, str]:
    if not table.totals:
        return {"found": "Keep in the table", "all": "Set aside"}
    unsure = {"all": f"Set aside, with {table.possible_totals:,} in doubt"} if table.possible_totals else {}
    return {"found": "Set aside", **unsure, "none": "Put back in the table"}
