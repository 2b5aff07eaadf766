"""Turning an agent into a run's `start` event. Bad input is refused here, before anything is stored."""

from collections.abc import Sequence
from datetime import datetime
from typing import cast

from engine.agents.default_limits import fitting_limits
from engine.agents.references import with_models
from engine.agents.team import Team
from engine.errors import UserError
from engine.events import AnyEvent, End, Start
from engine.inventory import snapshots
from engine.inventory.inventory import Inventory
from engine.log import privacy, unsourced
from engine.log.endings import found_so_far
from engine.settings.model_directory import ModelDirectory
from engine.spec import AgentSpec
from engine.tools.run_folder import written
from engine.values.event_parts import EarlierTurn, ModelInfo
from engine.values.supplies import Progress, no_progress

_MOST_EARLIER_TURNS = 20


def prepare(team: Team, inventory: Inventory, directory: ModelDirectory, progress: Progress = no_progress) -> Start:
    """With no task yet."""
    supplies = inventory.supplies(progress=progress)
    draft = snapshots.snapshot(
        team, inventory, supplies, lambda agent: agent, "local"
    )  # Mistakes come before any download.
    models: dict[str, ModelInfo] = {}

    def exact(model: str) -> str:
        model, info = directory.resolve(model, team.agent)
        models.setdefault(model, info)
        return model

    def settle(agent: AgentSpec) -> AgentSpec:
        limits = agent.limits.falling_back_on(fitting_limits(agent))
        return with_models(agent, exact).model_copy(update={"limits": limits})

    top = snapshots.snapshot(team, inventory, supplies, settle, directory.default())
    ready_agent = snapshots.ready_agent(draft, inventory, supplies)
    if ready_agent.needs_searching_model:
        exact(directory.searcher())
    agent = top.agent.model_copy(update={"agents": team.agent.agents})
    today = datetime.now().astimezone().date().isoformat()
    return Start(**{**dict(top), "agent": agent}, task="", today=today, models=models, secrecy=ready_agent.secrecy)


def last_turn(parent: Sequence[AnyEvent]) -> EarlierTurn:
    """What a follow-up remembers of this run."""
    start, end = cast(Start, parent[0]), parent[-1]
    if not isinstance(end, End) or end.answer is None:
        raise UserError("That run has no answer, so there is nothing to follow up. Start a new run instead.")
    return EarlierTurn(
        task=start.asked, answer=end.answer, found=found_so_far(list(parent)), unsourced=unsourced.in_log(parent)
    )


def follow_up(start: Start, parent: Sequence[AnyEvent], last: EarlierTurn) -> None:
    before = cast(Start, parent[0])
    turns = [*before.earlier, last]
    start.parent, start.earlier, start.inherited = before.run, turns[-_MOST_EARLIER_TURNS:], written(parent)
    start.forgotten_turns = before.forgotten_turns + len(turns) - len(start.earlier)
    privacy.inherit(start, parent)
