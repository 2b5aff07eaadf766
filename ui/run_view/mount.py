"""The run view, as the Studio shows it."""

import json
from collections.abc import Callable
from typing import Any

from engine.agents.examples import example_agents
from engine.events import Question
from engine.log.spent import Spent
from engine.records import RunSummary
from engine.strategies import STRATEGIES
from engine.strategies.presets import CLASSIC
from engine.support.text import one_line
from engine.values.event_parts import Json
from ui import components
from ui.editor import diagram
from ui.editor.draft import Draft
from ui.run_view import tickets
from ui.run_view.progress import meters
from ui.server import workspace
from ui.studio import selection


def show(run: RunSummary | None, question: Question | None, agent: Draft, on_request: Callable[[Any], None]) -> None:
    """With no run, it shows the agent's limits, and for an example the ways in. `on_request` hears the person."""
    limits = meters(agent.limits(), Spent(), free=workspace().models.is_free(agent.values["model"]))
    idle = {"run": None, "meters": json.dumps(limits), "waysIn": agent.base in example_agents()}
    idle["isNew"] = not (agent.origin or idle["waysIn"])
    if not idle["waysIn"] and agent.origin:
        idle |= {"name": agent.base.name, "description": one_line(agent.base.description, 200)}
    if (strategy := STRATEGIES[agent.values["strategy"]]).id != CLASSIC:  # The view has its own picture of that one.
        idle |= {"diagram": diagram.svg(strategy.diagram), "caption": f"{strategy.title}: {strategy.summary}"}
    components.mount("run_view/view", "run_view", (standing(run, question) if run else idle) | _reminder(), on_request)


def _reminder() -> Json:
    if not (names := [f"“{one_line(run.agent_name, 40)}”" for run in selection.left_going()]):
        return {}
    return {
        "note": f"You left {' and '.join(names)} running. To see or stop a run, choose its agent again or open Runs."
    }


def standing(run: RunSummary, question: Question | None) -> Json:
    """What the page has drawn. The view asks for a rerun when its stream says otherwise."""
    state = {"status": run.status, "question": question.seq if question else 0, "recording": run.is_recording}
    return {"run": run.id, "ticket": tickets.issue(workspace().member, run.id), **state}
