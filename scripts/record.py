"""Record the run that "Watch one" plays, on the real local model: python -m scripts.record"""

import sys
import tempfile
from pathlib import Path

from engine.examples import FIRST_RECORDING, RECORDINGS, example_agents
from engine.workspace import Workspace
from tool_library import TOOLS

with tempfile.TemporaryDirectory() as home:
    agent = example_agents()[0].model_copy(update={"model": "local:smollm2-1.7b"})
    live = Workspace(TOOLS, Path(home)).runs.start(agent, agent.example_task)
    end = live.finished.result()

if "9.3" not in (end.answer or ""):
    sys.exit(f"The recording was left as it is, because this run ended with: {end.answer or end.why}")
lines = (event.model_copy(update={"run": FIRST_RECORDING}).model_dump_json() for event in live.log.events)
RECORDINGS.mkdir(exist_ok=True)
(RECORDINGS / f"{FIRST_RECORDING}.jsonl").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
print(f"Recorded {end.steps} steps, ending with: {end.answer}")
