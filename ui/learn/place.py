"""Where one tab is in a lesson, and the address that leads back there."""

from contextlib import suppress
from dataclasses import dataclass, field

import streamlit as st

from engine.errors import StorageError, UserError
from engine.lessons.changes import screens_kept
from engine.lessons.format import Lesson, Screen
from engine.lessons.lessons import course_ids, left_to_do
from engine.records import Origin
from ui import frame
from ui.server import workspace
from ui.widgets import messages

_KEY, _WRITTEN = "lesson_place", "lesson_address"
Verdict = tuple[bool | None, str]
"""Whether an answer is right, and why. None is for a try that does not count."""


@dataclass
class Place:
    id: str
    lesson: Lesson
    number: int
    """From 0. One past the last screen is the lesson's end."""
    chosen: int | None = None
    verdict: Verdict | None = None
    recording: str | None = None
    """Shown in place of the screen's own."""
    live: str | None = None
    is_judged: bool = False
    """Whether the screen's goal is still to be checked on the live run."""
    attempts: list[str] = field(default_factory=list)
    """A run for each task of a challenge."""

    @property
    def screen(self) -> Screen:
        return self.lesson.screens[self.number]

    @property
    def key(self) -> str:
        return f"lesson_{self.id}_{self.number}"

    @property
    def passed(self) -> set[int]:
        return workspace().lessons.passed().get(self.id, set())

    @property
    def origin(self) -> Origin | None:
        """For its live runs. Those of the course have their tools whatever the class's rules say."""
        return "lesson" if self.id in course_ids() else None

    def answered(self, is_right: bool | None, why: str) -> None:
        self.verdict = is_right, why
        if is_right is not None:
            with messages.problems_at("lesson"):
                workspace().lessons.note_answer(self.id, self.number, is_right, self.lesson)


def current() -> Place | None:
    """A tab's first address is followed. Later ones may be a redraw behind, so learn.js reports Back and Forward."""
    state = st.session_state
    if _KEY not in state:
        follow(st.query_params.to_dict())
    _catch_up_with_changes()
    # Setting the address between Back and its report would throw away the pages that Forward leads to.
    has_moved = state.get(_WRITTEN) != _address() or frame.has_just_arrived()
    if has_moved and st.query_params.to_dict() != _address():
        st.query_params.from_dict(_address())
    state[_WRITTEN] = _address()
    place: Place | None = state[_KEY]
    return place


def follow(address: dict[str, str]) -> None:
    if _KEY not in st.session_state or address != _address():
        number = address.get("screen", "")
        go(address.get("lesson"), int(number) - 1 if number.isdecimal() and len(number) < 4 else None)


def go(id: str | None, number: int | None = None) -> None:
    """With no number, to the first screen that is still to do."""
    stop_runs()
    st.session_state[_KEY] = None
    with messages.problems_at("course"):
        if id:
            lesson = workspace().lessons.get(id)
            first = next(iter(left_to_do(lesson, workspace().lessons.passed().get(id, set()))), 0)
            st.session_state[_KEY] = Place(
                id, lesson, max(0, min(first if number is None else number, len(lesson.screens)))
            )


def stop_runs() -> None:
    """Nobody would be watching them."""
    if place := st.session_state.get(_KEY):
        for run_id in filter(None, [place.live, *place.attempts]):
            with suppress(UserError):  # It may have been deleted.
                workspace().runs.stop(run_id)


def _address() -> dict[str, str]:
    place: Place | None = st.session_state.get(_KEY)
    return {"lesson": place.id, "screen": str(place.number + 1)} if place else {}


def _catch_up_with_changes() -> None:
    """A teacher can change a lesson, or take it down, while a member has it open."""
    place: Place | None = st.session_state[_KEY]
    if place is None:
        return
    try:
        lesson = workspace().lessons.get(place.id)
    except StorageError:
        raise
    except UserError:
        st.session_state.pop("problem_lesson", None)
        return go(place.id)  # The list of lessons says that it has gone.
    if lesson is place.lesson or lesson == place.lesson:
        return
    if (number := screens_kept(place.lesson, lesson).get(place.number)) is None:
        messages.toast("This lesson has just been changed.")
        return go(place.id)
    place.lesson, place.number, place.chosen = lesson, number, None
