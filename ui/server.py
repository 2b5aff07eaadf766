"""What lives as long as the server, and is shared by its pages and routes."""

import importlib
import logging
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING

from engine.errors import UserError
from engine.support import background

if TYPE_CHECKING:
    from engine.triggers.dispatcher import Dispatcher
    from engine.workspace import Workspace
    from ui.run_view.feed import Feed

SIGN_IN_COOKIE = "loopglass_sign_in"
_HOUSEKEEPING_SECONDS, _DISPATCH_SECONDS = 60, 1
_IDLE_FEEDS_KEPT, _FEED_IN_USE_SECONDS = 12, 10
_opening, _feeding = threading.Lock(), threading.Lock()
_feeds: dict[str, tuple[float, "Feed"]] = {}

logger = logging.getLogger(__name__)


@dataclass
class Hosting:
    is_shared: bool = False
    url: str = ""
    """Where members reach the server."""


hosting = Hosting()


class SignedOut(UserError):
    def __init__(self) -> None:
        super().__init__("Your sign-in has ended. Open your personal link to come back: your saved work is kept.")


def workspace() -> "Workspace":
    """That of whoever has this page open."""
    if not hosting.is_shared:
        return owners_workspace()
    import streamlit as st

    if member := member_with(st.context.cookies.get(SIGN_IN_COOKIE, "")):
        return owners_workspace().of(member)
    raise SignedOut


def member_with(sign_in: str) -> str | None:
    """One page asks many times, so an answer stands for the rest of the second."""
    return _member_with(sign_in, int(time.monotonic()))


@lru_cache(maxsize=1024)
def _member_with(sign_in: str, second: int) -> str | None:
    return owners_workspace().door.member_with(sign_in)


def owners_workspace() -> "Workspace":
    with _opening:
        return _open_workspace()


@cache
def _open_workspace() -> "Workspace":
    from engine.workspace import Workspace
    from tool_library import TOOLS

    return Workspace(TOOLS, where="workers_if_any")


def feed(run_id: str, space: "Workspace | None" = None) -> "Feed":
    """Everyone who may see a run shares one drawing of it."""
    from ui.run_view.feed import Feed

    watch, now = (space or workspace()).watch(run_id), time.monotonic()
    with _feeding:
        _feeds[run_id] = now, (_feeds.pop(run_id)[1] if run_id in _feeds else Feed(watch))
        for idle in [id for id, (used, _) in _feeds.items() if now - used > _FEED_IN_USE_SECONDS][:-_IDLE_FEEDS_KEPT]:
            del _feeds[idle]
        return _feeds[run_id][1]


def prepare() -> None:
    """Open the workspace. Whatever is wrong with it is reported by the first page that needs it."""
    from engine.agents.examples import example_agents

    with suppress(UserError):
        owners_workspace()
        example_agents()


@cache
def catch_up() -> None:
    """Once the first page is on screen, load what the first run needs and bring the model lists up to date."""

    def work() -> None:
        from engine.settings.connection_test import refresh_models

        importlib.import_module("ui.run_view.feed")
        for connection in owners_workspace().settings.connections():
            with suppress(UserError):  # The last list, or the built-in one, will do.
                if owners_workspace().settings.is_set_up(connection):
                    background.submit(refresh_models(owners_workspace().models, connection)).result()

    timer = threading.Timer(1.5, work)
    timer.daemon = True
    timer.start()


def dispatcher() -> "Dispatcher":
    from ui.triggers.posting import post

    space = owners_workspace()
    return space.dispatcher(partial(post, space.inventory.connections))


def dispatch_in_background() -> None:
    def work() -> None:
        while True:
            time.sleep(_DISPATCH_SECONDS)
            try:
                dispatcher().tick()
            except Exception as error:  # It is tried again next time. A page says what is wrong with the database.
                if not isinstance(error, UserError):
                    logger.exception("Schedules and webhooks could not be attended to.")

    threading.Thread(target=work, name="dispatcher", daemon=True).start()


def run_maintenance_in_background() -> None:
    def work() -> None:
        while True:
            time.sleep(_HOUSEKEEPING_SECONDS)
            with suppress(UserError):  # It is tried again next time.
                owners_workspace().run_maintenance()

    threading.Thread(target=work, name="housekeeping", daemon=True).start()
