"""What a member can do with lessons."""

import secrets
from functools import cache, lru_cache
from typing import cast

from engine.agents.examples import recording
from engine.errors import UserError
from engine.events import AnyEvent, Start
from engine.lessons.changes import screens_kept
from engine.lessons.format import Lesson, read_lesson, write_lesson
from engine.lessons.lent_agent import lent_agent
from engine.records import RECORDED
from engine.spec import AgentSpec
from engine.store.lessons import LessonStore
from engine.support.folders import CONTENT
from engine.support.text import one_line


class Lessons:
    def __init__(self, store: LessonStore, teachers: "Lessons | None" = None) -> None:
        self._store, self._teachers = store, teachers

    def course(self) -> dict[str, Lesson]:
        return {id: _built_in(id) for id in course_ids()}

    def own(self) -> dict[str, Lesson]:
        return {id: _read(text) for id, text in self._store.all().items()}

    def published(self) -> dict[str, Lesson]:
        return {id: _read(text) for id, text in self._store.published().items()}

    def set_published(self, id: str, is_published: bool) -> None:
        self._store.set_published(id, is_published)

    def from_teacher(self) -> dict[str, Lesson]:
        return self._teachers.published() if self._teachers else {}

    def get(self, id: str) -> Lesson:
        if lesson := _built_in(id) if id in course_ids() else self.own().get(id) or self.from_teacher().get(id):
            return lesson
        raise UserError(f"There is no lesson “{one_line(id, 40)}” here. These are the ones that there are.")

    def save(self, lesson: Lesson, id: str | None = None) -> str:
        """Everyone keeps their answers to the questions that have not changed."""
        id, text = id if id in self._store.all() else secrets.token_hex(6), write_lesson(lesson)
        new = _read(text)  # What could not be read back is not stored.
        self._store.put(id, text, lambda old: screens_kept(_read(old), new))
        return id

    def delete(self, id: str) -> None:
        self._store.delete(id)

    def passed(self) -> dict[str, set[int]]:
        """The screens that are done in each lesson, counted from 0."""
        return self._store.passed()

    def note_answer(self, id: str, screen: int, is_right: bool, as_seen: Lesson | None = None) -> None:
        """`as_seen` is the lesson that the learner had on screen. It may have been changed since."""
        now = self.get(id)
        number = screen if as_seen is None or as_seen is now else screens_kept(as_seen, now).get(screen)
        if number is not None:
            self._store.note_answer(id, number, is_right)

    def agent_of(self, id: str, run: str) -> AgentSpec:
        """The agent of one of a lesson's runs, as this member can run it."""
        lesson = self.get(id)
        start = cast(Start, lesson.events(run)[0])
        return lent_agent(start, lesson.files_read) if id in self.from_teacher() else start.agent

    def recording(self, run_id: str) -> list[AnyEvent] | None:
        """Loopglass's own, or one that a lesson carries."""
        if not run_id.startswith(RECORDED):
            return None
        lessons = (lesson for shelf in (self.own, self.from_teacher) for lesson in shelf().values())
        carried = (lesson.carried.get(run_id) for lesson in lessons)
        return recording(run_id) or next(filter(None, carried), None)


def left_to_do(lesson: Lesson, passed: set[int]) -> list[int]:
    """A challenge needs a model, so a lesson is finished without it."""
    return [number for number, screen in enumerate(lesson.screens) if number not in passed and not screen.challenge]


@cache
def course_ids() -> list[str]:
    return sorted(path.stem for path in (CONTENT / "lessons").glob("*.yaml"))


@cache
def _built_in(id: str) -> Lesson:
    return read_lesson((CONTENT / "lessons" / f"{id}.yaml").read_bytes())


@lru_cache(maxsize=32)
def _read(text: str) -> Lesson:
    return read_lesson(text.encode())
