"""Sheets of tasks; links, schedules and webhooks; and what visitors think of an answer."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "sheet_rows",
        sa.Column("batch_id", sa.String, sa.ForeignKey("batches.id"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("cells", sa.Text, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("run_id", sa.String),
        sa.Column("result", sa.Text),
    )
    op.create_table(
        "triggers",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("owner_id", sa.String, sa.ForeignKey("members.id"), nullable=False),
        sa.Column("agent_id", sa.String, sa.ForeignKey("agents.id"), nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("secret", sa.String),
        sa.Column("settings", sa.Text, nullable=False),
        sa.Column("budget", sa.Float, nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True)),
        sa.Column("paused", sa.Text),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("last_delivery", sa.Text),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "firings",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("trigger_id", sa.String, sa.ForeignKey("triggers.id"), nullable=False),
        sa.Column("key", sa.String, nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("task", sa.Text),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("posts", sa.Integer, nullable=False),
        sa.Column("next_at", sa.DateTime(timezone=True)),
        sa.UniqueConstraint("trigger_id", "key", name="uq_firings_key"),
    )
    op.create_index("ix_firings_open", "firings", ["next_at"])
    for name, kind in (
        ("trigger_id", sa.String()),
        ("chat", sa.String()),
        ("is_good", sa.Boolean()),
        ("comment", sa.Text()),
    ):
        op.add_column("runs", sa.Column(name, kind))
    op.create_index("ix_runs_of_trigger", "runs", ["trigger_id", "started_at"])
