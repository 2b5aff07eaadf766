"""Improve, on the Test tab: setting a search going, and what it has found."""

from collections.abc import Iterator
from typing import cast

import streamlit as st

from engine.assistants import report
from engine.assistants.assistants import TRIES, Standing
from engine.assistants.improvement import Improvement, held_out_of
from engine.assistants.job import Agent
from engine.errors import UserError
from engine.settings.model_directory import NeedsDownload
from engine.spec import AgentSpec
from engine.support.text import count, money
from ui.assistants import changes, progress
from ui.server import workspace
from ui.settings import model_download
from ui.studio import selection
from ui.tools import preview
from ui.widgets import charts, messages, ticking
from ui.widgets.numbers import Number

_PLACE = "improve"
_BUDGET, _TRIES = Number("Budget ($)", 0, 100_000), Number("Changes to try", 1, 25, is_whole=True)
_LOOKED_BACK = 10


def show(set_id: str, agent: Agent) -> None:
    latest = next(_earlier(set_id, agent), None)
    if latest:
        ticking.every(1 if latest.is_going else None, _standing)(latest.id, latest.is_going)
        if latest.state.verdict:
            _conclusion(latest.state, agent)
    if not (latest and latest.is_going):
        with st.expander("Start again") if latest else st.container():
            _form(set_id, agent)
    messages.show_problem(_PLACE)


def _earlier(set_id: str, agent: Agent) -> Iterator[Standing]:
    assistants, (spec, saved) = workspace().assistants, agent
    for one in map(assistants.standing, list(assistants.improvements(set_id))[:_LOOKED_BACK]):
        if (saved and one.state.agent_id == saved.id) or (not one.state.agent_id and one.state.first.name == spec.name):
            yield one


def _form(set_id: str, agent: Agent) -> None:
    space = workspace()
    cases = space.tests.get(set_id)
    try:
        held_out = len(held_out_of(cases.cases))
    except UserError as error:
        st.info(messages.as_typed(str(error)))
        return
    st.write(
        f"Improve runs {count(len(cases.cases) - held_out, 'case')}, reads the failures, and tries other instructions, "
        f"tool descriptions, strategies and models. The other {held_out:,} are held out, and used once at the end, to "
        "see whether the best change really helps. The agent stays as it is until you accept."
    )
    if unconfirmed := sum(one.is_model_written for one in cases.cases):
        st.warning(f"Nobody has confirmed {count(unconfirmed, 'case')} that a model wrote. A wrong one misleads it.")

    def begin() -> None:
        with messages.problems_at(_PLACE):
            budget, tries = _BUDGET.typed("improve_budget"), _TRIES.typed("improve_tries")
            try:
                space.assistants.resume(space.assistants.improve(set_id, cases, agent, tries), budget)
            except NeedsDownload as needed:
                model_download.ask_for(needed.weights, _PLACE)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        _BUDGET.field("improve_budget", 5, width=130)
        _TRIES.field("improve_tries", TRIES, width=130)
        st.button("Improve the agent", type="primary", on_click=begin)
    model_download.show(_PLACE, "Download and go on", begin)


def _standing(id: str, was_going: bool) -> None:
    assistants = workspace().assistants
    now = assistants.standing(id)
    if now.is_going != was_going:
        st.rerun()
    spent = f"{money(now.spent)} spent" + f" of {money(now.budget)}" * (now.budget is not None)

    def resume() -> None:
        with messages.problems_at(_PLACE):
            assistants.resume(id, _BUDGET.typed(f"budget_{id}"))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if now.is_going:
            st.container(key="working_improve").text(f"{report.stage(now.state)}… {spent}")
            st.button("Stop", type="primary", on_click=assistants.stop, args=[id])
        elif not now.state.verdict:
            st.text(f"{now.halted or 'Loopglass was closed before it had finished.'} {spent}.", width="stretch")
            _BUDGET.field(f"budget_{id}", now.budget, width=130)
            if st.button("Resume", type="primary", on_click=resume):
                st.rerun()
        else:
            st.text(f"It has finished, with {spent}.", width="stretch")
        progress.runs(now.state.run_ids, _PLACE)
    preview.table(report.COLUMNS, report.rows(now.state))
    _chart(now.state)


def _chart(state: Improvement) -> None:
    figures = []
    for title, places in (("Training cases", state.training), ("Held-out cases", state.held_out)):
        scores = {report.letter(n): s for n in range(len(state.candidates)) if (s := state.score(n, places))}
        is_paid = any(score.cost_usd for score in scores.values())
        points = [(name, s.cost_usd if is_paid else s.tokens, s.rate, s.interval) for name, s in scores.items()]
        if len(points) > 1:
            most = max(point[1] for point in points)
            across, top = ("Cost a run", money(most)) if is_paid else ("Tokens a run", f"{most:,.0f}")
            figures.append(charts.scatter(f"{title}. Up and left is better.", across, top, points))
    with st.container(width=480 * max(1, len(figures))):
        if figures:
            charts.side_by_side(*figures)
            st.caption("Each upright line is a 95% interval. Where two overlap much, the difference may be chance.")


def _conclusion(state: Improvement, agent: Agent) -> None:
    if not (best := state.offered):
        st.info(messages.as_typed(report.conclusion(state)))
        return
    st.success(messages.as_typed(report.conclusion(state)))
    changes.show(state.first, best)
    if agent[0] == best:
        st.caption("The agent has these settings now.")
    elif agent[1] and (agent[1].version, agent[1].spec) == (state.version, agent[0]) and agent[0] == state.first:
        st.button(f"Save as version {cast(int, state.version) + 1}", type="primary", on_click=_save, args=[state])
    else:
        st.button("Use these changes", type="primary", on_click=_use, args=[state.first, best])


def _save(state: Improvement) -> None:
    with messages.problems_at(_PLACE):
        saved = workspace().assistants.accept(state)
        selection.open_draft(saved.id, "test")
        messages.toast(f"Saved as version {saved.version}. Its history, under Use, can bring the old one back.")


def _use(old: AgentSpec, new: AgentSpec) -> None:
    changes.apply(old, new)
    messages.toast("The agent has the changes. Save keeps them, and Undo takes them back.")
