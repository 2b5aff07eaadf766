"""One member's own lessons, and their progress through any."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from sqlalchemy import case, delete, update
from sqlmodel import Session, col, select

from engine.records import OWNER
from engine.store.database import Database
from engine.store.tables import AnswerRow, LessonRow


class LessonStore:
    def __init__(self, database: Database, owner: str) -> None:
        self._database, self._owner = database, owner

    def all(self) -> dict[str, str]:
        query = select(LessonRow).where(LessonRow.owner_id == self._owner).order_by(col(LessonRow.created_at))
        with self._database.session() as session:
            return {row.id: row.text for row in session.exec(query)}

    def published(self) -> dict[str, str]:
        query = select(LessonRow).where(LessonRow.owner_id == self._owner, col(LessonRow.is_published).is_(True))
        with self._database.session() as session:
            return {row.id: row.text for row in session.exec(query.order_by(col(LessonRow.created_at)))}

    def set_published(self, id: str, is_published: bool) -> None:
        mine = col(LessonRow.id) == id, col(LessonRow.owner_id) == self._owner
        with self._database.connection() as connection:
            connection.execute(update(LessonRow).where(*mine).values(is_published=is_published))

    def put(self, id: str, text: str, kept_from: Callable[[str], Mapping[int, int]]) -> None:
        """`kept_from` is given the text that is replaced, and says which screens stay, under what numbers."""
        with self._database.session() as session:
            query = select(LessonRow).where(LessonRow.id == id, LessonRow.owner_id == self._owner).with_for_update()
            row = session.exec(query).first() or LessonRow(id=id, owner_id=self._owner, text="")
            if row.text and row.text != text:
                _move_answers(session, id, kept_from(row.text))
            row.text = text
            session.add(row)

    def delete(self, id: str) -> None:
        mine = col(LessonRow.id) == id, col(LessonRow.owner_id) == self._owner
        with self._database.connection() as connection:
            if connection.execute(delete(LessonRow).where(*mine)).rowcount:
                connection.execute(delete(AnswerRow).where(col(AnswerRow.lesson_id) == id))

    def passed(self) -> dict[str, set[int]]:
        query = select(AnswerRow.lesson_id, AnswerRow.screen).where(AnswerRow.owner_id == self._owner, AnswerRow.passed)
        passed: dict[str, set[int]] = defaultdict(set)
        with self._database.connection() as connection:
            for lesson_id, screen in connection.execute(query):
                passed[lesson_id].add(screen)
        return passed

    def note_answer(self, id: str, screen: int, is_right: bool) -> None:
        with self._database.session() as session:
            row = session.get(AnswerRow, (self._owner, id, screen))
            row = row or AnswerRow(owner_id=self._owner, lesson_id=id, screen=screen)
            row.misses += not (is_right or row.passed)
            row.passed |= is_right
            session.add(row)


def _move_answers(session: Session, lesson_id: str, kept: Mapping[int, int]) -> None:
    """Everyone's. They go by way of negative numbers, since two screens may swap and the number is in the key."""
    its, screen = col(AnswerRow.lesson_id) == lesson_id, col(AnswerRow.screen)
    session.exec(delete(AnswerRow).where(its, screen.not_in(list(kept))))
    if moved := {old: -1 - new for old, new in kept.items() if old != new}:
        session.exec(update(AnswerRow).where(its, screen.in_(list(moved))).values(screen=case(moved, value=screen)))
        session.exec(update(AnswerRow).where(its, screen < 0).values(screen=-1 - screen))


def answers_of_members(database: Database) -> list[AnswerRow]:
    with database.session() as session:
        return list(session.exec(select(AnswerRow).where(AnswerRow.owner_id != OWNER)))
