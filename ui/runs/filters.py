"""Choosing which runs to see."""

from datetime import datetime, time, timedelta
from typing import Any

import streamlit as st

from engine.log.narration import STATUS_WORDS
from engine.records import GOING, RunFilter
from engine.strategies import STRATEGIES
from ui.server import workspace
from ui.widgets.binding import BoundValues

_ENDINGS = {reason: words for reason, words in STATUS_WORDS.items() if reason not in (*GOING, "interrupted")}
_THUMBS = {"Thumbs up": True, "Thumbs down": False}


def show() -> RunFilter:
    form: BoundValues = st.session_state.setdefault("run_filter", BoundValues({}))
    values = form.values
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        words = form.widget("text", unset="")
        st.text_input("Search", placeholder="Search tasks, answers and agents", label_visibility="collapsed", **words)
        is_open = st.toggle("Filters", **form.widget("open", unset=False))
    if not is_open:
        return RunFilter(values.get("text") or "", with_tests=False)
    _fields(form)
    days = [datetime.combine(day, time()).astimezone() for day in values.get("days") or ()]
    return RunFilter(
        values.get("text") or "",
        **{name: values.get(name) for name in ("agent", "version", "strategy", "ending")},
        since=days[0] if days else None,
        until=days[1] + timedelta(days=1) if days[1:] else None,
        starred=bool(values.get("starred")),
        is_good=_THUMBS.get(values.get("thumb") or ""),
        with_tests=bool(values.get("with_tests")),
    )


def preset(wanted: RunFilter) -> None:
    """For another page, which then opens this one."""
    thumb = next((name for name, is_good in _THUMBS.items() if is_good is wanted.is_good), None)
    st.session_state["run_filter"] = BoundValues({"open": True, "agent": wanted.agent, "thumb": thumb})


def _fields(form: BoundValues) -> None:
    def choose(label: str, name: str, choices: dict[Any, str], width: int) -> None:
        if form.values.get(name) not in choices:
            form.values[name] = None
        st.selectbox(label, width=width, **form.widget(name, unset="", choices={"": "Any", **choices}))

    agents = workspace().agents
    saved = {agent.id: agent.spec.name for agent in agents.saved()}
    deleted = {agent.id: f"{agent.spec.name} (deleted)" for agent in agents.recently_deleted()}
    unsaved = {name: f"{name} (not saved)" for name in workspace().history.unsaved_names()}
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
        choose("Agent", "agent", saved | unsaved | deleted, 200)
        versions = agents.versions(form.values.get("agent") or "")
        choose("Version", "version", {one.version: str(one.version) for one in versions}, 100)
        choose("Strategy", "strategy", {id: strategy.title for id, strategy in STRATEGIES.items()}, 180)
        choose("Ending", "ending", {**_ENDINGS, "unfinished": "Not finished"}, 180)
        choose("Feedback", "thumb", {name: name for name in _THUMBS}, 150)
        st.date_input("Dates", width=240, **form.widget("days", unset=()))
        st.checkbox("Starred only", **form.widget("starred", unset=False))
        st.checkbox("Include tests and sheets", **form.widget("with_tests", unset=False))
