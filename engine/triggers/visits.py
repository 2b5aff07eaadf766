"""All that a visitor can do through a link: ask one published agent, and see and rate their own chats with it."""

import hashlib
import logging
import re
import threading
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import IO

from engine.errors import BadTask, Busy, CapReached, FieldErrors, NotFound, UserError
from engine.events import Question, Response
from engine.inventory.attachments import MOST_FILES, Attachments
from engine.records import GOING, RunSummary, SavedAgent
from engine.runs.runs import Runs
from engine.store.history import HistoryStore
from engine.triggers.trigger import Link, Trigger
from engine.values.event_parts import Json
from engine.values.task import Task

_MOST_RUNS_LISTED, _MOST_TURNS = 500, 100
_LONGEST_COMMENT = 2_000
_admitting, _starting = threading.Lock(), set[tuple[str, str]]()

logger = logging.getLogger(__name__)


class Visit:
    def __init__(
        self, link: Trigger, agent: SavedAgent, key: str, runs: Runs, history: HistoryStore, attachments: Attachments
    ) -> None:
        """`key` is a secret that the visitor's browser made up. Only its hash is stored."""
        assert isinstance(link.settings, Link)
        if not re.fullmatch(r"[\w-]{20,100}", key, re.ASCII):
            raise UserError("This page is out of date. Reload it.")
        self.agent, self._link, self._per_minute = agent, link.id, link.settings.per_minute
        self._runs, self._history, self._attachments = runs, history, attachments
        self._visitor = hashlib.sha256(key.encode()).hexdigest()[:24]

    def chats(self) -> dict[str, str]:
        """Each one's first question, by its id. The latest is first."""
        rows = self._history.in_chats(self._link, f"{self._visitor}:", _MOST_RUNS_LISTED)
        return {str(row.chat).partition(":")[2]: row.task for row in rows}

    def turns(self, chat: str) -> list[RunSummary]:
        rows = self._history.in_chats(self._link, self._chat(chat), _MOST_TURNS)
        return list(map(self._runs.summarised, reversed(rows)))

    def run(self, run_id: str) -> RunSummary:
        for row in self._history.in_chats(self._link, f"{self._visitor}:", 1, run_id):
            return self._runs.summarised(row)
        raise NotFound("There is no such answer in your chats.")

    def ask(self, chat: str, text: str, inputs: Json, files: Sequence[tuple[str, IO[bytes]]]) -> str:
        if len(turns := self.turns(chat)) >= _MOST_TURNS:
            raise UserError("This chat is as long as one can be. Start a new chat.")
        if len(files) > MOST_FILES:
            raise UserError(f"That is {len(files)} files, and one chat can have {MOST_FILES}. Attach fewer.")
        self._admit()
        try:
            task = Task(text=text, inputs=inputs, files=tuple(self._attachments.keep(*file) for file in files))
            after = next((run.id for run in reversed(turns) if run.status == "answered"), None)
            filed = {"trigger_id": self._link, "chat": self._chat(chat)}
            return self._runs.start(self.agent.spec, task, self.agent, after, origin="link", **filed).id  # type: ignore[arg-type]
        except (BadTask, FieldErrors):
            raise
        except CapReached:
            raise CapReached("This chat has spent its budget. Try again tomorrow.") from None
        except UserError as error:  # It may name the owner's files and servers.
            logger.warning("A visitor could not ask “%s”. %s", self.agent.spec.name, error)
            raise UserError("This agent cannot answer just now. Tell whoever sent you this link.") from None
        finally:
            _starting.discard((self._link, self._visitor))

    def question(self, run: RunSummary) -> Question | None:
        """One that the agent put in words. Approvals and plans are the owner's to answer."""
        waiting = self._runs.questions(run.id) if run.status == "waiting" else []
        return next((one for one in waiting if not (one.call or one.plan or one.step)), None)

    def reply(self, run_id: str, text: str) -> None:
        if (question := self.question(self.run(run_id))) is None:
            raise UserError("That has been answered already, or its run has ended.")
        self._runs.respond(run_id, Response(path=question.path, text=text, declined=not text.strip()))

    def stop(self, run_id: str) -> None:
        self._runs.stop(self.run(run_id).id)

    def rate(self, run_id: str, is_good: bool | None, comment: str) -> None:
        if len(comment) > _LONGEST_COMMENT:
            raise UserError(f"A comment can have {_LONGEST_COMMENT:,} characters. Shorten it.")
        self._runs.rate(self.run(run_id).id, is_good, comment)

    def _admit(self) -> None:
        """Those that are being set up count too, so that questions which come together cannot all be the last."""
        with _admitting:
            own = self._history.in_chats(self._link, f"{self._visitor}:", 1)
            if (self._link, self._visitor) in _starting or any(self._runs.summarised(r).status in GOING for r in own):
                raise Busy("Your last question is still being answered. Wait for it, or stop it.", 2)
            recent = self._history.started_by(self._link, datetime.now(UTC) - timedelta(minutes=1))
            if recent + sum(link == self._link for link, _ in tuple(_starting)) >= self._per_minute:
                raise Busy("This chat has had all the questions that it takes in a minute. Try again shortly.", 20)
            _starting.add((self._link, self._visitor))

    def _chat(self, chat: str) -> str:
        if not re.fullmatch(r"[0-9a-f]{12}", chat):
            raise NotFound("There is no such chat.")
        return f"{self._visitor}:{chat}"
