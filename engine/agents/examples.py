"""The example agents and recorded runs that ship with Loopglass."""

import re
from functools import cache

from engine.agents.yaml_file import read_agent
from engine.events import AnyEvent, read_event
from engine.records import RECORDED
from engine.spec import AgentSpec
from engine.support.folders import CONTENT

RECORDINGS = CONTENT / "recordings"
FIRST_RECORDING = "recorded-stock-analyst"


@cache
def example_agents() -> tuple[AgentSpec, ...]:
    return tuple(read_agent(path.read_bytes()) for path in sorted((CONTENT / "agents").glob("*.yaml")))


def recording(run_id: str) -> list[AnyEvent] | None:
    is_there = re.fullmatch(rf"{RECORDED}[a-z0-9-]{{1,80}}", run_id) and (RECORDINGS / f"{run_id}.jsonl").exists()
    return _read(run_id) if is_there else None


@cache
def _read(run_id: str) -> list[AnyEvent]:
    return [read_event(line) for line in (RECORDINGS / f"{run_id}.jsonl").read_bytes().splitlines()]
