"""Damaged, large and deep input for each parser, on Linux: python -m benchmarks.fuzz --seconds 60

A parser may return or raise its own error. Anything else is a fault, and so is going over a cap.
"""

import argparse
import json
import random
import re
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.agents import yaml_file
from engine.agents.examples import RECORDINGS, recording
from engine.errors import UserError
from engine.lessons import format as lesson_file
from engine.protocols.text import TextProtocol
from engine.runs import json_file
from engine.strategies import plans
from engine.support.folders import CONTENT
from engine.support.safe_yaml import read_yaml
from engine.support.strict_json import read_object
from engine.support.validation import checked
from engine.tool import ToolError
from engine.values.event_parts import Completion
from tool_library import calculator
from ui.run_view.drawing import check_drawable

SECONDS, SECONDS_A_MEGABYTE = 2, 1  # Of processor time for one input. The longer of the two holds.
MEMORY = 2_000_000_000  # The address space of the whole process.
LONGEST_REPLY = 1_000_000  # Replies have no limit in characters. This is about 250,000 tokens.
FIXTURES = Path(__file__).parents[1] / "tests" / "fixtures"

PIECES = [
    *"[]{}()\"'`*&!|>#%^,.:;-=?\\ \t\n\r019\0e²İ٣\x85😀",
    "```",
    "\r\n",
    "- ",
    "? ",
    ": ",
    "\\ud800",
    "999",
    ",000",
]
PIECES += [
    "Action: ",
    "Action Input: ",
    "Thought: ",
    "Answer: ",
    "Finish[",
    "Final Answer",
    "a[1]\n",
    '"]',
    "<think>",
    "round(",
    "9^",
]
PIECES += ["&a ", "*a ", "<<: ", "---\n", '{"a":', *(f"!!{tag} " for tag in ("int", "bool", "float", "map", "set"))]
VALUES = [None, True, 0, -1, 2, 10**30, 10**400, 1e308, float("nan"), "", " ", "\0", "\ud800", "step/1", [], {}, [{}]]
REPLIES = [
    'Thought: I need it.\nAction: search["a [b]"], calculator[1 + 2]\nObservation: 3\nAnswer: 3',
    '```text\n**Action 1:** lookup\nAction Input: {"key": "a"}\n```',
    "<think>Hm.</think>\nAction: calculator(2 * (3 + 4))\nAction: Finish[14]",
    'Action: search["a"]\nAction: Final Answer\nAction Input: b',
]
SUMS = ["(12.5 + 3) * 4 - 15% of 80", "round(sqrt(2), 3) ^ -2 // 1e-3", "max(1,000, 5!, log(8, 2)) mod 7 / tan(pi)"]
PLAN = json.dumps({"steps": [{"id": n, "task": f"Do {n}", "depends_on": list(range(1, n))} for n in (1, 2, 3)]})


def read_reply(text: str) -> None:
    TextProtocol().read(Completion(text=text))
    TextProtocol().preview("", text)


def read_plan(text: str) -> None:
    steps = checked(plans.WrittenPlan, read_object(text), "The plan").subtasks
    first, *pending = plans.WrittenPlan.model_validate_json(PLAN).subtasks
    with suppress(UserError):
        plans.in_order(steps)
    plans.revised(steps, pending, {1: plans.Outcome(first, "done", "")}, next_id=4).model_dump_json()


def read_agent(text: str) -> None:
    yaml_file.read_agent(text.encode()).model_dump_json()  # What is accepted must be fit to store.


def read_lesson(text: str) -> None:
    lesson = lesson_file.read_lesson(text.encode())
    lesson.model_dump_json()
    for events in lesson.carried.values():
        check_drawable(events)


def read_run(text: str) -> None:
    check_drawable(events := json_file.read_run(text.encode()))
    json_file.write_run(events)


@dataclass(frozen=True)
class Parser:
    read: Callable[[str], object]
    samples: list[str]
    largest: int
    structure: Callable[[bytes], object] | None = None


def texts(folder: Path, pattern: str) -> list[str]:
    return [path.read_text("utf-8") for path in sorted(folder.glob(pattern))]


RUNS = [json_file.write_run(recording(path.stem) or []) for path in sorted(RECORDINGS.glob("*.jsonl"))]
LESSONS = texts(CONTENT, "lessons/*.yaml") + texts(FIXTURES, "lesson_*")
PARSERS = {
    "text": Parser(read_reply, REPLIES, LONGEST_REPLY),
    "calculator": Parser(calculator.calculate, SUMS, calculator.MAX_LENGTH),
    "plan": Parser(read_plan, [PLAN], LONGEST_REPLY, json.loads),
    "agent": Parser(read_agent, texts(CONTENT, "agents/*.yaml"), yaml_file.MAX_BYTES, read_yaml),
    "lesson": Parser(read_lesson, LESSONS, lesson_file.MAX_BYTES, read_yaml),
    "run": Parser(read_run, RUNS + texts(FIXTURES, "run_*"), json_file.MAX_BYTES, json.loads),
}


def numbered_input(name: str, seed: int, number: int) -> str:
    """The same on every run, so that a fault's input can be made again."""
    parser, chance = PARSERS[name], random.Random(f"{seed} {name} {number}")
    room = chance.choices([20, parser.largest // 50, parser.largest * 9 // 10], [200, 10, 1])[0]
    return damaged(parser, chance, room)


def damaged(parser: Parser, chance: random.Random, room: int) -> str:
    """A sample with a few changes, one of which may add about `room` characters."""
    text = chance.choice(parser.samples)
    if parser.structure and chance.random() < 0.6:
        value = parser.structure(text.encode())
        for size in [20] * chance.randrange(2) + [room]:
            change_value(value, chance, size)
        return chance.choice(["", "", "--- "] if parser.structure is read_yaml else [""]) + json.dumps(value)
    for size in [5] * chance.randrange(4) + [room]:
        start = chance.choice([found.start() for found in re.finditer(r"\b|\W|$", text)])
        end = start + chance.choice([0, 0, 1, 5, 40])
        piece = chance.choice([text[start:end], some_pieces(chance), some_pieces(chance)])
        text = text[:start] + repeated(piece, chance.randint(0, size)) + text[end:]
    return text


def change_value(whole: object, chance: random.Random, room: int) -> None:
    places, holders = [], [whole]
    for holder in holders:
        for key, item in holder.items() if isinstance(holder, dict) else enumerate(holder):
            places.append((holder, key))
            holders += [item] * isinstance(item, dict | list)
    if not places:
        return
    (holder, key), (other, other_key) = chance.choices(places, k=2)
    old, times = holder[key], room // (len(json.dumps(holder[key])) + 12) + 1
    match chance.randrange(7):
        case 0:
            del holder[key]
        case 1:
            holder[key] = json.loads(json.dumps(other[other_key]))
        case 2:
            holder[key] = repeated(some_pieces(chance), room // 2)
        case 3:
            for _ in range(chance.choice([1, 45, 190, 300])):
                holder[key] = chance.choice([[holder[key]], {"a": holder[key]}])
        case 4 if isinstance(holder, list):
            holder[key:key] = [old] * times
        case 4:
            holder.update({f"{key}{number}": old for number in range(times)})
        case 5 if "events" in whole and isinstance(whole["events"], list):
            lengthen(whole["events"], chance, room)
        case _:
            holder[key] = json.loads(json.dumps(chance.choice(VALUES)))


def lengthen(events: list, chance: random.Random, room: int) -> None:
    """Copies of a few events get paths and numbers of their own, or the first check would refuse them."""
    start = chance.randint(0, len(events))
    part = json.dumps(events[start : start + chance.randint(1, 6)])
    mark = chance.choice([r"\1\2{}", r"\1{}/\2"])
    copies = (re.sub(r'("path": ")([^"]*)', mark.format(f"x{n}"), part) for n in range(room // (len(part) + 99) + 1))
    events[start:start] = [event for copy in copies for event in json.loads(copy)]
    for number, event in enumerate(events, 1):
        if isinstance(event, dict):
            event["seq"] = number


def some_pieces(chance: random.Random) -> str:
    return "".join(chance.choices(PIECES, k=chance.choice([1, 1, 2, 3])))


def repeated(piece: str, size: int) -> str:
    return piece * max(1, size // max(1, len(piece.encode())))


class TooSlow(BaseException):
    """No parser's `except` can swallow it."""


def interrupt(*_: object) -> None:
    raise TooSlow


def fuzz(name: str, seed: int, seconds: float) -> int:
    parser, tried, slowest, faults = PARSERS[name], 0, (0.0, 0), {}
    ends_at = time.process_time() + seconds
    while time.process_time() < ends_at:
        tried += 1
        text, began = numbered_input(name, seed, tried), time.process_time()
        try:
            signal.setitimer(signal.ITIMER_PROF, max(SECONDS, SECONDS_A_MEGABYTE * len(text) / 1e6))
            with suppress(UserError, ToolError):
                parser.read(text)
            signal.setitimer(signal.ITIMER_PROF, 0)
        except (Exception, TooSlow) as error:
            signal.setitimer(signal.ITIMER_PROF, 0)
            frames = traceback.extract_tb(error.__traceback__)
            ours = [frame for frame in frames if frame.name != "interrupt" and "/lib/" not in frame.filename][-1]
            faults.setdefault(f"{type(error).__name__} at {Path(ours.filename).name}:{ours.lineno}", []).append(tried)
        slowest = max(slowest, (time.process_time() - began, len(text)))
    found = sum(map(len, faults.values()))
    print(f"{name}: {tried:,} inputs, slowest {slowest[0]:.2f} s ({slowest[1]:,} characters), {found} faults")
    for fault, numbers in faults.items():
        print(f"  {fault}, from inputs {numbers[:5]}")
    return found


def main() -> None:
    import resource  # Windows has none, and the tests import this file.

    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--seconds", type=float, default=60, help="of processor time, shared among the parsers")
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--only", nargs="+", choices=PARSERS, default=list(PARSERS))
    given = options.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    signal.signal(signal.SIGPROF, interrupt)
    faults = sum(fuzz(name, given.seed, given.seconds / len(given.only)) for name in given.only)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000:,} MB")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
