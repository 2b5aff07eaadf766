"""An audience votes on what an agent does next. A room is only in memory, and holds only what the screen shows."""

import secrets
import time
from collections import Counter
from typing import Annotated

from pydantic import BaseModel, Field

from engine.errors import Busy, NotFound, UserError

MOST_VOTERS = 2_000
_IDLE_SECONDS, _PRESENT_SECONDS = 2 * 3600, 10
Words = Annotated[str, Field(max_length=600)]


class Screen(BaseModel):
    task: Words = ""
    text: Words = ""
    ballot: Words = ""
    """Names the decision. Votes for another no longer count."""
    options: list[Words] = Field(default=[], max_length=40)
    is_closed: bool = False
    outcome: Words = ""


class Room:
    def __init__(self) -> None:
        self.secret, self.screen, self.shown_at = secrets.token_urlsafe(9), Screen(), time.monotonic()
        self._seen: dict[str, float] = {}
        self._votes: dict[str, int] = {}

    def show(self, screen: Screen) -> None:
        if (screen.ballot, screen.options) != (self.screen.ballot, self.screen.options):
            self._votes = {}
        self.screen, self.shown_at = screen, time.monotonic()

    def admit(self, voter: str) -> str:
        """Only an id that was given out here can vote, so one browser has one vote."""
        if voter not in self._seen:
            if len(self._seen) >= MOST_VOTERS:
                raise Busy(f"This room has {MOST_VOTERS:,} voters, the most that it takes.", 60)
            voter = secrets.token_urlsafe(12)
        self._seen[voter] = time.monotonic()
        return voter

    def vote_of(self, voter: str) -> int | None:
        if voter not in self._seen:
            raise UserError("This browser has no vote yet. Allow cookies, and reload the page.")
        self._seen[voter] = time.monotonic()
        return self._votes.get(voter)

    def vote(self, voter: str, ballot: str, option: int) -> None:
        """A second vote takes the place of the first."""
        self.vote_of(voter)
        if self.screen.is_closed or ballot != self.screen.ballot or not 0 <= option < len(self.screen.options):
            raise UserError("That vote has closed.")
        self._votes[voter] = option

    @property
    def counts(self) -> list[int]:
        counted = Counter(self._votes.values())
        return [counted[option] for option in range(len(self.screen.options))]

    @property
    def present(self) -> int:
        return sum(time.monotonic() - seen < _PRESENT_SECONDS for seen in self._seen.values())


class Rooms:
    """For one thread. Each presenter has one room, so the audience scans once for a whole talk."""

    def __init__(self) -> None:
        self._rooms: dict[str, Room] = {}

    def of(self, presenter: str) -> Room:
        self._rooms = self._open()
        return self._rooms.get(presenter) or self._rooms.setdefault(presenter, Room())

    def end(self, presenter: str) -> None:
        self._rooms.pop(presenter, None)

    def at(self, secret: str) -> Room:
        for room in self._open().values():
            if secrets.compare_digest(room.secret.encode(), secret.encode(errors="replace")):
                return room
        raise NotFound("This vote has ended. Scan the code on the screen again.")

    def _open(self) -> dict[str, Room]:
        return {who: room for who, room in self._rooms.items() if time.monotonic() - room.shown_at < _IDLE_SECONDS}
