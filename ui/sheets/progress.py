"""One sheet: what it is likely to cost, how it is getting on, its rows, and its download."""

import itertools
import math
from functools import partial
from io import BytesIO
from typing import Any

import streamlit as st

from engine.log.narration import STATUS_WORDS
from engine.sheets.sheet import Row, Sheet, State, shown
from engine.sheets.sheets import TRIAL_ROWS, Estimate, Sheets
from engine.support.text import count, duration, money, one_line
from engine.values import fields
from ui import frame
from ui.run_view.markdown import unmarked
from ui.server import workspace
from ui.sheets import writing
from ui.studio import selection
from ui.test_sets.setup import BUDGET
from ui.widgets import clickable, messages, ticking
from ui.widgets.download_button import download_button

_ROWS_SHOWN = 25
_LEAST_BUDGET = 1


def show(sheet_id: str, place: str) -> None:
    if run_id := st.session_state.pop("sheet_run_pressed", None):
        with messages.problems_at(place):
            selection.show_run(run_id)
            st.rerun()
    is_going = workspace().sheets.is_going(sheet_id)
    if not is_going:
        _next_steps(workspace().sheets.get(sheet_id), place)
    ticking.every(1 if is_going else None, _standing)(sheet_id, is_going)


def _next_steps(sheet: Sheet, place: str) -> None:
    sheets, counts, key = workspace().sheets, sheet.counts, f"budget_{sheet.id}"
    estimate, left = sheets.estimate(sheet), sheet.size - sheet.done
    is_free = all(model.free for model in sheet.plan.start.models.values())

    def run(*which: Any) -> None:
        with messages.problems_at(place):
            sheets.run(sheet.id, None if is_free else BUDGET.typed(key), *which)

    if counts["queued"]:
        st.warning(messages.as_typed(f"{sheet.halted or 'Loopglass was closed.'} No finished row is lost."))
    if left:
        st.text(_likely(estimate, left, is_free, is_rest=bool(sheet.done)))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if (left or counts["failed"]) and not is_free:
            fitting = max(
                _LEAST_BUDGET, math.ceil(workspace().spending.in_batch(sheet.id) + 2 * (estimate.cost_usd or 0))
            )
            BUDGET.field(key, sheet.budget or fitting, width=150, help="It stops before it has spent more than this.")
        if counts["queued"]:
            st.button("Resume", type="primary", on_click=run)
        elif is_trial := not sheet.done and left > TRIAL_ROWS:
            st.button(f"Try {TRIAL_ROWS} rows", type="primary", on_click=run, args=["trial"])
        if counts["new"] and not counts["queued"]:
            label = f"Run the other {left:,}" if sheet.done else f"Run all {left:,}"
            st.button(label, type="secondary" if is_trial else "primary", on_click=run, args=["new"])
        if counts["failed"] and not counts["queued"]:
            st.button(f"Run the {count(counts['failed'], 'failed row')} again", on_click=run, args=["failed"])
        if sheet.done:
            _downloads(sheets, sheet, is_next=not left)


def _likely(estimate: Estimate, left: int, is_free: bool, is_rest: bool) -> str:
    rows = f"The other {count(left, 'row')}" if is_rest else f"The {count(left, 'row')}"
    takes = "" if estimate.seconds is None else f" and take about {_roughly(estimate.seconds)}"
    if is_free:
        return f"{rows} will cost nothing{takes.replace(' and', ', and')}."
    if estimate.cost_usd is None:
        return "The model's price is unknown, so the budget cannot count it. Enter it in Settings."
    basis = "going by those that have run" if takes else "going by their length. Trying a few gives a better figure"
    return f"{rows} will likely cost {money(estimate.cost_usd)}{takes}, {basis}."


def _roughly(seconds: float) -> str:
    return (
        f"{seconds / 3600:.1f} hours"
        if seconds > 5400
        else duration(round(seconds / 60) * 60 if seconds > 90 else max(1, round(seconds)))
    )


def _downloads(sheets: Sheets, sheet: Sheet, is_next: bool) -> None:
    heading = sheet.plan.heading

    def content(is_xlsx: bool) -> bytes:
        rows, file = writing.with_results(sheet, sheets.rows(sheet)), BytesIO()
        writing.write_xlsx(file, rows, len(heading.top) - 1) if is_xlsx else writing.write_csv(
            file, rows, heading.separator
        )
        return file.getvalue()

    name = f"{heading.name.rpartition('.')[0] or heading.name} with results"
    download_button(
        "Download XLSX",
        partial(content, True),
        f"{name}.xlsx",
        writing.XLSX,
        type="primary" if is_next else "secondary",
    )
    download_button("Download CSV", partial(content, False), f"{name}.csv", "text/csv")


def _standing(sheet_id: str, was_going: bool) -> None:
    space = workspace()
    if "sheet_run_pressed" in st.session_state or (was_going and not space.sheets.is_going(sheet_id)):
        st.rerun()
    sheet = space.sheets.get(sheet_id)
    failed, spent = sheet.counts["failed"], space.spending.in_batch(sheet_id)
    text = f"{sheet.done:,} of {count(sheet.size, 'row')} done{f', for {money(spent)}' * bool(spent)}."
    text += f" {failed:,} failed." * bool(failed)
    if was_going:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.progress(sheet.done / max(1, sheet.size), messages.as_typed(text))
            st.button("Stop", type="primary", on_click=space.sheets.stop, args=[sheet_id])
        if waiting := sum(one.origin == "sheet" and one.agent_id == sheet.plan.agent_id for one in space.inbox.all()):
            st.page_link(frame.page("Waiting for you"), label=f"Waiting for you: {count(waiting, 'row')}")
    elif sheet.done:
        st.text(text)
    only: list[State] = ["failed"] if failed and st.toggle("Only rows that failed", key="only_failed_rows") else []
    rows = list(
        itertools.islice(space.sheets.rows(sheet, *only or ("new", "queued", "answered", "failed")), _ROWS_SHOWN)
    )
    output = [field.name for field in sheet.plan.start.agent.output]
    table = clickable.table(["Row", "Result", *output], [_cells(sheet, row, output) for row in rows])
    clickable.show(table, "sheet_rows", lambda _, run_id: st.session_state.update(sheet_run_pressed=run_id))
    if (failed if only else sheet.size) > len(rows):
        st.caption(f"These are the first {len(rows)}. The download has them all.")


def _cells(sheet: Sheet, row: Row, output: list[str]) -> list[str]:
    own = dict(zip(sheet.plan.heading.columns, map(shown, row.cells), strict=False))
    asked = clickable.block(
        f"{row.number}. {one_line(' · '.join(own[name] for name in sheet.plan.matching.columns), 120)}"
    )
    if (result := row.result) is None:
        return [asked, clickable.tag("Begun" if row.run_id else "Not run yet", "ready"), *[""] * len(output)]
    label, look = STATUS_WORDS[result.ending], "answer" if row.state == "answered" else "failed"  # type: ignore[index]
    mark = clickable.button(label, f"open {row.run_id}", f"tag {look}") if row.run_id else clickable.tag(label, look)
    said = f"{one_line(unmarked(result.answer), 160)} {one_line(result.note, 240)}".strip()
    values = (one_line(fields.shown((result.output or {}).get(name)), 80) for name in output)
    return [asked, clickable.block(mark, below=said), *values]
