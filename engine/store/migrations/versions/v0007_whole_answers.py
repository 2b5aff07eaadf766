"""Searching looks through the whole of a task and its answer, not only the first 1,000 characters of each."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_LONG = sa.text("SELECT id FROM runs WHERE length(task) > 1000 OR length(answer) >= 990")
_TEXTS = sa.text(
    "SELECT agent_name, task, (SELECT data FROM events WHERE run_id = :id AND type = 'end') FROM runs WHERE id = :id"
)
_SET = sa.text("UPDATE runs SET words = :words WHERE id = :id")


def upgrade() -> None:
    connection = op.get_bind()
    for id in connection.scalars(_LONG).all():
        name, task, end = connection.execute(_TEXTS, {"id": id}).one()
        answer = json.loads(end or "{}").get("answer") or ""
        connection.execute(_SET, {"id": id, "words": f"{name}\n{task}\n{answer}".replace("\0", "").casefold()})
