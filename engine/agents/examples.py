"""The example agents and recorded runs that ship with Loopglass."""

import re
from functools import cache
from pathlib import Path

from engine.agents.yaml_file import read_agent
from engine.events import AnyEvent, read_event
from engine.records import RECORDED
from engine.spec import AgentSpec
from engine.support.folders import CONTENT

RECORDINGS = CONTENT / "recordings"
_WORK = CONTENT / "agents" / "at_work"
FIRST_RECORDING = "recorded-stock-analyst"


def example_agents() -> tuple[AgentSpec, ...]:
    return *simple_examples(), *work_examples()


@cache
def simple_examples() -> tuple[AgentSpec, ...]:
    """Each shows one tool or one strategy."""
    return tuple(read_agent(path.read_bytes()) for path in sorted((CONTENT / "agents").glob("*.yaml")))


@cache
def work_examples() -> tuple[AgentSpec, ...]:
    return tuple(read_agent(path.read_bytes()) for path in sorted(_WORK.glob("*.yaml")))


def sample_cases(name: str) -> Path | None:
    """The file of test cases that comes with the example of this name."""
    paths = zip(work_examples(), sorted(_WORK.glob("*.yaml")), strict=True)
    return next((path.with_suffix(".csv") for example, path in paths if example.name == name), None)


def recording(run_id: str) -> list[AnyEvent] | None:
    is_there = re.fullmatch(rf"{RECORDED}[a-z0-9-]{{1,80}}", run_id) and (RECORDINGS / f"{run_id}.jsonl").exists()
    return _read(run_id) if is_there else None


@cache
def _read(run_id: str) -> list[AnyEvent]:
    return [read_event(line) for line in (RECORDINGS / f"{run_id}.jsonl").read_bytes().splitlines()]
