"""Kill `loopglass run` and `loopglass resume` at random points, and see what is left: python -m benchmarks.kills"""

import argparse
import itertools
import json
import multiprocessing
import os
import random
import sqlite3
import sys
import tempfile
import time
import zlib
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from cli.main import main as loopglass
from engine.events import read_event
from engine.strategies import STRATEGIES
from engine.workspace import Workspace
from tests.engine.strategies.test_properties import random_agent, random_model
from tests.support.interrupt import outline
from tests.support.roles import Asked
from tests.support.stand_in import KEY, StandIn
from tool_library import TOOLS

LIMITS = {"steps": 500, "tokens": 10**7, "cost_usd": 100}
MOST_KILLS_A_RUN, RUNS_AN_AGENT, LONGEST_DELAY = 3, 4, 0.01
LOADED = ["cli.commands", "engine.models.claude", "engine.models.openai_compatible", "alembic.command"]
FORKS = multiprocessing.get_context("forkserver")


@dataclass
class Life:
    """What was seen of one process."""

    shown: list
    calls: int
    was_killed: bool
    seconds: float


def model(seed):
    """Its answers hold a checksum of the request, so a run that went another way cannot end with the same one."""

    def reply(body):
        say, checksum = random_model(seed)(body), zlib.crc32(repr(Asked(body).said).encode())
        return replace(say, text=say.text.replace("Done.", f"Done, {checksum:x}."), delay=0.002)

    return reply


def victim(arguments, environment, output):
    for name in [name for name in os.environ if name.startswith(("LOOPGLASS_", "OTEL_"))]:
        del os.environ[name]
    os.environ.update(environment)
    sys.stdout = os.fdopen(output.fileno(), "w", encoding="utf-8", closefd=False)
    sys.exit(loopglass([*arguments, "--json", "--yes"]))


def live(home, seed, arguments, kill_after=None, delay=0):
    """With `kill_after`, it is killed `delay` seconds after it has shown that many events."""
    with closing(StandIn()) as server:  # One for each process, so that a late request is not taken for the next one's.
        server.script(model(seed))
        environment = {"LOOPGLASS_HOME": str(home)}
        for provider in ("ANTHROPIC", "OPENAI"):
            environment |= {f"{provider}_API_KEY": KEY, f"{provider}_BASE_URL": server.url}
        reading, writing = FORKS.Pipe(duplex=False)
        process = FORKS.Process(target=victim, args=(arguments, environment, writing), daemon=True)
        process.start()
        began = time.monotonic()
        writing.close()
        with reading, open(reading.fileno(), "rb", closefd=False) as output:
            lines = list(itertools.islice(output, kill_after))
            if kill_after is not None:
                time.sleep(delay)
                process.kill()
            lines += output
        process.join()
        assert not server.complaints, server.complaints
    shown = [read_event(line.decode()) for line in lines if line.endswith(b"\n")]
    return Life(shown, len(server.requests), process.exitcode < 0, time.monotonic() - began)


def stored(home, run_id):
    """Raises if the database does not open. Returns whether it is sound, and the run's log."""
    workspace = Workspace(TOOLS, home)
    events = workspace.runs.events(run_id) if run_id else []
    workspace.process_state.database.engine.dispose()  # The next victim must be alone with it, as after a real crash.
    with closing(sqlite3.connect(home / "loopglass.db")) as database:
        checks = [database.execute(f"PRAGMA {check}").fetchall() for check in ("integrity_check", "foreign_key_check")]
    return checks == [[("ok",)], []], events


def number_of(kind, events):
    return sum(event.type == kind for event in events)


def undisturbed(home, strategy, dice):
    """A random agent that gets to an answer: its model's seed, its command, and its run."""
    while True:
        seed, agent = dice.randrange(10**6), {"name": "Victim", "limits": LIMITS, **random_agent(strategy, dice)}
        command = ["run", str(home.parent / "agent.json"), agent.pop("task")]
        Path(command[1]).write_text(json.dumps(agent), encoding="utf-8")
        events = live(home, seed, command).shown
        if events[-1].reason == "answered" and "Done, " in events[-1].answer:
            return seed, command, events


class Trial:
    def __init__(self, folder, dice):
        self.folder, self.dice = folder, dice
        self.counts, self.faults, self.by_strategy, self.last_events = Counter(), Counter(), Counter(), Counter()

    def kill_runs(self, strategy, kills):
        home = self.folder / strategy
        for number in itertools.count():
            if self.by_strategy[strategy] >= kills:
                return
            if number % RUNS_AN_AGENT == 0:
                seed, command, whole = undisturbed(home, strategy, self.dice)
            left = min(self.dice.randint(1, MOST_KILLS_A_RUN), kills - self.by_strategy[strategy])
            self._see_through(strategy, home, seed, command, whole, left)

    def kill_first_starts(self, kills):
        """These land while the home is made and the tables are created."""
        seed, command, whole = undisturbed(self.folder / "first", "react", self.dice)
        seconds = live(self.folder / "timed", seed, command, kill_after=1).seconds
        for number in range(kills):
            home = self.folder / f"first-{number}"
            self.counts["first starts killed"] += live(home, seed, command, 0, self.dice.uniform(0, seconds)).was_killed
            again = live(home, seed, command).shown
            self.faults["unsound databases"] += not stored(home, None)[0]
            self.faults["other answers"] += not again or again[-1].answer != whole[-1].answer

    def _see_through(self, strategy, home, seed, command, whole, kills):
        log = []
        while not number_of("end", log):
            point = self.dice.randint(len(log) + 1, max(len(log) + 1, len(whole) - 1)) if kills else None
            arguments = ["resume", log[0].run] if log else command
            life = live(home, seed, arguments, point, self.dice.uniform(0, LONGEST_DELAY))
            before, (is_sound, log) = log, stored(home, life.shown[0].run)
            self.faults["unsound databases"] += not is_sound
            self.faults["shown events lost"] += sum(a != b for a, b in zip(life.shown, [*log, *whole], strict=False))
            # A request is logged before it is sent, so any call beyond the unanswered ones is a repeat.
            unanswered = number_of("request", log) - number_of("reply", before)
            self.faults["logged calls repeated"] += max(0, life.calls - unanswered)
            self.counts["calls in flight, made again"] += number_of("request", before) - number_of("reply", before)
            if number_of("end", log):
                self.counts["kills that came after the end, not counted"] += life.was_killed
                break
            assert life.was_killed, "it gave up by itself"
            kills -= 1
            self.by_strategy[strategy] += 1
            self.last_events[log[-1].type] += 1
            self.counts.update({"kills": 1, "kills of a resume": bool(before), "events shown": len(life.shown)})
        self.counts["runs resumed to their end"] += bool(before)
        self.faults["other answers"] += log[-1].answer != whole[-1].answer
        self.faults["other logs"] += outline(log) != outline(whole)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--first-starts", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1, help="it fixes the agents and the points, but not the timing")
    options, began = parser.parse_args(), time.monotonic()
    os.environ.pop("LOOPGLASS_DATABASE_URL", None)
    FORKS.set_forkserver_preload([*LOADED, random_model.__module__])
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(Path(folder), random.Random(options.seed))
        for place, strategy in enumerate(STRATEGIES):
            trial.kill_runs(strategy, len(range(place, options.kills, len(STRATEGIES))))
            print(f"{strategy}: {trial.by_strategy[strategy]} kills, {trial.faults.total()} faults so far", flush=True)
        trial.kill_first_starts(options.first_starts)
    for name, number in [*trial.counts.items(), *trial.faults.items()]:
        print(f"{name}: {number:,}")
    print("last event before a kill:", ", ".join(f"{kind} {n}" for kind, n in trial.last_events.most_common()))
    print(f"took {time.monotonic() - began:.0f} s")
    sys.exit(bool(trial.faults.total()))


if __name__ == "__main__":
    main()
