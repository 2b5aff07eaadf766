"""The catalogue of loops. Adding one is a new file and a line here."""

from typing import Any

from engine.errors import UserError
from engine.spec import CatalogueRef
from engine.strategies.base import Strategy
from engine.strategies.baselines import ACT_ONLY, DIRECT, REASON_ONLY
from engine.strategies.pipeline import PIPELINE
from engine.strategies.plan_execute import PLAN_EXECUTE
from engine.strategies.react import REACT
from engine.strategies.reflexion import REFLEXION
from engine.strategies.replan import REPLAN
from engine.strategies.router import ROUTING
from engine.strategies.tree_of_thoughts import TREE_OF_THOUGHTS
from engine.support.validation import checked, choices_hint

_IN_THE_PICKER = (
    REACT,
    PIPELINE,
    ROUTING,
    PLAN_EXECUTE,
    REPLAN,
    REFLEXION,
    TREE_OF_THOUGHTS,
    DIRECT,
    REASON_ONLY,
    ACT_ONLY,
)

STRATEGIES = {strategy.id: strategy for strategy in _IN_THE_PICKER}


def find_strategy(use: CatalogueRef) -> Strategy:
    strategy = STRATEGIES.get(use.use)
    if strategy is None:
        raise UserError(f"There is no strategy called “{use.use}”. {choices_hint(use.use, STRATEGIES)}")
    return strategy


def options_of(use: CatalogueRef) -> Any:
    return checked(find_strategy(use).options, use.options, f"The strategy {use.use} cannot be set up")
