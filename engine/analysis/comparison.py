"""Setting runs beside each other: what tells them apart, what each came to, and how their prompts differ."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from engine.events import AnyEvent, Change, End, Request, Start
from engine.log.spent import Spent
from engine.strategies import find_strategy
from engine.support.text import count, one_line

LETTERS = "ABCD"


@dataclass(frozen=True)
class Lane:
    name: str
    start: Start
    end: End | None
    spent: Spent
    seconds: float
    prompts: list[str]
    """Each distinct system prompt with its tools, in the order of first use. After a change, only the new ones."""


def lanes(logs: Sequence[Sequence[AnyEvent]], versions: Sequence[int | None]) -> list[Lane]:
    starts = [cast(Start, log[0]) for log in logs]
    return [
        Lane(
            name,
            start,
            log[-1] if isinstance(log[-1], End) else None,
            Spent.in_log(log),
            log[-1].elapsed,
            _prompts(log),
        )
        for name, start, log in zip(_names(starts, versions), starts, logs, strict=True)
    ]


def prompt_difference(one: Lane, other: Lane) -> str:
    before, after = ("\n\n".join(lane.prompts).splitlines() for lane in (one, other))
    lines = list(difflib.unified_diff(before, after, lineterm="", n=1))[3:]
    return "\n".join("…" if line.startswith("@@") else line for line in lines)


def _prompts(log: Sequence[AnyEvent]) -> list[str]:
    changed_at = max((event.seq for event in log if isinstance(event, Change)), default=0)
    openings = (event.opening for event in log[changed_at:] if isinstance(event, Request) and event.opening)
    return list(dict.fromkeys(f"{opening.instructions}\n\n{opening.tools}".strip() for opening in openings))


def _names(starts: Sequence[Start], versions: Sequence[int | None]) -> list[str]:
    """Only what differs between them."""
    traits = [_traits(start, version, starts) for start, version in zip(starts, versions, strict=True)]
    differing = [place for place, values in enumerate(zip(*traits, strict=True)) if len(set(values)) > 1]
    return [
        f"{letter} · {' · '.join(filter(None, (own[place] for place in differing))) or start.agent.name}"
        for letter, own, start in zip(LETTERS, traits, starts, strict=False)
    ]


def _traits(start: Start, version: int | None, everyone: Sequence[Start]) -> tuple[str, ...]:
    agent, every = start.agent, start.agent.memory.summarize_every
    is_original = any(other.fork and other.parent == start.run for other in everyone)
    is_fork = start.fork and any(other.run == start.parent for other in everyone)
    return (
        "What if" if is_fork else "Original" if is_original else "",
        agent.name,
        f"Version {version}" if version and not is_original else "",
        find_strategy(agent.strategy).title,
        start.models[str(agent.model)].label,
        f"A summary every {count(every, 'step')}" if every else "No summaries",
        one_line(start.asked, 40),
    )
