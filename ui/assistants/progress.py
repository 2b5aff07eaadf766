"""What an assistant is doing, what it has cost, and the way to its runs."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from engine.assistants.job import Job
from engine.support.model_id import ModelId
from engine.support.text import money, one_line
from ui.run_view import peek
from ui.server import workspace
from ui.studio import selection
from ui.widgets import messages, ticking

_MOST_RUNS_LISTED = 12


def show(job: Job[Any], key: str, news: Callable[[], object]) -> None:
    """The whole page is drawn again when the job ends, or `news` gives something else."""
    if not job.finished.done():
        ticking.every(0.5, _going)(job, key, news, (job.stage, len(job.run_ids), news()))


def cost(job: Job[Any]) -> str:
    return f"{workspace().models.label(job.model)} · {money(job.spent)}"


def runs(run_ids: Sequence[str], key: str) -> None:
    found = list(filter(None, map(selection.summary_of, run_ids[-_MOST_RUNS_LISTED:])))
    if len(found) == 1 and st.button("See its run", type="tertiary", key=f"peek_{key}"):
        peek.ask(found[0].id)
        st.rerun()
    if len(found) > 1:
        names = {f"{n}. {messages.as_typed(one_line(run.agent_name, 50))}": run.id for n, run in enumerate(found, 1)}
        if chosen := st.menu_button("See its runs", list(names), type="tertiary", key=f"peeks_{key}"):
            peek.ask(names[chosen])
            st.rerun()


def _going(job: Job[Any], key: str, news: Callable[[], object], drawn: object) -> None:
    if job.finished.done() or (job.stage, len(job.run_ids), news()) != drawn:
        st.rerun()
    slow = " · This can take a few minutes." * ModelId.parse(job.model).is_local
    with st.container(horizontal=True, vertical_alignment="center"):
        st.container(key=f"working_{key}").text(f"{job.stage}… {cost(job)}{slow}")
        runs(job.run_ids, key)
        st.button("Stop", key=f"stop_{key}", on_click=job.stop)
