"""The open questions of many runs."""

from sqlmodel import col, select

from engine.events import Question
from engine.store.database import Database
from engine.store.tables import EventRow, QuestionRow, RunRow

_OPEN = (
    select(RunRow, EventRow.data)
    .select_from(QuestionRow)
    .join(RunRow, col(RunRow.id) == QuestionRow.run_id)
    .join(EventRow, (col(EventRow.run_id) == QuestionRow.run_id) & (col(EventRow.seq) == QuestionRow.seq))
    .where(col(QuestionRow.response).is_(None), col(RunRow.reason).is_(None))
    .where(col(QuestionRow.path).not_like("%/pause"))
)


def open_questions(database: Database, member: str | None) -> list[tuple[RunRow, Question]]:
    """One member's, or everyone's. Pauses are left out, since they belong to whoever is stepping through."""
    query = _OPEN.where(RunRow.owner_id == member) if member else _OPEN
    with database.session() as session:
        return [(run, Question.model_validate_json(data)) for run, data in session.exec(query)]
