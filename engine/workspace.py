import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import cast

from engine.assistants.assistants import Assistants
from engine.classroom.connections import MemberConnections
from engine.classroom.lent_tools import for_members
from engine.classroom.models import MemberModels
from engine.classroom.permissions import MemberPermissions
from engine.classroom.shared_by_teacher import SharedByTeacher
from engine.classroom.sign_in import LINK_LASTS, SignIn
from engine.classroom.teaching import Teaching
from engine.errors import NotAllowed, NotFound
from engine.export.backups import Backups
from engine.export.transfer import Transfer
from engine.inventory.agents import Agents
from engine.inventory.drafts import Drafts
from engine.inventory.inventory import Inventory
from engine.inventory.permissions import Permissions
from engine.lessons.lessons import Lessons
from engine.models.local.prompt_caches import KEEP_DAYS
from engine.records import OWNER, SavedAgent
from engine.runs.history import History
from engine.runs.inbox import Inbox
from engine.runs.launcher import Launcher, Where
from engine.runs.process_state import ProcessState
from engine.runs.runs import Runs
from engine.runs.watch import Watch
from engine.settings.class_rules import Rules
from engine.settings.connections import Connections
from engine.settings.model_directory import ModelDirectory
from engine.settings.settings import Settings
from engine.settings.spending_caps import Spending
from engine.sheets.sheets import Sheets
from engine.sheets.store import SheetStore
from engine.store.agents import AgentStore
from engine.store.api_tokens import Tokens
from engine.store.drafts import DraftStore
from engine.store.files import MemberBlobs
from engine.store.history import HistoryStore
from engine.store.lessons import LessonStore
from engine.support.folders import home_folder
from engine.test_sets.sets import CaseSets
from engine.test_sets.store import CaseSetStore
from engine.tools.build import Catalogue
from engine.triggers.dispatcher import Dispatcher, Post
from engine.triggers.store import TriggerStore
from engine.triggers.trigger import Trigger
from engine.triggers.triggers import Triggers
from engine.triggers.visits import Visit

_FIRINGS_KEPT = timedelta(days=90)


class Workspace:
    """Everything that one member has, and may use. The pages, the routes and the command line all come through here.

    Each store is made for the member and sees only their rows. Only `SharedByTeacher` reaches the owner's things.
    """

    def __init__(
        self,
        tools: Catalogue,
        home: Path | None = None,
        where: Where = "here",
        member: str = OWNER,
        owner: "Workspace | None" = None,
    ) -> None:
        """This opens the owner's. `of` gives a member's."""
        self.process_state: ProcessState = owner.process_state if owner else ProcessState(home or home_folder())
        self.home, self.tools, self.member, self.is_owner = self.process_state.home, tools, member, owner is None
        self._where, self._shared = where, SharedByTeacher(owner) if owner else None
        self._members, self._opening = {OWNER: self}, threading.Lock()
        self._door = SignIn(self.process_state.roster, self.process_state.classroom)
        database = self.process_state.database

        self.settings = Settings(self.home, self.process_state.preferences, read_only=not self.is_owner)
        self.models = MemberModels(self.settings, self.rules) if owner else ModelDirectory(self.settings)
        self._blobs = MemberBlobs(self.home, database, member, self._is_lent_file)
        self.permissions = MemberPermissions(self.rules, tools) if owner else Permissions()
        self.inventory = self._inventory_with(self.permissions)
        self.agents = Agents(AgentStore(database, member), self.inventory)
        self.drafts = Drafts(DraftStore(database, member), self.agents, self.teachers_agents)
        self.transfer = Transfer(self.agents, self.inventory, self.models)
        self.lessons: Lessons = Lessons(LessonStore(database, member), owner.lessons if owner else None)

        case_sets = CaseSetStore(database, member)
        self._triggers, self._history = TriggerStore(database), HistoryStore(database, member)
        budgets = case_sets.budget_of, self._triggers.budget_of
        self.spending = Spending(self.process_state.spending, self.settings, self.rules, member, *budgets)
        launcher = Launcher(self.process_state, member, self._inventory_for, self.models, self.spending)
        self.runs = Runs(launcher, self.agents, self.lessons.recording, where)
        self.history = History(self._history, self.runs, self.agents)
        self.tests = CaseSets(case_sets, self.runs, launcher, where)
        self.sheets = Sheets(SheetStore(database, member), self.runs, launcher, self.inventory.collections, where)
        self.assistants = Assistants(case_sets, self.agents, self.runs, self.tests, launcher, self.spending)
        self.inbox = Inbox(self.process_state, member, lambda id: (self if id == member else self.of(id)).runs)
        self.tokens = Tokens(database, member)
        if self.is_owner:
            self.models.prompt_caches.trim()  # The command line does no maintenance.

    # The owner's alone

    def of(self, member: str) -> "Workspace":
        """For a door that has found out who is there."""
        self._check_is_owner()
        with self._opening:
            if member not in self._members:
                self._members[member] = Workspace(self.tools, where=self._where, member=member, owner=self)
            return self._members[member]

    @property
    def door(self) -> SignIn:
        self._check_is_owner()
        return self._door

    @property
    def teaching(self) -> Teaching:
        self._check_is_owner()
        return Teaching(self)

    @property
    def backups(self) -> Backups:
        self._check_is_owner()
        return Backups(self.home, self.process_state.database)

    @property
    def triggers(self) -> Triggers:
        self._check_is_owner()
        return Triggers(self._triggers, self.agents, self.spending)

    def dispatcher(self, post: Post) -> Dispatcher:
        return Dispatcher(self._triggers, self.triggers, self.runs, post)

    def linked(self, secret: str) -> tuple[Trigger, SavedAgent]:
        """The link with this address, and the published agent that it opens."""
        link = self.triggers.with_secret("link", secret)
        for agent in (agent for agent in self.agents.published() if link and agent.id == link.agent_id):
            return cast(Trigger, link), agent
        raise NotFound("This link no longer works. Ask whoever sent it for a new one.")

    def visit(self, secret: str, visitor: str) -> Visit:
        return Visit(*self.linked(secret), visitor, self.runs, self._history, self.inventory.attachments)

    def check_database(self) -> None:
        self.process_state.roster.get(OWNER)

    def run_maintenance(self) -> None:
        """What the owner has asked to have done unattended."""
        self.backups.clear_leftovers()
        self._triggers.forget_before(datetime.now(UTC) - _FIRINGS_KEPT)
        self.models.prompt_caches.trim(min(KEEP_DAYS, self.settings.preferences.keep_days or KEEP_DAYS))
        for space in (self, *(self.of(member.id) for member in self.teaching.members())):
            if days := self.settings.preferences.keep_days:
                space.runs.delete(*space.history.expired(days))
            space.history.tune()

    # As one of a class

    @property
    def name(self) -> str:
        return member.name if (member := self.process_state.roster.get(self.member)) else ""

    def rules(self) -> Rules:
        return self.process_state.classroom.read().rules

    def new_link(self) -> str:
        return self.process_state.roster.issue(self.member, "link", LINK_LASTS)

    def teachers_agents(self) -> list[SavedAgent]:
        return list(map(for_members, self._shared.agents())) if self._shared else []

    def formerly_named(self, name: str) -> str | None:
        """The id of the agent that has or had this name, so that a link outlives a rename."""
        shelves = [self.agents, *([self._shared.owner.agents] if self._shared else [])]
        return next((agent.id for agents in shelves if (agent := agents.formerly_named(name))), None)

    def teachers_run(self) -> str | None:
        return self._shared.shown_run() if self._shared else None

    def watch(self, run_id: str) -> Watch:
        """One of the member's own runs, or the one that the teacher is showing."""
        is_shown = self._shared and run_id == self.process_state.classroom.read().shown_run
        return (self._shared.owner if self._shared and is_shown else self).runs.watch(run_id)

    def _inventory_for(self, agent_id: str | None, origin: str | None) -> Inventory:
        if self._shared and origin == "lesson":
            return self._inventory_with(MemberPermissions(self.rules, self.tools, in_course=True))
        lent = self._shared and self._shared.agent(agent_id)
        return self._inventory_with(MemberPermissions(self.rules, self.tools, lent)) if lent else self.inventory

    def _inventory_with(self, permissions: Permissions) -> Inventory:
        given = self.home, self.settings
        connections = Connections(*given) if self.is_owner else MemberConnections(*given, permissions.allows_server)
        return Inventory(
            self.tools, self.process_state.database, self.member, self._blobs, connections, self.models, permissions
        )

    def _is_lent_file(self, sha256: str) -> bool:
        return self._shared is not None and self._shared.has_file(sha256)

    def _check_is_owner(self) -> None:
        if not self.is_owner:
            raise NotAllowed
