"""Turning a run into a lesson, by adding notes and questions to its steps."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, cast

import streamlit as st

from engine.errors import UserError
from engine.events import Action, AnyEvent, Start
from engine.lessons.format import Lesson, lesson_from
from engine.lessons.positions import moments
from engine.log import narration
from engine.runs.json_file import read_run, write_run
from engine.support.text import one_line
from ui import components
from ui.learn import place
from ui.run_view import mount
from ui.server import workspace
from ui.widgets import messages
from ui.widgets.binding import BoundValues

_KEY, _NEXT, _RUN = "lesson_editor", "lesson_editor_next", "run"
_MOST_ANSWERS = 6
Values = dict[str, Any]


@dataclass
class _Editing:
    id: str | None
    run_id: str
    run_file: str
    events: Sequence[AnyEvent]
    form: BoundValues
    """Its `notes` are by moment."""
    _at_first: Any = field(init=False)

    def __post_init__(self) -> None:
        self._at_first = self._typed()

    @property
    def has_changes(self) -> bool:
        return bool(self._typed() != self._at_first)

    def _typed(self) -> Any:
        return _without_blanks({**self.form.values, "at": None})


def begin(events: Sequence[AnyEvent]) -> None:
    """If that would drop a draft, the Learn page asks first."""
    run_file, title = write_run(events), one_line(cast(Start, events[0]).asked, 60)
    form = BoundValues({"title": title, "at": "start", "notes": {}})
    st.session_state.pop(_NEXT, None)
    key = _NEXT if is_open() and st.session_state[_KEY].has_changes else _KEY
    st.session_state[key] = _Editing(None, events[0].run, run_file, read_run(run_file.encode()), form)


def can_edit(lesson: Lesson) -> bool:
    """Whether this form can hold all of it. A lesson that was written as a file may use more."""
    known = {"say", "run", "at", "then", "question", "choices"}
    screens = [screen.model_dump(exclude_defaults=True) for screen in lesson.screens]
    simple = all(s.keys() <= known and s.get("run") == _RUN for s in screens)
    distinct = len({screen.at for screen in lesson.screens}) == len(screens)
    return simple and distinct and _RUN in lesson.runs and not any(c.run for s in lesson.screens for c in s.choices)


def reopen(id: str, lesson: Lesson) -> None:
    notes = {screen.at: screen.model_dump(mode="json") for screen in lesson.screens}
    for screen, following in zip(lesson.screens, [*(later.at for later in lesson.screens[1:]), "end"], strict=True):
        if screen.then == following:  # It goes on playing up to the next screen, whichever that becomes.
            notes[screen.at]["then"] = None
    form = BoundValues({"title": lesson.title, "summary": lesson.summary, "at": lesson.screens[0].at, "notes": notes})
    st.session_state[_KEY] = _Editing(id, lesson.run_id(_RUN), lesson.runs[_RUN], lesson.events(_RUN), form)


def is_open() -> bool:
    return _KEY in st.session_state


def show() -> None:
    editing: _Editing = st.session_state[_KEY]
    form, points = editing.form, _points(editing)
    words, picture = st.columns([4, 7], gap="medium")
    with words, st.container(gap="xsmall"):
        st.title("Make a lesson")
        if _NEXT in st.session_state:
            return _confirm_new(editing)
        st.text_input("Title", max_chars=80, **form.widget("title"))
        labels = {moment: _label(editing, moment, event) for moment, event in points.items()}
        st.selectbox("Pause the run at", **form.widget("at", choices=labels))
        _note(form, form.values["at"])
        written = [moment.capitalize() for moment in points if _is_written(form.values["notes"].get(moment, {}))]
        messages.quiet(f"Screens so far: {', '.join(written) or 'none'}. Choose another point to add one.", "screens")
        with st.container(horizontal=True):
            st.button("Save the lesson", type="primary", on_click=_save, args=[editing])
            is_discarded = st.button("Discard", type="tertiary")
    with picture:
        with st.container():
            messages.show_problem(_KEY)
        shown = {"setting": "lesson", "panel": "graph", "until": points[form.values["at"]].seq}
        data = mount.standing(workspace().runs.summary(editing.run_id), None) | shown
        components.mount("run_view/view", "run_view", data, lambda _: None)
    if is_discarded:
        (_confirm_discard if editing.has_changes else _close)(editing)


def _close(editing: _Editing, following: _Editing | None = None) -> None:
    if st.session_state.get(_KEY) is editing:
        del st.session_state[_KEY]
        st.session_state.update({_KEY: following} if following else {})
    st.rerun()


@st.dialog("Discard your changes?")
def _confirm_discard(editing: _Editing) -> None:
    st.text(f"What you have written in “{editing.form.values['title']}” is not saved.")
    with st.container(horizontal=True):
        if st.button("Keep writing", type="primary"):
            st.rerun()
        if st.button("Yes, discard"):
            _close(editing)


def _confirm_new(editing: _Editing) -> None:
    with st.container(border=True, gap="xsmall", key="question"):
        messages.title(editing.form.values["title"], "draft")
        st.text("This lesson is not saved. Starting another would drop what you have written.")
        with st.container(horizontal=True):
            st.button("Keep writing", type="primary", on_click=st.session_state.pop, args=[_NEXT, None])
            if st.button("Discard it and start another"):
                _close(editing, st.session_state.pop(_NEXT))


def _without_blanks(value: Any) -> Any:
    """Drawing a point's fields adds empty ones."""
    if isinstance(value, dict):
        return {name: kept for name, part in value.items() if (kept := _without_blanks(part))}
    return list(filter(None, map(_without_blanks, value))) if isinstance(value, list) else value


def _points(editing: _Editing) -> dict[str, AnyEvent]:
    noted = editing.form.values["notes"]
    points = sorted(moments(editing.events).items(), key=lambda point: point[1].seq)
    return {moment: event for moment, event in points if moment in noted or not moment.endswith("packet")}


def _label(editing: _Editing, moment: str, event: AnyEvent) -> str:
    text = (
        narration.tool_title(cast(Start, editing.events[0]), event)
        if isinstance(event, Action)
        else getattr(event, "text", "")
    )
    return f"{moment.capitalize()}{': ' * bool(text)}{one_line(text, 40)}"


def _note(form: BoundValues, moment: str) -> None:
    note: Values = form.values["notes"].setdefault(moment, {})
    st.text_area("Your note", height=90, max_chars=2_000, **form.widget("notes", moment, "say", unset=""))
    question = form.widget("notes", moment, "question", unset="")
    st.text_input("Question (optional)", placeholder="What will it do next?", max_chars=2_000, **question)
    if not note.get("question"):
        return
    st.caption("Give each answer its reason, which the learner sees after choosing it.")
    answers = note["choices"] = note.get("choices") or [{}, {}]
    for number in range(1, len(answers) + 1):
        here = "notes", moment, "choices", number - 1
        with st.container(border=True, gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                st.text_input(f"Answer {number}", max_chars=2_000, **form.widget(*here, "text", unset=""))
                st.checkbox(f"{number} is right", **form.widget(*here, "right", unset=False))
            st.text_input(f"Why {number} is right or wrong", max_chars=2_000, **form.widget(*here, "why", unset=""))
    st.button(
        "Add an answer", type="tertiary", disabled=len(answers) >= _MOST_ANSWERS, on_click=answers.append, args=[{}]
    )


def _is_written(note: Values) -> bool:
    return bool((note.get("say") or "").strip() or (note.get("question") or "").strip())


def _save(editing: _Editing) -> None:
    values, points = editing.form.values, list(_points(editing))
    noted = [moment for moment in points if _is_written(values["notes"].get(moment, {}))]
    with messages.problems_at(_KEY):
        if not noted:
            raise UserError("The lesson has no screens yet. Write a note or a question.")
        screens = [_screen(at, then, values["notes"][at]) for at, then in zip(noted, [*noted[1:], "end"], strict=True)]
        given = {"title": values["title"], "summary": values.get("summary"), "screens": screens}
        id = workspace().lessons.save(lesson_from({**given, "runs": {_RUN: editing.run_file}}), editing.id)
        del st.session_state[_KEY]
        messages.toast("Saved. It is under “Your own lessons”, where you can export it.")
        place.go(id, 0)


def _screen(at: str, then: str, note: Values) -> Values:
    screen = {"say": (note.get("say") or "").strip() or "Look at the run so far.", "run": _RUN, "at": at}
    if not (note.get("question") or "").strip():
        return screen
    answers = [answer for answer in note.get("choices", []) if (answer.get("text") or "").strip()]
    if len(answers) < 2 or not any(answer.get("right") for answer in answers):
        raise UserError(f"The question at “{at}” needs two or more answers, with one ticked as right.")
    if not all((answer.get("why") or "").strip() for answer in answers):
        raise UserError(f"Each answer at “{at}” needs its reason, which the learner sees after choosing it.")
    choices = [{"text": a["text"], "why": a["why"], "right": bool(a.get("right"))} for a in answers]
    return screen | {"question": note["question"], "choices": choices, "then": note.get("then") or then}
