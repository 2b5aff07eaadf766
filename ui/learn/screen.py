"""One screen of a lesson: a few sentences and something to do, beside the real run view."""

import json
from functools import partial
from typing import cast

import streamlit as st

from engine.events import Start
from engine.lessons.lessons import course_ids, left_to_do
from engine.lessons.screens import on_show
from engine.values.event_parts import Json
from ui import components, frame
from ui.interventions import questions
from ui.learn import challenge, choices, glossary, live
from ui.learn.activities import activity
from ui.learn.place import Place, go
from ui.run_view import mount
from ui.server import workspace
from ui.studio import selection
from ui.widgets import messages


def show(place: Place) -> None:
    if place.number == len(place.lesson.screens):
        with st.container(key="narrow_page"):
            _end(place)
        return
    screen = place.screen
    has_picture = screen.run or screen.challenge or screen.scored or screen.show == "costs"
    with st.container(key="lesson" if has_picture else "narrow_page"):
        words, picture = st.columns([3, 8], gap="medium") if has_picture else (st.container(), st.container())
        with words, st.container(key="lesson_words", gap="xsmall"):
            _words(place)
        with picture:
            _picture(place)


def _words(place: Place) -> None:
    screen = place.screen
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.button("‹ All lessons", type="tertiary", on_click=go, args=[None])
        st.caption(f"{place.number + 1} of {len(place.lesson.screens)}", width="content")
    st.html(glossary.heading(place.lesson.title) + glossary.explained(screen.say, screen.question or ""))
    if screen.challenge:
        challenge.form(place)
    elif screen.play:
        live.play_button(place)
    else:
        choices.show(place)
    if place.verdict:
        st.html(glossary.verdict(*place.verdict))
    messages.show_problem("lesson")
    _moving_on(place)
    if screen.run and not (screen.play or screen.build):
        live.offers(place)


def _moving_on(place: Place) -> None:
    is_done = place.screen.is_only_to_read or place.number in place.passed

    def onward() -> None:
        if place.screen.is_only_to_read:
            place.answered(True, "")
        go(place.id, place.number + 1)

    with st.container(horizontal=True, horizontal_alignment="distribute", key="moving_on"):
        st.button(
            "Back", f"{place.key}_back", disabled=not place.number, on_click=go, args=[place.id, place.number - 1]
        )
        st.button(
            "Next" if is_done else "Skip",
            key=f"{place.key}_onward",
            type="primary" if is_done else "tertiary",
            on_click=onward,
        )


def _picture(place: Place) -> None:
    screen, runs = place.screen, workspace().runs
    setting, is_right = {"setting": "lesson", "panel": screen.show}, bool(place.verdict and place.verdict[0])
    with st.container(key="lesson_extras"):
        run = runs.summary(place.live) if place.live else None
        question = questions.oldest(run)
        if question:
            questions.show(question)
        questions.show_problem()
        if run and screen.play and question:
            st.container(key="only_packet").empty()
        if drawn := activity(place.lesson, screen):
            data = {"activity": json.dumps(drawn)}
            components.mount("lesson/activity", f"{place.key}_activity", data, partial(_judged, place))
        elif screen.challenge and not run:
            challenge.tasks(place)
    if run:
        components.mount("run_view/view", "run_view", mount.standing(run, question) | setting, lambda _: None)
    elif shown := on_show(place.lesson, place.number, place.recording, is_right):
        standing = mount.standing(runs.summary(place.lesson.run_id(shown.run)), None)
        how_far = {"until": shown.last.seq, "playsOn": is_right, "fromTop": bool(screen.spot)}
        components.mount("run_view/view", "run_view", standing | setting | how_far, lambda _: None)


def _judged(place: Place, verdict: Json) -> None:
    place.answered(bool(verdict["isRight"]), str(verdict["why"]))


def _end(place: Place) -> None:
    lesson, left = place.lesson, left_to_do(place.lesson, place.passed)
    following = course_ids()[course_ids().index(place.id) + 1 :] if place.id in course_ids() else []
    st.title("Nearly there" if left else "✓ Lesson finished")
    messages.title(lesson.title, "finished")
    st.html(glossary.explained(lesson.summary or ""))
    with st.container(horizontal=True):
        if left:
            st.button("Do what you skipped", type="primary", on_click=go, args=[place.id])
        if following:
            st.button("Next lesson", type="secondary" if left else "primary", on_click=go, args=[following[0]])
        if (name := next((s.run for s in reversed(lesson.screens) if s.run), None)) and st.button("Open in Studio"):
            start = cast(Start, lesson.events(name)[0])
            selection.show_agent(selection.as_own(workspace().lessons.agent_of(place.id, name)), None, task=start.task)
            st.switch_page(frame.page("Studio"))
        st.button("All lessons", type="tertiary", on_click=go, args=[None])
