"""The most that a run of an agent could use."""

from engine.agents.default_limits import fitting_limits
from engine.agents.references import names_in, with_models
from engine.agents.team import Team
from engine.settings.model_directory import ModelDirectory
from engine.spec import Limits


def most_spent(team: Team, models: ModelDirectory) -> Limits:
    """Its limits, with a cost of 0 if every model is free, and of None if one has no price."""
    limits = team.agent.limits.falling_back_on(fitting_limits(team.agent))
    named = [name for agent in team.everyone() for name in names_in(agent, with_models)]
    searches = any(tool.use == "web_search" for agent in team.everyone() for tool in agent.tools)
    prices = list(
        map(models.sample_cost, [team.agent.model or models.default(), *named, *[models.default()] * searches])
    )
    return limits.model_copy(update={"cost_usd": None if None in prices else limits.cost_usd if any(prices) else 0})
