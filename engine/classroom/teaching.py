"""What only the owner can do with the class."""

import csv
import io
import secrets
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from engine.agents.references import names_in, with_models
from engine.classroom.models import MemberModels
from engine.classroom.owner import Owner
from engine.classroom.sign_in import LINK_LASTS, new_code
from engine.errors import UserError
from engine.lessons.format import Lesson
from engine.lessons.lessons import left_to_do
from engine.records import OWNER, Member, SavedAgent
from engine.settings.class_rules import Classroom, Rules
from engine.store.lessons import answers_of_members
from engine.support.text import as_cell
from engine.support.validation import checked


@dataclass(frozen=True)
class Standing:
    """How one member has got on with one lesson."""

    lesson: Lesson
    passed: set[int]
    misses: dict[int, int]
    """Wrong answers, by screen."""

    @property
    def left(self) -> int:
        return len(left_to_do(self.lesson, self.passed))


class Teaching:
    def __init__(self, owner: Owner) -> None:
        self._owner, self._process_state = owner, owner.process_state

    @property
    def classroom(self) -> Classroom:
        if not self._process_state.classroom.read().code:
            self.change_code()
        return self._process_state.classroom.read()

    def change_code(self) -> None:
        """Whoever has joined stays in."""
        with self._process_state.classroom.changing() as room:
            room.code, room.key = new_code(), secrets.token_urlsafe(12)

    def set_open(self, is_open: bool) -> None:
        with self._process_state.classroom.changing() as room:
            room.is_open = is_open

    def set_rules(self, **changes: Any) -> None:
        with self._process_state.classroom.changing() as room:
            room.rules = checked(Rules, {**dict(room.rules), **changes}, "The rules were not changed")

    def set_showing(self, is_showing: bool) -> None:
        with self._process_state.classroom.changing() as room:
            room.is_showing, room.shown_run = is_showing, None

    def show_run(self, run_id: str) -> None:
        if self.classroom.is_showing and self.classroom.shown_run != run_id:
            run_id = self._owner.runs.summary(run_id).id
            with self._process_state.classroom.changing() as room:
                room.shown_run = run_id if room.is_showing else None

    def workers(self) -> int | None:
        """None where there is no queue."""
        return self._process_state.jobs.workers() if self._process_state.jobs else None

    def obstacle_to(self, agent: SavedAgent) -> str:
        """Why members could not run this agent, if they could not."""
        theirs = MemberModels(self._owner.settings, lambda: self.classroom.rules)
        for model in names_in(agent.spec, with_models):
            if model not in theirs.choices():
                return f"Members may not use {theirs.label(model)}, which it needs. Allow that under Class, Rules."
        return ""

    def dearest_step(self) -> float:
        """About what one step costs on the dearest model that members may use."""
        directory = self._owner.models
        models = self.classroom.rules.allowed_models(directory.default)
        return max((directory.sample_cost(model) or 0 for model in models), default=0)

    def members(self) -> list[Member]:
        return self._process_state.roster.all()

    def new_link_for(self, member_id: str) -> str:
        """Their old link and sign-ins end. One who was removed is back, with their work."""
        self._process_state.roster.set_removed(self._member(member_id), False)
        return self._process_state.roster.issue(member_id, "link", LINK_LASTS)

    def remove(self, member_id: str) -> None:
        self._process_state.roster.set_removed(self._member(member_id), True)
        self._owner.of(member_id).runs.stop_all()

    def lessons(self) -> dict[str, Lesson]:
        return self._owner.lessons.course() | self._owner.lessons.published()

    def progress(self) -> dict[Member, dict[str, Standing]]:
        """For the lessons that each has begun. A member's own lessons stay their own."""
        lessons, begun = self.lessons(), defaultdict[str, dict[str, Standing]](dict)
        for answer in answers_of_members(self._process_state.database):
            if (lesson := lessons.get(answer.lesson_id)) and answer.screen < len(lesson.screens):
                standing = begun[answer.owner_id].setdefault(answer.lesson_id, Standing(lesson, set(), {}))
                standing.passed.update([answer.screen] * answer.passed)
                standing.misses.update({answer.screen: answer.misses} if answer.misses else {})
        return {member: begun[member.id] for member in self.members() if not member.is_removed}

    def progress_csv(self) -> bytes:
        """With a byte order mark, without which Excel does not read UTF-8."""
        text = io.StringIO()
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(["member", "lesson", "status", "screens_left", "wrong_answers", "questions_missed"])
        writer.writerows(map(as_cell, row) for row in self._progress_rows())
        return text.getvalue().encode("utf-8-sig")

    def _progress_rows(self) -> Iterator[list[Any]]:
        lessons = self.lessons()
        for member, begun in self.progress().items():
            for id, lesson in lessons.items():
                standing = begun.get(id) or Standing(lesson, set(), {})
                status = "not started" if id not in begun else "started" if standing.left else "finished"
                missed = " | ".join(question_on(lesson, screen) for screen in sorted(standing.misses))
                yield [member.name, lesson.title, status, standing.left, sum(standing.misses.values()), missed]

    def _member(self, id: str) -> str:
        if id == OWNER or self._process_state.roster.get(id) is None:
            raise UserError("There is no such member. Reload the page.")
        return id


def question_on(lesson: Lesson, screen: int) -> str:
    """With its place, since one lesson can ask "What comes next?" several times."""
    return f"Screen {screen + 1}: {lesson.screens[screen].question or lesson.screens[screen].say}"
