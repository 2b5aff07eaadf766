"""How many runs one member's programs may start, and have going."""

import threading
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from engine.errors import Busy
from engine.workspace import Workspace

STARTS_A_MINUTE, MOST_GOING = 120, 64

_counting = threading.Condition()
_starts: dict[str, deque[float]] = defaultdict(deque)
_starting: Counter[str] = Counter()


@contextmanager
def admitted(space: Workspace) -> Iterator[None]:
    """A run holds its place while it is set up, so that requests which come together cannot all take the last one."""
    with _counting:
        _counting.wait_for(lambda: not (starting := _starting[space.member]) or _has_room(space, starting))
        starts, now = _starts[space.member], time.monotonic()
        while starts and starts[0] < now - 60:
            starts.popleft()
        if len(starts) >= STARTS_A_MINUTE:
            raise Busy(f"At most {STARTS_A_MINUTE} runs can start in a minute.", int(starts[0] + 60 - now) + 1)
        if not _starting[space.member] and not _has_room(space, 0):
            raise Busy(f"{MOST_GOING} runs are going. Wait for one, or stop it.", 5)
        starts.append(now)
        _starting[space.member] += 1
    try:
        yield
    except Exception:
        with _counting, suppress(ValueError):
            starts.remove(now)
        raise
    finally:
        with _counting:
            _starting[space.member] -= 1
            _counting.notify_all()


def _has_room(space: Workspace, starting: int) -> bool:
    return space.runs.count_going() + starting < MOST_GOING
