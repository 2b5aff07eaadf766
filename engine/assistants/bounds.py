"""What no proposal may do, whatever a model wrote."""

import re
from collections.abc import Iterable

from engine.agents.default_limits import fitting_limits
from engine.analysis.statements import states
from engine.spec import AgentSpec
from engine.support.validation import checked
from engine.support.web_addresses import addresses_in
from engine.values.event_parts import Json


def cost_limit(agent: AgentSpec) -> float:
    return agent.limits.falling_back_on(fitting_limits(agent)).cost_usd or 0


def changed(agent: AgentSpec, settings: Json) -> AgentSpec:
    """A cost limit that is left open grows with the strategy, so it is pinned where it would."""
    new = checked(AgentSpec, agent.written() | settings, "The change cannot be made")
    if cost_limit(new) <= cost_limit(agent):
        return new
    return new.model_copy(update={"limits": new.limits.model_copy(update={"cost_usd": cost_limit(agent)})})


def pastes(old: str, new: str, answers: Iterable[str]) -> bool:
    """True if the new words give an answer away. That would pass its one case, and help with no other."""
    old, new = (re.sub(r"(?m)^\s*\d+[.)] ", "", text) for text in (old, new))
    return any(states(new, answer) and not states(old, answer) for answer in answers)


def adds_address(own_words: str, new: str) -> bool:
    """An address in the instructions is fetched without approval, so only a person may put one there."""
    return bool(addresses_in(new) - addresses_in(own_words))
