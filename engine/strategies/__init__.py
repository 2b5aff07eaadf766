"""The catalogue of loops. Adding one is a new file and a line here."""

from engine.errors import UserError
from engine.spec import Use
from engine.strategies.base import Strategy
from engine.strategies.react import REACT
from engine.validation import checked, choices_hint

STRATEGIES = {strategy.id: strategy for strategy in (REACT,)}


def find_strategy(use: Use) -> Strategy:
    strategy = STRATEGIES.get(use.use)
    if strategy is None:
        raise UserError(f"There is no strategy called “{use.use}”. {choices_hint(use.use, STRATEGIES)}")
    checked(strategy.options, use.options, f"The strategy {strategy.id} cannot be set up")
    return strategy
