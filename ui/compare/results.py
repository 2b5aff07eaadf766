"""Runs side by side, and once they have ended, their figures and prompts."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from engine.analysis import comparison
from engine.analysis.comparison import LETTERS, Lane
from engine.events import AnyEvent
from engine.log import narration, unsourced
from engine.records import GOING, RunSummary
from engine.support.text import duration, one_line
from ui import components
from ui.interventions import questions
from ui.run_view import mount, tickets
from ui.run_view.markdown import unmarked
from ui.run_view.patch import item_id
from ui.server import workspace
from ui.tools import preview
from ui.widgets import charts, messages

_MEASURES: dict[str, Callable[[Lane], tuple[float, str]]] = {
    "Steps": lambda lane: (lane.spent.steps, f"{lane.spent.steps:,}"),
    "Tokens": lambda lane: (lane.spent.tokens, f"{lane.spent.tokens:,}"),
    "Cost": lambda lane: (lane.spent.cost_usd or 0, narration.cost(lane.start, lane.spent.cost_usd)),
    "Time": lambda lane: (lane.seconds, duration(lane.seconds)),
}


def show(runs: Sequence[RunSummary], on_request: Callable[[Any], None]) -> None:
    logs = [unsourced.marked(workspace().runs.events(run.id)) for run in runs]
    lanes = comparison.lanes(logs, [run.agent_version for run in runs])
    waiting = list(map(questions.oldest, runs))
    with st.container(gap="xsmall"):
        for lane, question in [(lane, q) for lane, q in zip(lanes, waiting, strict=True) if q and not q.is_pause][:1]:
            messages.quiet(f"{lane.name} is waiting for you.", "waiting_lane")
            questions.show(question)
        questions.show_problem()
    together = ",".join(run.id for run in runs)
    about = [mount.standing(run, q) | {"name": lane.name} for run, q, lane in zip(runs, waiting, lanes, strict=True)]
    data = {
        "run": together,
        "ticket": tickets.issue(workspace().member, together),
        "lanes": json.dumps(about),
        "parting": _parting(lanes, logs),
    }
    components.mount("run_view/lanes", "lanes", data, on_request)
    if not any(run.status in GOING for run in runs):
        _figures(lanes)
        _prompts(lanes)


def _parting(lanes: Sequence[Lane], logs: Sequence[Sequence[AnyEvent]]) -> str | None:
    """The row at which a fork leaves its original, when those two are compared."""
    for lane in lanes if len(lanes) == 2 else ():
        for log in logs:
            if (fork := lane.start.fork) and lane.start.parent == log[0].run:
                event = log[fork.at - 1]
                return item_id("step" if event.type == "request" else event.type, event.path)
    return None


def _figures(lanes: Sequence[Lane]) -> None:
    st.subheader("Results")
    rows = [[lane.name, _outcome(lane), *(measure(lane)[1] for measure in _MEASURES.values())] for lane in lanes]
    preview.table(["Lane", "Answer", *_MEASURES], rows)
    for lane in lanes:  # Under the table, whose cells cut long text short.
        if lane.end and lane.end.unsourced:
            st.warning(messages.as_typed(f"{lane.name[0]} · {narration.no_source(lane.end.unsourced)}"))
    charts.side_by_side(
        *(
            charts.bars(title, [(lane.name[0], *measure(lane)) for lane in lanes])
            for title, measure in _MEASURES.items()
        )
    )
    if any(lane.start.fork for lane in lanes):
        st.caption(
            "A what-if run's steps, tokens and time include those that it copied. Its cost is only what it added."
        )


def _outcome(lane: Lane) -> str:
    status = narration.STATUS_WORDS[lane.end.reason if lane.end else "interrupted"]
    return one_line(unmarked(lane.end.answer), 200) if lane.end and lane.end.answer else f"No answer: {status.lower()}"


def _prompts(lanes: Sequence[Lane]) -> None:
    if len(lanes) > 1:
        st.subheader("How the prompts differ")
        for tab, letter, lane in zip(
            st.tabs([f"A against {b}" for b in LETTERS[1 : len(lanes)]]), LETTERS[1:], lanes[1:], strict=False
        ):
            if difference := comparison.prompt_difference(lanes[0], lane):
                tab.caption(f"Lines with − were sent only in A. Lines with + were sent only in {letter}.")
                tab.code(difference[:50_000], language="diff", wrap_lines=True)
            else:
                tab.caption("Both were given the same instructions and tools.")
