"""Members, agents with their versions, and runs with their events and questions."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    members = op.create_table(
        "members",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
    )
    op.bulk_insert(members, [{"id": "owner", "name": "Owner"}])
    op.create_table(
        "agents",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("owner_id", sa.String, sa.ForeignKey("members.id"), nullable=False),
        sa.Column("name_key", sa.String),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("deleted_at", sa.DateTime(timezone=True)),
        sa.UniqueConstraint("owner_id", "name_key", name="uq_agents_name"),
    )
    op.create_table(
        "agent_versions",
        sa.Column("agent_id", sa.String, sa.ForeignKey("agents.id"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("spec", sa.Text, nullable=False),
        sa.Column("saved_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "runs",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("owner_id", sa.String, sa.ForeignKey("members.id"), nullable=False),
        sa.Column("agent_id", sa.String, sa.ForeignKey("agents.id")),
        sa.Column("agent_version", sa.Integer),
        sa.Column("parent_id", sa.String),
        sa.Column("agent_name", sa.String, nullable=False),
        sa.Column("strategy", sa.String, nullable=False),
        sa.Column("model", sa.String, nullable=False),
        sa.Column("task", sa.Text, nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("stop_requested", sa.Boolean, nullable=False),
        sa.Column("reason", sa.String),
        sa.Column("steps", sa.Integer),
        sa.Column("tokens", sa.BigInteger),
        sa.Column("cost_usd", sa.Float),
        sa.Column("seconds", sa.Float),
    )
    op.create_index("ix_runs_newest", "runs", ["owner_id", "started_at"])
    op.create_table(
        "events",
        sa.Column("run_id", sa.String, sa.ForeignKey("runs.id"), primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True),
        sa.Column("type", sa.String, nullable=False),
        sa.Column("data", sa.Text, nullable=False),
    )
    op.create_table(
        "questions",
        sa.Column("run_id", sa.String, sa.ForeignKey("runs.id"), primary_key=True),
        sa.Column("path", sa.String, primary_key=True),
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("response", sa.Text),
    )
