"""Make the recordings again from content/recordings/recipes.yaml: python -m scripts.record [--written] [NAME ...]

A recipe with `replies` is a written example. Any other runs on the local model, which must be downloaded.
A recording is replaced only if its run still shows what the lessons say of it, as its `expect` pattern sets out.
"""

import argparse
import re
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, cast

import yaml
from pydantic import BaseModel

from engine.agents.examples import RECORDINGS, example_agents
from engine.events import Action, AnyEvent, End, Question, Response, Start
from engine.lessons.positions import event_at
from engine.records import OWNER, RECORDED
from engine.runs.forks import Edit
from engine.runs.live_run import LiveRun
from engine.runs.runs import Begun, Runs
from engine.spec import AgentSpec
from engine.store.database import Database
from engine.store.runs import RunStore
from engine.support.model_id import HUMAN
from engine.values.event_parts import Written
from engine.workspace import Workspace
from tool_library import TOOLS

LOCAL = {"model": "local:smollm3-3b", "guidance": False}  # Lessons show the bare loop.


class Line(Written, extra="forbid"):
    under: str = ""
    """How the path of its step starts, where branches run at the same time."""


class Recipe(BaseModel, extra="forbid"):
    example: str | None = None
    agent: dict[str, Any] = {}
    """Settings, on top of the example's."""
    task: str | None = None
    fork: tuple[str, str, str] | None = None
    """A recording, the moment of one of its Observations, and the new text."""
    replies: list[Line] = []
    person_says: str = ""
    expect: str
    """Matched against the tools that were called, then the answer or the reason for having none."""


def record(runs: Runs, store: RunStore, recipe: Recipe) -> list[AnyEvent]:
    """Replies go straight to the store, unchecked, since an example may show a mistake."""
    live, lines = cast(LiveRun, _begin(runs, recipe)), list(recipe.replies)
    while not live.finished.done():
        for question in runs.questions(live.log.run_id):
            line = next((line for line in lines if question.path.startswith(line.under)), None)
            if question.step and line is None:
                live.stop()
            elif question.step and line:
                lines.remove(line)
                store.respond(question.run, Response(path=question.path, written=line), None)
            else:
                runs.respond(question.run, Response(path=question.path, text=recipe.person_says))
        time.sleep(0.02)
    pauses = {event.path for event in live.log.events if isinstance(event, Question) and event.step}
    return [event for event in live.log.events if event.path not in pauses]


def _begin(runs: Runs, recipe: Recipe) -> Begun:
    if recipe.fork:
        name, moment, text = recipe.fork
        seen, model = event_at(runs.events(RECORDED + name), moment), HUMAN if recipe.replies else str(LOCAL["model"])
        return runs.fork(RECORDED + name, Edit(seen.seq, text, model=model))
    base = next((agent.written() for agent in example_agents() if agent.name == recipe.example), {})
    agent = AgentSpec.model_validate(base | ({"model": HUMAN} if recipe.replies else LOCAL) | recipe.agent)
    return runs.start(agent, recipe.task or agent.example_task)


def save(name: str, events: list[AnyEvent]) -> None:
    for seq, event in enumerate(events, 1):
        event.run, event.seq = RECORDED + name, seq
        if isinstance(event, Start) and (writer := event.models.get(HUMAN)):
            writer.label, writer.scripted = "Written example", True
    lines = "".join(f"{event.model_dump_json()}\n" for event in events)
    (RECORDINGS / f"{RECORDED}{name}.jsonl").write_text(lines, encoding="utf-8", newline="\n")


def outcome(events: list[AnyEvent]) -> str:
    end = events[-1]
    assert isinstance(end, End)
    return f"{' '.join(e.tool for e in events if isinstance(e, Action))} > {end.answer or end.reason}".strip()


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--written", action="store_true", help="only the written examples, which need no model")
    options, left = parser.parse_args(), 0
    recipes = yaml.safe_load((RECORDINGS / "recipes.yaml").read_bytes())
    with tempfile.TemporaryDirectory() as home:
        runs, store = Workspace(TOOLS, Path(home)).runs, RunStore(Database(Path(home)), OWNER)
        for name in options.names or recipes:
            recipe = Recipe.model_validate(recipes[name])
            if options.written and (not recipe.replies or "escalate" in recipe.agent):
                continue
            events = record(runs, store, recipe)
            if fits := bool(re.search(recipe.expect, outcome(events))):
                save(name, events)
            left += not fits
            print(f"{name}: {'recorded' if fits else 'LEFT AS IT WAS'}: {outcome(events)}", flush=True)
    return 1 if left else 0


if __name__ == "__main__":
    sys.exit(main())
