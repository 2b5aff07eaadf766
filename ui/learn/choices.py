"""Questions with fixed answers: predicting, spotting the step that went wrong, and choosing an edit."""

import streamlit as st

from engine.lessons.format import Choice
from engine.lessons.screens import choices_of
from ui.learn.place import Place, stop_runs
from ui.widgets import messages


def show(place: Place) -> None:
    with st.container(horizontal=bool(place.screen.spot), gap="xsmall", key="choices"):
        for number, choice in enumerate(choices_of(place.lesson, place.screen)):
            is_right = place.lesson.is_right(place.screen, choice)
            st.button(
                ("✓ " if is_right else "✕ ") * (number == place.chosen) + messages.as_typed(choice.text),
                key=f"{place.key}_choice_{number}",
                width="content" if place.screen.spot else "stretch",
                on_click=_choose,
                args=[place, number, choice],
            )


def _choose(place: Place, number: int, choice: Choice) -> None:
    if number == place.chosen and not place.live:  # One wrong answer, however often it is pressed.
        return
    stop_runs()
    place.chosen, place.recording, place.live = number, choice.run, None
    place.answered(place.lesson.is_right(place.screen, choice), choice.why)
