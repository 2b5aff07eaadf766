"""Limits that fit an agent, and a warning for limits that cannot be enough."""

from engine.spec import AgentSpec, Limits
from engine.strategies import find_strategy, options_of
from engine.support import token_estimates
from engine.support.text import count
from engine.tools.builtin import AGENT

_STEPS_OF_A_SUB_AGENT = 10
_STEPS_FOR_RESULT_FIELDS = 3
_FEWEST_TOKENS_A_STEP = 100


def fitting_limits(agent: AgentSpec) -> Limits:
    """These are also the limits of an agent that sets none."""
    _, steps = find_strategy(agent.strategy).steps(options_of(agent.strategy))
    steps += _STEPS_FOR_RESULT_FIELDS * bool(agent.output)
    steps = min(10_000, steps + _STEPS_OF_A_SUB_AGENT * sum(tool.use == AGENT for tool in agent.tools))
    return Limits(steps=steps, tokens=5_000 * steps, cost_usd=round(0.05 * steps, 2), seconds=30 * max(steps, 10))


def shortfall(agent: AgentSpec, free: bool) -> str | None:
    strategy, limits = find_strategy(agent.strategy), agent.limits.falling_back_on(fitting_limits(agent))
    steps, _ = strategy.steps(options_of(agent.strategy))
    steps += bool(agent.output) and strategy.uses_tools
    fewest_tokens = steps * (_FEWEST_TOKENS_A_STEP + token_estimates.at_least(agent.instructions))
    if (limits.steps or 0) < steps:
        return f"{strategy.title} needs at least {count(steps, 'step')}, so this limit cannot be enough."
    if (limits.tokens or 0) < fewest_tokens:
        return f"{strategy.title} needs at least {count(fewest_tokens, 'token')} here, so this limit cannot be enough."
    if not limits.cost_usd and not free:
        return "This model is not free, so a cost limit of $0 cannot be enough."
    return None
