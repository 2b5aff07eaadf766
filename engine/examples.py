"""The example agents and recorded runs that ship with Loopglass."""

from functools import cache

from engine.agent_file import read_agent
from engine.events import AnyEvent, read_event
from engine.folders import CONTENT
from engine.spec import AgentSpec

RECORDINGS = CONTENT / "recordings"
FIRST_RECORDING = "recorded-stock-analyst"


@cache
def example_agents() -> tuple[AgentSpec, ...]:
    return tuple(read_agent(path.read_bytes()) for path in sorted((CONTENT / "agents").glob("*.yaml")))


def recording(run_id: str) -> list[AnyEvent] | None:
    return _recordings().get(run_id) if run_id.startswith("recorded-") else None


@cache
def _recordings() -> dict[str, list[AnyEvent]]:
    files = RECORDINGS.glob("*.jsonl")
    return {path.stem: [read_event(line) for line in path.read_bytes().splitlines()] for path in files}
