"""Importing a lesson file."""

import streamlit as st

from engine.lessons.format import read_lesson
from ui.server import workspace
from ui.widgets import consent, messages


@st.dialog("Import a lesson")
def import_lesson() -> None:
    from ui.run_view.drawing import check_drawable

    if file := st.file_uploader("A lesson file (YAML or JSON)", max_upload_size=5):
        with messages.problems_at("lesson_file"):
            lesson = read_lesson(file.getvalue())
            for events in lesson.carried.values():
                check_drawable(events)
            review = workspace().transfer.review_runs(*lesson.carried.values())
            if (granted := consent.granted(review, file.file_id)) is not None:
                workspace().lessons.save(workspace().transfer.screened_lesson(lesson, granted))
                messages.toast(f"Imported “{lesson.title}”. {consent.outcome(review, granted)}")
                st.rerun()
    messages.show_problem("lesson_file")
