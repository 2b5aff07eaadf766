"""What a run has used, added up from its log."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.events import AnyEvent, Notice, Reply, Request


@dataclass
class Spent:
    steps: int = 0
    tokens: int = 0
    known_cost: float = 0
    copied_cost: float = 0
    """The part of `known_cost` that a fork's parent paid."""
    unpriced: bool = False
    estimated: bool = False
    """True when it holds an estimate for a reply that was lost."""

    @classmethod
    def in_log(cls, events: Iterable[AnyEvent]) -> "Spent":
        spent = cls()
        for event in events:
            spent.count(event)
        return spent

    @property
    def cost_usd(self) -> float | None:
        return None if self.unpriced else round(self.known_cost - self.copied_cost, 10)

    def count(self, event: AnyEvent) -> None:
        if isinstance(event, Request):
            self.steps += 1
        elif isinstance(event, Reply):
            self.tokens += event.input_tokens + event.output_tokens
            self.known_cost += (event.cost_usd or 0) + event.first_cost_usd
            self.copied_cost += event.first_cost_usd
            self.unpriced |= event.cost_usd is None
        elif isinstance(event, Notice) and event.lost:
            self.tokens += event.lost.tokens
            self.known_cost += event.lost.cost_usd
            self.copied_cost += event.lost.cost_usd if event.copied else 0
            self.estimated = True
