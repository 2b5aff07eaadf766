"""The schema. A change here needs a migration, and a test checks that the two agree."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import BigInteger, DateTime, Dialect, Index, LargeBinary, Text, TypeDecorator, UniqueConstraint
from sqlmodel import Field, SQLModel


def now() -> datetime:
    return datetime.now(UTC)


class UtcTime(TypeDecorator[datetime]):
    """SQLite forgets time zones."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: Any, dialect: Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value and not value.tzinfo else value  # type: ignore[no-any-return]


class MemberRow(SQLModel, table=True):
    __tablename__ = "members"
    __table_args__ = (Index("ix_members_name", "name_key", unique=True),)

    id: str = Field(primary_key=True)
    name: str
    name_key: str | None = None
    joined_at: datetime | None = Field(default=None, sa_type=UtcTime)
    removed_at: datetime | None = Field(default=None, sa_type=UtcTime)


class PassRow(SQLModel, table=True):
    """A link that signs a member in, or a browser's sign-in. Only its hash is kept."""

    __tablename__ = "passes"

    hash: str = Field(primary_key=True)
    member_id: str = Field(foreign_key="members.id")
    kind: str
    expires_at: datetime = Field(sa_type=UtcTime)


class DocumentRow(SQLModel, table=True):
    """Settings that every process must agree on, as JSON."""

    __tablename__ = "documents"

    key: str = Field(primary_key=True)
    text: str = Field(sa_type=Text)


class LeaseRow(SQLModel, table=True):
    """Who may write a run, where there is no one disk to hold a lock."""

    __tablename__ = "leases"

    id: str = Field(primary_key=True)
    token: str
    process: int = Field(sa_type=BigInteger)
    until: datetime = Field(sa_type=UtcTime)


class AgentRow(SQLModel, table=True):
    __tablename__ = "agents"
    __table_args__ = (UniqueConstraint("owner_id", "name_key", name="uq_agents_name"),)

    id: str = Field(primary_key=True)
    owner_id: str = Field(foreign_key="members.id")
    name_key: str | None
    """The name in one letter case. Null once the agent is deleted, which frees the name."""
    version: int
    deleted_at: datetime | None = Field(default=None, sa_type=UtcTime)
    published_version: int | None = None
    published: str | None = Field(default=None, sa_type=Text)
    """That version with its team and its own tools written out, so that no later edit reaches it."""
    tunes_itself: bool | None = None
    locked: str | None = None
    """JSON: the settings that members cannot change. Null unless it is handed out for the Studio."""


class VersionRow(SQLModel, table=True):
    __tablename__ = "agent_versions"

    agent_id: str = Field(foreign_key="agents.id", primary_key=True)
    number: int = Field(primary_key=True)
    spec: str = Field(sa_type=Text)
    saved_at: datetime = Field(default_factory=now, sa_type=UtcTime)


class DraftRow(SQLModel, table=True):
    """Changes to an agent that have not been saved, as JSON."""

    __tablename__ = "drafts"

    owner_id: str = Field(foreign_key="members.id", primary_key=True)
    key: str = Field(primary_key=True)
    text: str = Field(sa_type=Text)
    changed_at: datetime = Field(default_factory=now, sa_type=UtcTime)


class RunRow(SQLModel, table=True):
    """Enough to list runs without reading their logs."""

    __tablename__ = "runs"
    __table_args__ = (
        Index("ix_runs_newest", "owner_id", "started_at"),
        Index("ix_runs_of_agent", "agent_id", "started_at"),
        Index("ix_runs_names", "owner_id", "agent_id", "agent_name"),
        Index("ix_runs_of_trigger", "trigger_id", "started_at"),
    )

    id: str = Field(primary_key=True)
    owner_id: str = Field(foreign_key="members.id")
    agent_id: str | None = Field(default=None, foreign_key="agents.id")
    agent_version: int | None = None
    """Null when the agent had unsaved changes."""
    parent_id: str | None = None
    agent_name: str
    strategy: str
    model: str
    task: str = Field(sa_type=Text)
    started_at: datetime = Field(default_factory=now, sa_type=UtcTime)
    stop_requested: bool = False
    controls: str | None = Field(default=None, sa_type=Text)
    """JSON: where it should pause."""
    reason: str | None = None
    steps: int | None = None
    tokens: int | None = Field(default=None, sa_type=BigInteger)
    cost_usd: float | None = None
    seconds: float | None = None
    origin: str | None = None
    batch_id: str | None = None
    starred: bool | None = None
    answer: str | None = Field(default=None, sa_type=Text)
    words: str | None = Field(default=None, sa_type=Text)
    """What a search looks through, in one letter case. SQLite can fold only English."""
    trigger_id: str | None = None
    chat: str | None = None
    """For a run through a link: the visitor's hash, a colon, and the chat's id."""
    is_good: bool | None = None
    comment: str | None = Field(default=None, sa_type=Text)


class ToolUseRow(SQLModel, table=True):
    """How one tool did in one run."""

    __tablename__ = "tool_uses"

    run_id: str = Field(foreign_key="runs.id", primary_key=True)
    tool: str = Field(primary_key=True)
    calls: int
    failures: int
    seconds: float


class EventRow(SQLModel, table=True):
    __tablename__ = "events"

    run_id: str = Field(foreign_key="runs.id", primary_key=True)
    seq: int = Field(primary_key=True)
    type: str
    data: str = Field(sa_type=Text)


class QuestionRow(SQLModel, table=True):
    """Carries a person's response to the run's writer, which may be another process or not yet alive."""

    __tablename__ = "questions"

    run_id: str = Field(foreign_key="runs.id", primary_key=True)
    path: str = Field(primary_key=True)
    seq: int
    response: str | None = Field(default=None, sa_type=Text)


class CollectionRow(SQLModel, table=True):
    __tablename__ = "collections"
    __table_args__ = (UniqueConstraint("owner_id", "name_key", name="uq_collections_name"),)

    id: str = Field(primary_key=True)
    owner_id: str = Field(foreign_key="members.id")
    name: str
    name_key: str


class UploadRow(SQLModel, table=True):
    """A file's name in a collection. Its content is kept apart, under its hash."""

    __tablename__ = "uploads"

    collection_id: str = Field(foreign_key="collections.id", primary_key=True)
    name_key: str = Field(primary_key=True)
    name: str
    sha256: str
    size: int = Field(sa_type=BigInteger)
    details: str = Field(sa_type=Text)
    """JSON: the person's corrections, and what reading it found."""
    added_at: datetime = Field(default_factory=now, sa_type=UtcTime)


class FileHolderRow(SQLModel, table=True):
    """This member has had this content. Knowing a hash is not enough to read it."""

    __tablename__ = "file_holders"

    owner_id: str = Field(foreign_key="members.id", primary_key=True)
    sha256: str = Field(primary_key=True)


class FilePieceRow(SQLModel, table=True):
    """A file's content, where other machines need it."""

    __tablename__ = "file_pieces"

    sha256: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    content: bytes = Field(sa_type=LargeBinary)


class CustomToolRow(SQLModel, table=True):
    __tablename__ = "custom_tools"

    id: str = Field(primary_key=True)
    owner_id: str = Field(foreign_key="members.id")
    definition: str = Field(sa_type=Text)
    created_at: datetime = Field(default_factory=now, sa_type=UtcTime)
    deleted_at: datetime | None = Field(default=None, sa_type=UtcTime)


class LessonRow(SQLModel, table=True):
    __tablename__ = "lessons"

    id: str = Field(primary_key=True)
    owner_id: str = Field(foreign_key="members.id")
    text: str = Field(sa_type=Text)
    """Its file."""
    is_published: bool | None = None
    created_at: datetime = Field(default_factory=now, sa_type=UtcTime)


class AnswerRow(SQLModel, table=True):
    """How a member got on with one screen of a lesson."""

    __tablename__ = "answers"

    owner_id: str = Field(foreign_key="members.id", primary_key=True)
    lesson_id: str = Field(primary_key=True)
    screen: int = Field(primary_key=True)
    passed: bool = False
    misses: int = 0


class PotRow(SQLModel, table=True):
    """What has been spent under one cap. It outlives the runs that spent it."""

    __tablename__ = "pots"

    key: str = Field(primary_key=True)
    spent: float = 0


class HoldRow(SQLModel, table=True):
    """The worst case of a call that is under way."""

    __tablename__ = "holds"

    key: str = Field(primary_key=True)
    call: str = Field(primary_key=True)
    dollars: float
    at: datetime = Field(default_factory=now, sa_type=UtcTime)


class TokenRow(SQLModel, table=True):
    __tablename__ = "tokens"

    hash: str = Field(primary_key=True)
    owner_id: str = Field(foreign_key="members.id")
    name: str
    created_at: datetime = Field(default_factory=now, sa_type=UtcTime)


class CaseSetRow(SQLModel, table=True):
    __tablename__ = "case_sets"

    id: str = Field(primary_key=True)
    owner_id: str = Field(foreign_key="members.id")
    name: str
    data: str = Field(sa_type=Text)


class BatchRow(SQLModel, table=True):
    """One go at a test set, or a sheet of tasks."""

    __tablename__ = "batches"

    id: str = Field(primary_key=True)
    owner_id: str = Field(foreign_key="members.id")
    set_id: str
    plan: str = Field(sa_type=Text)
    budget: float | None = None
    started_at: datetime = Field(default_factory=now, sa_type=UtcTime)
    stop_requested: bool = False
    halted: str | None = Field(default=None, sa_type=Text)
    """Why it ended early."""


class CellRow(SQLModel, table=True):
    __tablename__ = "cells"

    batch_id: str = Field(foreign_key="batches.id", primary_key=True)
    number: int = Field(primary_key=True)
    data: str = Field(sa_type=Text)


class SheetRow(SQLModel, table=True):
    """One row of a sheet of tasks, and what came of it."""

    __tablename__ = "sheet_rows"

    batch_id: str = Field(foreign_key="batches.id", primary_key=True)
    number: int = Field(primary_key=True)
    cells: str = Field(sa_type=Text)
    state: str
    run_id: str | None = None
    result: str | None = Field(default=None, sa_type=Text)


class TriggerRow(SQLModel, table=True):
    """A link, a schedule or a webhook: something that starts an agent's runs without its owner."""

    __tablename__ = "triggers"

    id: str = Field(primary_key=True)
    owner_id: str = Field(foreign_key="members.id")
    agent_id: str = Field(foreign_key="agents.id")
    kind: str
    secret: str | None = None
    """The end of a link's address, or the hash of a webhook's."""
    settings: str = Field(sa_type=Text)
    budget: float
    """For one day."""
    due_at: datetime | None = Field(default=None, sa_type=UtcTime)
    paused: str | None = Field(default=None, sa_type=Text)
    """Why it is."""
    failures: int = 0
    """In a row."""
    last_delivery: str | None = Field(default=None, sa_type=Text)
    created_at: datetime = Field(default_factory=now, sa_type=UtcTime)


class FiringRow(SQLModel, table=True):
    """One time of a schedule, or one delivery to a webhook. Its run has the same id, so it can have only one."""

    __tablename__ = "firings"
    __table_args__ = (UniqueConstraint("trigger_id", "key", name="uq_firings_key"), Index("ix_firings_open", "next_at"))

    id: str = Field(primary_key=True)
    trigger_id: str = Field(foreign_key="triggers.id")
    key: str
    at: datetime = Field(sa_type=UtcTime)
    state: str
    task: str | None = Field(default=None, sa_type=Text)
    """Until its run has it."""
    note: str = Field(default="", sa_type=Text)
    posts: int = 0
    next_at: datetime | None = Field(default=None, sa_type=UtcTime)
    """When it next needs looking at. Null once it is over."""
