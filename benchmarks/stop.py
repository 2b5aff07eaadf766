"""From asking for a stop to the run's `end` being saved: python -m benchmarks.stop"""

import os
import tempfile
import threading
import time
from pathlib import Path

from engine.spec import AgentSpec
from engine.workspace import Workspace
from tests.support.app_server import wait_until
from tests.support.stand_in import KEY, Say, StandIn, call
from tests.support.tools import TEST_TOOLS

TRIES = 10
MOMENTS = {
    "mid-stream": (Say("Thinking", hold=threading.Event()), lambda log: log.drafts),
    "mid-tool": (call("hang"), lambda log: log.events[-1].type == "action"),
}


def main():
    model = StandIn()
    os.environ.update(ANTHROPIC_API_KEY=KEY, ANTHROPIC_BASE_URL=model.url)
    with tempfile.TemporaryDirectory() as home:
        own, other = (Workspace(TEST_TOOLS, Path(home)).runs for _ in range(2))
        for moment, (reply, reached) in MOMENTS.items():
            for route, runs in (("directly", own), ("through the database", other)):
                model.script(reply)
                waits = [time_one_stop(own, runs, reached) for _ in range(TRIES)]
                print(f"{moment}, {route}: worst of {TRIES} is {max(waits) * 1000:.0f} ms")


def time_one_stop(own, stopping, reached):
    live = own.start(AgentSpec(name="Slow", tools=["hang"]), "Wait")
    wait_until(lambda: reached(live.log))
    began = time.perf_counter()
    stopping.stop(live.log.run_id)
    assert live.finished.result().reason == "stopped"
    return time.perf_counter() - began


if __name__ == "__main__":
    main()
