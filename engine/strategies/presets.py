"""The strategies that the pages and the command line pick for a purpose, such as a ready-made comparison."""

from dataclasses import dataclass

from engine.strategies.baselines import ACT_ONLY, DIRECT, REASON_ONLY
from engine.strategies.plan_execute import PLAN_EXECUTE
from engine.strategies.react import REACT
from engine.strategies.replan import REPLAN

CLASSIC = REACT.id
"""The plain loop of Thought, Action and Observation, by which a newcomer is shown what an agent is."""
SIMPLEST = DIRECT.id
"""The one that asks least of a model: one request, with no tools and no thoughts."""


@dataclass(frozen=True)
class Variant:
    """One of the ways in which a comparison runs an agent."""

    strategy: str
    summaries: bool | None = None
    """Whether older steps are summarised. None leaves that as the agent has it."""


COMPARISONS = {
    "Reason, act, or both": (Variant(REASON_ONLY.id), Variant(ACT_ONLY.id), Variant(REACT.id)),
    "ReAct, plan, replan": (Variant(REACT.id), Variant(PLAN_EXECUTE.id), Variant(REPLAN.id)),
    "With and without summaries": (Variant(REACT.id, summaries=False), Variant(REACT.id, summaries=True)),
}
