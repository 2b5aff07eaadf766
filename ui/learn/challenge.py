"""Building an agent that passes a set of tasks."""

import streamlit as st

from engine.lessons.course_tools import CHALLENGE_TOOLS
from engine.lessons.format import ChallengeTask
from engine.lessons.judging import why_not_counted
from engine.records import GOING
from engine.spec import AgentSpec
from engine.strategies import STRATEGIES
from engine.strategies.presets import SIMPLEST
from engine.strategies.stages import TeamOptions
from ui import frame
from ui.learn import live
from ui.learn.place import Place, Verdict, stop_runs
from ui.server import workspace
from ui.studio import selection
from ui.widgets import messages, ticking
from ui.widgets.binding import BoundValues


def form(place: Place) -> None:
    if (model := live.model()) is None:
        st.info(
            "This challenge is the one part of the course that needs a model. The lesson counts as finished without it."
        )
        st.page_link(frame.page("Settings"), label="Set a model up", icon=":material/settings:")
        return
    mine: BoundValues = st.session_state.setdefault(
        "challenge", BoundValues({"instructions": "", "tools": [], "strategy": SIMPLEST})
    )
    kinds, strategies = (
        workspace().tools,
        {id: one.title for id, one in STRATEGIES.items() if not issubclass(one.options, TeamOptions)},
    )
    st.text_area("Instructions", height=68, max_chars=10_000, **mine.widget("instructions"))
    tools = {id: kinds[id].title for id in CHALLENGE_TOOLS}
    st.pills("Tools", selection_mode="multi", wrap=True, **mine.widget("tools", choices=tools))
    st.selectbox("Loop strategy", **mine.widget("strategy", choices=strategies))

    def agent() -> AgentSpec:
        return AgentSpec.model_validate({"name": "My challenger", "model": model, **mine.values})

    def begin() -> None:
        stop_runs()
        place.attempts, place.verdict, place.live = [], None, None
        with messages.problems_at("lesson"):
            for case in place.screen.challenge:
                place.attempts.append(workspace().runs.start(agent(), case.task, origin=place.origin).id)
        if len(place.attempts) < len(place.screen.challenge):  # A budget can run out between two of them.
            stop_runs()
            place.attempts = []

    with st.container(horizontal=True):
        st.button("Run the tasks", f"{place.key}_tasks", type="primary", on_click=begin)
        if place.live:
            st.button("Back to the tasks", on_click=setattr, args=[place, "live", None])
        elif place.attempts and st.button("Open in Studio"):
            selection.show_agent(agent(), None)
            st.switch_page(frame.page("Studio"))
    st.caption(live.about(model))


def tasks(place: Place) -> None:
    is_waiting = place.attempts and not place.verdict
    ticking.every(1 if is_waiting else None, _tasks)(place)


def _tasks(place: Place) -> None:
    outcomes = []
    st.subheader("The tasks")
    for number, case in enumerate(place.screen.challenge):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.text(case.task, width="stretch")
            for run_id in place.attempts[number : number + 1]:
                if outcome := _outcome(case, run_id):
                    outcomes.append(outcome)
                st.text(_words(*outcome) if outcome else "Running…")
                if st.button("Watch", key=f"watch_{run_id}"):
                    place.live = run_id
                    st.rerun()
    if len(outcomes) == len(place.screen.challenge) and not place.verdict:
        place.answered(*_verdict(outcomes))
        st.rerun()


def _outcome(case: ChallengeTask, run_id: str) -> Verdict | None:
    """None while it is going."""
    if workspace().runs.summary(run_id).status in GOING:
        return None
    events = workspace().runs.events(run_id)
    if why := why_not_counted(events):
        return None, why
    unmet = case.unmet(events)
    return not unmet, unmet


def _words(is_right: bool | None, why: str) -> str:
    return "✓ Passed" if is_right else "Not counted" if is_right is None else f"✕ {why}"


def _verdict(outcomes: list[Verdict]) -> Verdict:
    marks = [is_right for is_right, _ in outcomes]
    score = f"{marks.count(True)} of {len(marks)} tasks passed."
    if False in marks:
        return False, f"{score} Watch one that failed, change something, and run again."
    if None in marks:
        return outcomes[marks.index(None)]
    return True, f"{score} You built an agent."
