"""Passages as vectors. One thread makes them in the background, so that a long document holds nobody up."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from engine.tool import ToolAccess, ToolError
from tool_library.documents.stored import searchable_in

Embed = Callable[[Sequence[str]], list[list[float]]]

_FILE = "vectors2.npy"  # The number is raised when the model or `_EMPTY_TEXTS` change.
_BATCH = 4  # A query waits for the batch that is under way.
_EMPTY_TEXTS = (
    *("the", "text", "information", "example", "Untitled", "See above.", "This is a sentence."),
    *("und", "de la", "это", "的", "0", "???", "abc 123", "xkcd vrmp", "lkjhg"),
)

logger = logging.getLogger(__name__)


@dataclass
class Job:
    passages: Path
    connections: ToolAccess
    asked_at: float = field(default_factory=time.monotonic)
    share: float = 0
    problem: str = ""
    ended: threading.Event = field(default_factory=threading.Event)


_jobs: dict[Path, Job] = {}
_changing_jobs = threading.Lock()


def vectors_of(embed: Embed, texts: Sequence[str]) -> Any:
    """The model's own all lean one way, so that any two texts look alike. The mean of texts that say nothing is taken
    off, and what is left of nonsense then resembles no passage."""
    centred = np.array(embed(texts), np.float32) - _centre(embed)
    return centred / np.linalg.norm(centred, axis=1, keepdims=True)


@lru_cache(maxsize=1)
def _centre(embed: Embed) -> Any:
    return np.array(embed(_EMPTY_TEXTS), np.float32).mean(axis=0)


def kept(passages: Path) -> Any:
    """Each passage's `number` and `vector`, or None. They lie beside the passages, and so go when those do."""
    try:
        return np.load(passages.with_name(_FILE), mmap_mode="r")
    except (OSError, ValueError, EOFError):
        return None


def ask_for(passages: Path, connections: ToolAccess) -> Job:
    with _changing_jobs:
        if not _jobs:
            threading.Thread(target=_work, name="vectors", daemon=True).start()
        return _jobs.setdefault(passages, Job(passages, connections))


def backlog() -> list[Job]:
    """The one under way comes first."""
    with _changing_jobs:
        return list(_jobs.values())


def _work() -> None:
    is_more = True
    while is_more:
        job = backlog()[0]
        try:
            _make(job)
        except ToolError as error:
            job.problem = str(error)
        except OSError as error:
            job.problem = f"Search by meaning cannot save its work ({error.strerror}). Free some space."
        except Exception:  # Other documents are waiting for this thread.
            logger.exception("Vectors could not be made for %s", job.passages)
            job.problem = "Search by meaning failed on a document. Remove that document, and add it again."
        with _changing_jobs:
            del _jobs[job.passages]
            is_more = bool(_jobs)
        job.ended.set()


def _make(job: Job) -> None:
    passages, batches = searchable_in(job.passages) if job.passages.exists() else [], []
    for start in range(0, len(passages), _BATCH):
        if not (embed := job.connections.embed) or not job.passages.exists():  # Turned off, or removed, meanwhile.
            return
        job.share = start / len(passages)
        batches.append(vectors_of(embed, [passage.words for passage in passages[start : start + _BATCH]]))
    if batches:
        rows = np.empty(len(passages), [("number", np.int32), ("vector", np.float32, batches[0].shape[1])])
        rows["number"], rows["vector"] = [passage.number for passage in passages], np.concatenate(batches)
        scratch = job.passages.with_name(f"{uuid.uuid4().hex}.npy")  # Another process may be making the same.
        try:
            np.save(scratch, rows)
            scratch.replace(job.passages.with_name(_FILE))
        finally:
            scratch.unlink(missing_ok=True)
