"""Everything that waits for one person's word, across all runs."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from engine.events import Question, Response
from engine.records import OWNER
from engine.runs.process_state import ProcessState
from engine.runs.runs import Runs
from engine.store.questions import open_questions


@dataclass(frozen=True)
class Waiting:
    question: Question
    agent_id: str | None
    agent_name: str
    origin: str | None
    member: str
    asker: str
    """The member's name, if the run is someone else's."""
    task: str
    """Empty if the run is someone else's: the owner is shown only the call."""

    @property
    def id(self) -> str:
        return f"{self.question.run}_{self.question.seq}"

    @property
    def since(self) -> datetime:
        return datetime.fromisoformat(self.question.at)


class Inbox:
    def __init__(self, process_state: ProcessState, member: str, runs_of: Callable[[str], Runs]) -> None:
        self._process_state, self._member, self._runs_of = process_state, member, runs_of

    def all(self) -> list[Waiting]:
        """Oldest first. A test answers its own questions, other than those for the owner."""
        found = []
        for run, question in open_questions(
            self._process_state.database, None if self._member == OWNER else self._member
        ):
            if (OWNER if question.for_owner else run.origin not in ("test", "judge") and run.owner_id) != self._member:
                continue
            asker = self._process_state.roster.get(run.owner_id) if question.for_owner else None
            facts = run.agent_id, run.agent_name, run.origin, run.owner_id
            found.append(Waiting(question, *facts, asker.name if asker else "", "" if asker else run.task))
        return sorted(found, key=lambda waiting: waiting.question.at)

    def respond(self, run_id: str, response: Response) -> None:
        """To a question of one's own, or as the owner to a member's call."""
        meant = (w for w in self.all() if (w.question.run, w.question.path) == (run_id, response.path))
        member = next((waiting.member for waiting in meant), self._member)
        self._runs_of(member).respond(run_id, response, by_owner=self._member == OWNER)
