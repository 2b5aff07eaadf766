"""What a bad file can make a reader do. Each is called in the reading process."""

import os
import time


def crashes(*_):
    os.abort()


def fails(*_):
    raise RecursionError


def swells(*_):
    held = []
    while len(held) < 60:
        held.append(b"x" * 10_000_000)
    time.sleep(30)


def hangs(*_):
    time.sleep(30)


def crawls(*arguments):
    for _ in range(3_000):
        arguments[-1]("Reading", 0)
        time.sleep(0.01)
