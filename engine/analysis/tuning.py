"""What an agent's past runs say: which are unusual, and which limits would fit."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, cast

from engine.events import Action, AnyEvent, Observation, Reply, Start
from engine.log import narration
from engine.spec import Limits
from engine.support.text import count, money, one_line

FEWEST_RUNS = 10
_SHARE_TO_FIT = 0.98
_HEADROOM = 1.25
# A call reserves its worst case before it is sent, so a run needs more room than it ends up using.
_RESERVE_FACTOR, _RESERVE_TOKENS, _RESERVE_DOLLARS = 1.3, 2_000, 0.02


class Figures(NamedTuple):
    reason: str
    steps: int
    tokens: int
    cost_usd: float | None
    seconds: float
    version: int | None = None


@dataclass(frozen=True)
class Usual:
    steps: float
    cost_usd: float
    most_steps: float
    most_cost: float

    @classmethod
    def of(cls, runs: Sequence[Figures]) -> "Usual | None":
        if len(runs) < FEWEST_RUNS:
            return None
        steps, most_steps = _middle_and_edge([run.steps for run in runs], at_least=3)
        cost, most_cost = _middle_and_edge([run.cost_usd or 0 for run in runs], at_least=0.001)
        return cls(steps, cost, most_steps, most_cost)

    def oddness(self, steps: int | None, cost_usd: float | None) -> str:
        """Nothing, for a usual run."""
        odd = [f"{steps} steps, where {self.steps:g} is usual"] if (steps or 0) > self.most_steps else []
        odd += [f"{money(cost_usd)}, where {money(self.cost_usd)} is usual"] if (cost_usd or 0) > self.most_cost else []
        return f"It took {', and '.join(odd)}." if odd else ""


def _middle_and_edge(values: Sequence[float], at_least: float) -> tuple[float, float]:
    """By the median and the median deviation, which the odd runs themselves cannot drag."""
    middle = statistics.median(values)
    deviation = statistics.median(abs(value - middle) for value in values)
    return middle, middle + max(middle, 5 * deviation, at_least)


def growth(events: Sequence[AnyEvent]) -> list[str]:
    """Where a run's steps and tokens went."""
    start, found = cast(Start, events[0]), []
    actions = {event.path: event for event in events if isinstance(event, Action)}
    for tool, times in Counter(narration.tool_title(start, action) for action in actions.values()).most_common(1):
        found += [f"It used {tool} {times} times."] * (times > 2)
    if failures := sum(isinstance(event, Observation) and not event.ok for event in events):
        found.append(f"{count(failures, 'call')} failed.")
    replies = [event for event in events if isinstance(event, Reply)]
    if len(replies) > 1:
        before, after = max(pairwise(replies), key=lambda pair: pair[1].input_tokens - pair[0].input_tokens)
        calls = [action for path, action in actions.items() if path.startswith(f"{before.path}/call/")]
        named = (f"{narration.tool_title(start, a)} ({one_line(narration.arguments(a), 50)})" for a in calls[:1])
        sizes = f"from {before.input_tokens:,} to {after.input_tokens:,} tokens"
        found.append(f"The packet grew most at step {after.step}, {sizes}{''.join(f', after {n}' for n in named)}.")
    for reply in sorted(replies, key=lambda reply: -reply.output_tokens)[:1]:
        found.append(f"The longest reply was step {reply.step}, with {count(reply.output_tokens, 'token')}.")
    return found


@dataclass(frozen=True)
class Suggestion:
    limits: Limits
    evidence: str


def suggest(runs: Sequence[Figures], most_cost: float | None = None) -> Suggestion | None:
    """None until enough runs have answered. The cost limit stays at or under `most_cost`."""
    answered = [run for run in runs if run.reason == "answered"]
    if len(answered) < FEWEST_RUNS:
        return None
    needs = [_needs(run) for run in answered]
    steps, tokens, cost, seconds = (
        _HEADROOM * sorted(column)[math.ceil(_SHARE_TO_FIT * len(needs)) - 1] for column in zip(*needs, strict=True)
    )
    chosen = (
        min(10_000, math.ceil(steps)),
        1_000 * math.ceil(tokens / 1_000),
        min(math.ceil(100 * cost) / 100, 100_000 if most_cost is None else most_cost),
        min(604_800, 30 * math.ceil(max(60, 2 * seconds) / 30)),  # A provider's speed varies more than a task does.
    )
    fitting = sum(all(need <= limit for need, limit in zip(its, chosen, strict=True)) for its in needs)
    cut = [(run, 1 - _share_allowed(run, chosen)) for run in runs]
    dollars = sum(share * (run.cost_usd or 0) for run, share in cut)
    saved = money(dollars) if dollars else count(round(sum(share * run.tokens for run, share in cut)), "token")
    stopped = sum(share > 0 for _, share in cut)
    saving = f"stopped {count(stopped, 'run')} sooner, saving about {saved}" if stopped else "stopped none sooner"
    evidence = (
        f"Of the last {len(runs):,} runs, these would have let {fitting / len(needs):.0%} of the "
        f"{len(needs):,} answered ones finish, and {saving}."
    )
    is_free = not any(run.cost_usd for run in runs)  # Nothing is known of what a paid model would cost.
    return Suggestion(
        Limits(steps=chosen[0], tokens=chosen[1], cost_usd=None if is_free else chosen[2], seconds=chosen[3]), evidence
    )


def _needs(run: Figures) -> tuple[float, float, float, float]:
    cost = _RESERVE_FACTOR * run.cost_usd + _RESERVE_DOLLARS if run.cost_usd else 0
    return max(1, run.steps), _RESERVE_FACTOR * run.tokens + _RESERVE_TOKENS, cost, run.seconds


def _share_allowed(run: Figures, limits: Sequence[float]) -> float:
    used = run.steps, run.tokens, run.cost_usd or 0, run.seconds
    return min([1, *(limit / amount for limit, amount in zip(limits, used, strict=True) if amount)])
