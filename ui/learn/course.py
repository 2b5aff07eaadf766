"""The list of lessons, with the talk and a teacher's own."""

from functools import partial

import streamlit as st

from engine.lessons.format import Lesson, write_lesson
from engine.lessons.lessons import left_to_do
from engine.support.text import file_size, file_stem
from ui.learn import editor, glossary, importing, place, talk
from ui.server import workspace
from ui.widgets import messages
from ui.widgets.download_button import download_button


def show() -> None:
    lessons = workspace().lessons
    course, passed = lessons.course(), lessons.passed()
    unfinished = [id for id, lesson in course.items() if left_to_do(lesson, passed.get(id, set()))]
    st.title("Learn")
    messages.show_problem("course")
    st.text(
        "Short lessons on how an agent works. They need no key, download or network. "
        f"You have finished {len(course) - len(unfinished)} of {len(course)}."
    )
    main, side = st.columns([3, 2], gap="medium")
    with main, st.container(gap="xsmall"):
        for number, (id, lesson) in enumerate(course.items(), 1):
            with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"course_{id}"):
                _row(id, f"{number}. {lesson.title}", lesson, passed.get(id, set()), is_next=[id] == unfinished[:1])
    with side:
        _from_teacher(passed)
        talk.show()
        with st.container(border=True, gap="xsmall"):
            with st.container(gap=None):
                messages.title("Hand it out", "hand_out")
                messages.quiet("The lessons, the talk and the glossary, in one file that opens anywhere.", "hand_out")
            if st.button("Save the course as a web page"):
                _as_a_page()
        _own(passed)
        with st.expander("Glossary"):
            st.html(glossary.whole())


def _from_teacher(passed: dict[str, set[int]]) -> None:
    if lessons := workspace().lessons.from_teacher():
        st.subheader("From your teacher")
    for id, lesson in lessons.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"course_{id}"):
            _row(id, lesson.title, lesson, passed.get(id, set()))


def _own(passed: dict[str, set[int]]) -> None:
    st.subheader("Your own lessons")
    st.caption("To make one, open a run in the Studio, press Share, then Make a lesson.")
    for id, lesson in workspace().lessons.own().items():
        with st.container(border=True, gap="xsmall", key=f"course_{id}"):
            with st.container(horizontal=True, vertical_alignment="center"):
                _row(id, lesson.title, lesson, passed.get(id, set()))
            with st.container(horizontal=True):
                _own_buttons(id, lesson)
    if st.button("Import a lesson"):
        importing.import_lesson()


def _row(id: str, title: str, lesson: Lesson, passed: set[int], is_next: bool = False) -> None:
    with st.container(gap=None, key=f"about_{id}"):
        messages.title(title, id)
        if lesson.summary:
            messages.quiet(lesson.summary, id)
    left = left_to_do(lesson, passed)
    if passed:
        st.badge(f"{len(left)} to go" if left else "✓ Finished", color="gray" if left else "green")
    label = "Again" if passed and not left else "Go on" if passed else "Start"
    st.button(
        label, key=f"start_{id}", type="primary" if is_next else "secondary", on_click=place.go, args=[id], width=72
    )


def _own_buttons(id: str, lesson: Lesson) -> None:
    if editor.can_edit(lesson):
        st.button("Edit", key=f"edit_{id}", type="tertiary", on_click=editor.reopen, args=[id, lesson])
    download_button(
        "Export",
        partial(write_lesson, lesson),
        f"{file_stem(lesson.title, 'lesson')}.yaml",
        "application/yaml",
        key=f"export_{id}",
        help="The file holds the run's prompts and tool results.",
        type="tertiary",
    )
    if st.button("Delete", key=f"delete_{id}", type="tertiary"):
        _confirm(id, lesson)


@st.dialog("The course as one web page")
def _as_a_page() -> None:
    from ui.sharing.course_page import course_page

    course, own = workspace().lessons.course(), workspace().lessons.own()
    st.write("One file, with the talk and the glossary. It opens from a disk or any web host, and needs no Loopglass.")
    titles = {id: lesson.title for id, lesson in (course | own).items()}
    ids = st.multiselect("Lessons", titles, list(course), format_func=titles.__getitem__, wrap=True)
    if own.keys() & set(ids):
        st.warning("Whoever gets the file can read the prompts and tool results of your own lessons' runs.")
    with messages.problems_at("course_page"):
        html = course_page({id: (course | own)[id] for id in ids}).encode()
        download_button(f"Download ({file_size(len(html))})", html, "how-agents-work.html", "text/html", type="primary")
    messages.show_problem("course_page")


@st.dialog("Delete this lesson?")
def _confirm(id: str, lesson: Lesson) -> None:
    st.text(f"“{lesson.title}” and the progress through it are removed for good.")
    if st.button("Yes, delete", type="primary"):
        workspace().lessons.delete(id)
        st.rerun()
