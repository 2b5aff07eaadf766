"""Times one core, and prints its arithmetic in operations a second and its reading of memory in bytes a second.

A program of its own, so that numpy can be held to one thread and its memory is given back.
"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

_SIDE = 320
_PIECES, _PIECE_BYTES = 24, 8 * 2**20  # Together more than a processor's cache holds.


def quickest(tries: list[Callable[[], object]]) -> float:
    """Each try takes about a millisecond, so that some run undisturbed even on a busy computer."""
    seconds = []
    for attempt in tries:
        began = time.perf_counter()
        attempt()
        seconds.append(time.perf_counter() - began)
    return min(seconds)


def main() -> None:
    square = np.ones((_SIDE, _SIDE), np.float32)
    pieces = np.ones((_PIECES, _PIECE_BYTES // 4), np.float32)
    arithmetic = 2 * _SIDE**3 / quickest([partial(np.matmul, square, square)] * 30)
    bandwidth = _PIECE_BYTES / quickest([partial(np.dot, piece, piece) for piece in pieces])
    print(arithmetic, bandwidth)


if __name__ == "__main__":
    main()
