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
FIRST_RECORDING = "recorded-stock-analyst-3b"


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
    """The course no longer shows the earlier ones, but a lesson or a fork that someone has stored may name them."""
    folders = (RECORDINGS, RECORDINGS / "earlier") if re.fullmatch(rf"{RECORDED}[a-z0-9-]{{1,80}}", run_id) else ()
    return next((_read(path) for folder in folders if (path := folder / f"{run_id}.jsonl").exists()), None)


@cache
def _read(path: Path) -> list[AnyEvent]:
    return [read_event(line) for line in path.read_bytes().splitlines()]
