"""Mounting the editor, and hearing from it.

It reports what is on show, with a numbered list of the requests that it has not heard back about. A report may replace
another on its way, so none of them is lost, and none is acted on twice.
"""

import hashlib
import json
from collections.abc import Callable

import streamlit as st
from pydantic import BaseModel

from engine.events import Question
from engine.records import GOING, RunSummary
from engine.support.text import one_line
from engine.values.event_parts import Json
from ui import components
from ui.run_view import mount, tickets
from ui.server import workspace
from ui.studio import selection

_KEY = "editor"


class _Report(BaseModel):
    opening: str
    key: str
    visit: int
    tab: str
    task: str
    isBorrowed: bool
    requests: list[tuple[int, Json]]


def show(run: RunSummary | None, question: Question | None, hides_run: bool) -> None:
    space, chosen = workspace(), selection.current()
    data: Json = {
        "editorTicket": tickets.issue(space.member, tickets.EDITOR),
        "storage": hashlib.sha256(f"{space.home} {space.member}".encode(errors="replace")).hexdigest()[:16],
        "opening": json.dumps(chosen.opening),
        "key": chosen.key,
        "visit": chosen.visit,
        "heard": chosen.heard,
        "openTab": chosen.tab,
        "isBorrowed": chosen.is_borrowed,
        "hidesRun": hides_run,
        "presents": chosen.presents,
        "note": _reminder(),
        **(_about(run, question) if run else {"run": None}),
    }
    components.editor()(key=_KEY, data=data, on_report_change=lambda: None)


def _about(run: RunSummary, question: Question | None) -> Json:
    about = mount.standing(run, question)
    if run.status in GOING:
        pause = question if question and question.is_pause else None
        about |= {"controls": workspace().runs.controls(run.id).model_dump_json(), "isPaused": bool(pause)}
        about |= {"canTakeOver": bool(pause and pause.step), "isYours": bool(question and question.step and not pause)}
    return about


def _reminder() -> str:
    names = " and ".join(f"“{one_line(run.agent_name, 40)}”" for run in selection.left_going())
    return f"You left {names} running. To see or stop a run, choose its agent again or open Runs." if names else ""


def hear(on_request: Callable[[Json], None]) -> None:
    """Not in a callback, which the next report could cut short for good. Here, the next redraw tries again."""
    if not (sent := st.session_state.get(_KEY, {}).get("report")):
        return
    report, chosen = _Report.model_validate(sent), selection.current()
    if report.opening != chosen.opening.get("id"):  # It is about what was on show before.
        return
    if report.visit != chosen.visit:
        selection.move_to(report.key)
    chosen.is_unaddressed &= report.key == chosen.key
    chosen.key, chosen.visit, chosen.tab = report.key, report.visit, report.tab
    chosen.task, chosen.is_borrowed = report.task, report.isBorrowed
    for number, request in report.requests:
        if number > chosen.heard and report.opening == chosen.opening["id"]:
            on_request(request)
            chosen.heard = number if report.opening == chosen.opening["id"] else 0
