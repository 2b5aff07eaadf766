"""Turning an agent and a task into a run's `start` event. Bad input is refused here, before anything is stored."""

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
from engine.spec import MAX_TEXT, AgentSpec
from engine.strategies import find_strategy, options_of
from engine.support.text import well_formed
from engine.tools.run_folder import written
from engine.values.event_parts import EarlierTurn, ModelInfo
from engine.values.supplies import Progress, no_progress

_MOST_EARLIER_TURNS = 20


def prepare(
    team: Team, task: str, inventory: Inventory, directory: ModelDirectory, progress: Progress = no_progress
) -> Start:
    task, use = _checked_task(task), team.agent.strategy
    find_strategy(use).check_task(options_of(use), task)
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
    return Start(**{**dict(top), "agent": agent}, task=task, today=today, models=models, secrecy=ready_agent.secrecy)


def with_task(start: Start, task: str) -> Start:
    task, use = _checked_task(task), start.agent.strategy
    find_strategy(use).check_task(options_of(use), task)
    return start.model_copy(update={"task": task})


def last_turn(parent: Sequence[AnyEvent]) -> EarlierTurn:
    """What a follow-up remembers of this run."""
    start, end = cast(Start, parent[0]), parent[-1]
    if not isinstance(end, End) or end.answer is None:
        raise UserError("That run has no answer, so there is nothing to follow up. Start a new run instead.")
    return EarlierTurn(
        task=start.task, answer=end.answer, found=found_so_far(list(parent)), unsourced=unsourced.in_log(parent)
    )


def follow_up(start: Start, parent: Sequence[AnyEvent], last: EarlierTurn) -> None:
    before = cast(Start, parent[0])
    turns = [*before.earlier, last]
    start.parent, start.earlier, start.inherited = before.run, turns[-_MOST_EARLIER_TURNS:], written(parent)
    start.forgotten_turns = before.forgotten_turns + len(turns) - len(start.earlier)
    privacy.inherit(start, parent)


def _checked_task(task: str) -> str:
    if not task.strip():
        raise UserError("The task is empty. Type what you want the agent to do.")
    if len(task) > MAX_TEXT:
        raise UserError(f"The task has {len(task):,} characters, and the most is {MAX_TEXT:,}. Shorten it.")
    return well_formed(task.strip())
