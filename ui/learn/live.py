"""Real runs inside a lesson: with the learner as the model, and where there is one, with a model."""

from collections.abc import Callable
from contextlib import suppress
from typing import cast

import streamlit as st

from engine.agents.references import with_models
from engine.errors import UserError
from engine.events import Observation, Start
from engine.lessons.judging import why_not_counted
from engine.lessons.positions import event_at
from engine.records import GOING
from engine.runs.forks import Edit
from engine.runs.runs import Begun
from engine.spec import AgentSpec
from engine.support.model_id import HUMAN, ModelId
from engine.tools.run_folder import files_in
from ui.learn.place import Place, stop_runs
from ui.server import workspace
from ui.studio import selection
from ui.widgets import messages


def model() -> str | None:
    """The Studio's if it is ready to run, or else any other that is."""
    models = workspace().models
    served = (name for name in models.choices() if ModelId.parse(name).provider == "openai")
    in_studio = selection.draft().document.get("model") if selection.current().key else None
    for name in (*filter(None, [in_studio]), models.default(), *served):
        with suppress(UserError):
            if name != HUMAN:
                return models.resolve(name, AgentSpec(name="Lesson"))[0]
    return None


def about(model: str) -> str:
    models = workspace().models
    cost = "It is free, and can take a few minutes." if models.is_free(model) else "It is charged as usual."
    return messages.as_typed(f"Live runs use {models.label(model)}. {cost}")


def play_button(place: Place) -> None:
    agent = _agent_of(place, HUMAN)
    label, kind = ("Start again", "secondary") if place.live else ("Be the model", "primary")
    begin = _beginning(place, lambda: _start(place, agent), is_judged=True)
    st.button(label, f"{place.key}_play", type=kind, width="stretch", on_click=begin)  # type: ignore[arg-type]


def offers(place: Place) -> None:
    if (chosen := model()) is None:
        return
    if place.screen.edit == "agent" or (place.screen.edit and _can_fork(place)):
        with st.expander("Make your own change, live"):
            begin = (_edit_observation if place.screen.edit == "observation" else _edit_agent)(place, chosen)
            st.button("Run my change", f"{place.key}_change", on_click=_beginning(place, begin, is_judged=True))
    with st.container(horizontal=True):
        if not place.live:
            begun = _beginning(place, lambda: _start(place, _agent_of(place, chosen)))
            st.button("Try it live", f"{place.key}_live", help=about(chosen), on_click=begun)
        else:
            st.button("Back to the recording", on_click=_leave, args=[place])
    if place.live:
        st.caption(about(chosen))


def judge(place: Place) -> None:
    """Once the learner's own run has ended."""
    runs = workspace().runs
    if not (place.live and place.is_judged) or runs.summary(place.live).status in GOING:
        return
    place.is_judged, events, goal = False, runs.events(place.live), place.screen.goal
    if why := why_not_counted(events):
        place.answered(None, why)
    elif goal and (unmet := goal.unmet(events)):
        place.answered(False, f"{unmet} Look at where it went wrong, and try again.")
    else:
        place.answered(True, "Your run reached the right answer." if goal else "That is what came of your change.")


def _start_of(place: Place) -> Start:
    return cast(Start, place.lesson.events(str(place.screen.run))[0])


def _agent_of(place: Place, model: str) -> AgentSpec:
    return with_models(workspace().lessons.agent_of(place.id, str(place.screen.run)), lambda _: model)


def _start(place: Place, agent: AgentSpec) -> Begun:
    return workspace().runs.start(agent, _start_of(place).given, origin=place.origin)


def _can_fork(place: Place) -> bool:
    """A fork needs every file that the run was given, and a teacher's lesson lends only those that it read."""
    if place.id not in workspace().lessons.from_teacher():
        return True
    inventory = workspace().inventory
    inventory.collections.keep_samples()
    return all(inventory.blobs.path(sha256).is_file() for sha256 in files_in([_start_of(place)]))


def _edit_observation(place: Place, chosen: str) -> Callable[[], Begun]:
    seen = cast(Observation, event_at(place.lesson.events(str(place.screen.run)), place.screen.at))
    key = f"{place.key}_observation"
    st.text_area("The Observation", seen.text, key=key)
    runs, origin = workspace().runs, place.origin or "fork"
    return lambda: runs.fork(seen.run, Edit(seen.seq, st.session_state[key], model=chosen), origin=origin)


def _edit_agent(place: Place, chosen: str) -> Callable[[], Begun]:
    state, start, agent = st.session_state, _start_of(place), _agent_of(place, chosen)
    st.text_area("Instructions", agent.instructions, key=f"{place.key}_instructions", max_chars=10_000)
    described = {tool.entry: tool for tool in reversed(start.tools) if tool.entry is not None}
    for entry, tool in sorted(described.items()):
        label = messages.as_typed(f"Description of {tool.title}")
        st.text_area(label, tool.description, height=68, key=f"{place.key}_{entry}", max_chars=10_000)

    def begin() -> Begun:
        tools = tuple(
            use if (text := state[f"{place.key}_{n}"]) == described[n].description else use.changed(description=text)
            for n, use in enumerate(agent.tools)
        )
        changed = agent.model_copy(update={"instructions": state[f"{place.key}_instructions"], "tools": tools})
        return _start(place, changed)

    return begin


def _beginning(place: Place, begin: Callable[[], Begun], is_judged: bool = False) -> Callable[[], None]:
    def started() -> None:
        stop_runs()
        with messages.problems_at("lesson"):
            place.live, place.is_judged = begin().id, is_judged
            place.chosen = place.verdict = place.recording = None

    return started


def _leave(place: Place) -> None:
    stop_runs()
    place.live = None
