"""Joining the class, and signing in to it."""

import re
import secrets
import threading
import time
import unicodedata
from collections import deque
from datetime import timedelta

from engine.errors import UserError
from engine.records import OWNER
from engine.settings.class_rules import Classroom
from engine.store.members import Roster
from engine.store.settings import StoredSettings
from engine.support.text import well_formed

SIGN_IN_LASTS, LINK_LASTS, ONE_TIME_LINK_LASTS = timedelta(days=7), timedelta(days=180), timedelta(days=1)
JOINING_LASTS = timedelta(minutes=10)
MOST_MEMBERS, LONGEST_NAME, WRONG_CODES_A_MINUTE = 500, 40, 30
_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # None that can be taken for another.


class WrongCode(UserError):
    pass


class TooManyTries(UserError):
    pass


class SignIn:
    def __init__(self, roster: Roster, classroom: StoredSettings[Classroom]) -> None:
        self._roster, self._classroom = roster, classroom
        self._wrong: deque[tuple[float, str]] = deque()
        self._turn = threading.Lock()

    def join(self, code: str, key: str, name: str, address: str, browser: str = "") -> str:
        """Returns the new member's personal link. `key` came with the code, if that came in a link.

        `browser` is a secret that only the joining browser has. With it, sending the form again gives the same member.
        """
        proof = browser and f"{browser} {_plain_name(name).casefold()}"
        try:
            member = self._admit(code, key, name, address, proof)
        except UserError:
            if not (joined := proof and self._roster.holder_of(proof, "joining")):
                raise
            member = joined
        # There is no knowing which of two replies the browser will show.
        return self._roster.issue(member, "link", LINK_LASTS, keep_others=True)

    def enter(self, link: str) -> str:
        """Returns a sign-in, for a browser to keep."""
        member = self._roster.holder_of(link, "one_time_link")
        member = member if member and self._roster.use_up(link) else self._roster.holder_of(link, "link")
        if member is None:
            raise UserError(
                "This link has expired, or was used or replaced. Ask your teacher for a new one: your work is kept. "
                "If you are the teacher, run “python scripts/start.py owner-link” on the server, "
                "or “loopglass owner-link” if you installed it."
            )
        return self._roster.issue(member, "sign_in", SIGN_IN_LASTS)

    def member_with(self, sign_in: str) -> str | None:
        return self._roster.holder_of(sign_in, "sign_in") if sign_in else None

    def sign_out(self, sign_in: str) -> None:
        self._roster.use_up(sign_in)

    def owner_link(self) -> str:
        return self._roster.issue(OWNER, "one_time_link", ONE_TIME_LINK_LASTS)

    def owner_can_enter(self) -> bool:
        return self._roster.has_pass(OWNER, "sign_in", "link")

    def _admit(self, code: str, key: str, name: str, address: str, proof: str) -> str:
        room = self._classroom.read()
        with self._turn:
            if not (room.key and _same(key, room.key)):
                self._check_typed(code, room.code, address, came_in_link=bool(key))
        if not room.is_open:
            raise UserError("This class is not taking new members. Ask your teacher to open it.")
        if sum(not member.is_removed for member in self._roster.all()) >= MOST_MEMBERS:
            raise UserError(f"This class is full, at {MOST_MEMBERS} members. Tell your teacher.")
        return self._roster.add(_checked_name(name), proof, JOINING_LASTS)

    def _check_typed(self, typed: str, code: str, address: str, came_in_link: bool) -> None:
        """Only wrong codes count, so any number of people can join from one address."""
        while self._wrong and self._wrong[0][0] < time.monotonic() - 60:
            self._wrong.popleft()
        if sum(other == address for _, other in self._wrong) >= WRONG_CODES_A_MINUTE:
            raise TooManyTries("Too many wrong codes came from here. Wait a minute, or use the class link or QR code.")
        if not (code and _same(_plain(typed), _plain(code))):
            self._wrong.append((time.monotonic(), address))
            why = (
                "The class code has changed since this link was made."
                if came_in_link
                else "That is not the class code."
            )
            raise WrongCode(f"{why} Check it with your teacher, and type it again.")


def new_code() -> str:
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(2))


def _plain(code: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", code)).upper()


def _same(one: str, other: str) -> bool:
    return secrets.compare_digest(one.encode(errors="replace"), other.encode())


def _plain_name(name: str) -> str:
    """Without what cannot be seen, which could make two names look alike."""
    name = " ".join(unicodedata.normalize("NFKC", well_formed(name)).split())
    return "".join(letter for letter in name if not unicodedata.category(letter).startswith("C")).strip()


def _checked_name(name: str) -> str:
    if not 0 < len(name := _plain_name(name)) <= LONGEST_NAME:
        raise UserError(f"Type the name that your teacher knows you by, in up to {LONGEST_NAME} characters.")
    return name
