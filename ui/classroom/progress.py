"""Who has finished which lesson, and which questions were missed."""

from collections import defaultdict

import streamlit as st

from engine.classroom.teaching import Standing, question_on
from engine.support.text import count, one_line
from ui.server import workspace
from ui.widgets import clickable
from ui.widgets.download_button import download_button

_MOST_QUESTIONS = 30


def show() -> None:
    teaching = workspace().teaching
    progress = teaching.progress()
    lessons = {
        id: lesson for id, lesson in teaching.lessons().items() if any(id in begun for begun in progress.values())
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(
            "The lessons that someone has begun."
            if lessons
            else "Nobody has begun a lesson yet. The Share tab has links to them.",
            width="stretch",
        )
        st.button("Refresh")
        download_button("Export CSV", teaching.progress_csv, "progress.csv", "text/csv", disabled=not progress)
    if not lessons:
        return
    numbers = {id: f"{number}. " for number, id in enumerate(workspace().lessons.course(), 1)}
    headings = [
        f"{numbers.get(id, '')}{lesson.title} "
        f"({sum(id in begun and not begun[id].left for begun in progress.values())} of {len(progress)} finished)"
        for id, lesson in lessons.items()
    ]
    rows = [[member.name, *(_cell(begun.get(id)) for id in lessons)] for member, begun in progress.items()]
    clickable.show(clickable.table(["Member", *headings], rows), "progress", lambda *_: None)

    missed_by = defaultdict[tuple[str, int], list[str]](list)
    for member, begun in progress.items():
        for place in ((id, screen) for id, standing in begun.items() for screen in standing.misses):
            missed_by[place].append(member.name)
    if missed_by:
        st.subheader("Questions that were missed")
        hardest = sorted(missed_by.items(), key=lambda missed: -len(missed[1]))[:_MOST_QUESTIONS]
        questions = (
            [
                clickable.block(
                    one_line(question_on(lessons[id], screen), 200), below=f"{lessons[id].title} · {', '.join(names)}"
                ),
                clickable.tag(count(len(names), "member"), "action"),
            ]
            for (id, screen), names in hardest
        )
        clickable.show(clickable.listing(questions), "missed", lambda *_: None)


def _cell(standing: Standing | None) -> str:
    if standing is None:
        return "Not started"
    state = (
        clickable.tag(f"{count(standing.left, 'question')} to go", "ready")
        if standing.left
        else clickable.tag("✓ Finished", "answer")
    )
    return clickable.block(state, below=f"{count(len(standing.misses), 'question')} missed" * bool(standing.misses))
