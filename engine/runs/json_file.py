"""A run as one JSON file."""

import json
import math
from collections.abc import Sequence
from datetime import datetime
from typing import cast

from pydantic import ValidationError

from engine.errors import UserError
from engine.events import Action, AnyEvent, End, Observation, Question, Reply, Request, Start, read_event
from engine.log.spent import Spent
from engine.models.local.weights import is_path
from engine.support.model_id import ModelId
from engine.support.safe_yaml import decode
from engine.support.validation import explain

FORMAT = 1
MAX_BYTES = 50_000_000
_KIND = "loopglass run"
_LARGEST_COUNT = 2**31
_MOST_EVENTS = 200_000  # Twenty for each step of the longest run.
_LONGEST_PATH = 1_000  # Finding what holds an event takes time in the square of this.
_MOST_BRACKETS = 3_000_000  # Each pair takes some 70 bytes of memory once it is read.
_MOST_VALUES = 500_000  # In one event. Pydantic keeps a finding for each that is wrong.


def write_run(events: Sequence[AnyEvent]) -> str:
    """One event a line, so that an error can name its line."""
    lines = ",\n".join(event.model_dump_json() for event in events)
    return f'{{"kind": "{_KIND}", "format": {FORMAT}, "events": [\n{_without_paths(lines, events)}\n]}}\n'


def read_run(content: bytes) -> list[AnyEvent]:
    """The log always has an end, so that a file can never be resumed as a run of one's own."""
    events = [_event(number, given) for number, given in enumerate(_listed(content), 1)]
    earlier: set[tuple[type, str]] = set()
    for number, event in enumerate(events, 1):
        if problem := _out_of_place(event, number, earlier, events):
            raise UserError(f"Event {number} of the run file {problem}. Export the run again.")
        earlier.add((type(event), event.path))
    if any(map(_is_a_path, cast(Start, events[0]).models)):
        raise UserError("“models” in the run file names a file on a computer, which an import may not do.")
    return events if isinstance(events[-1], End) else [*events, _cut_short(events)]


def _listed(content: bytes) -> list[object]:
    if len(content) > MAX_BYTES:
        raise UserError("A run file can have 50 MB at most. Check that this is the right file.")
    if content.count(b"[") + content.count(b"{") > _MOST_BRACKETS:
        raise UserError("The run file holds more lists and objects than a run has. Check that this is the right file.")
    try:
        file = json.loads(decode(content))
    except json.JSONDecodeError as error:
        raise UserError(f"Line {error.lineno} of the run file is not valid JSON. Export the run again.") from error
    except (ValueError, RecursionError) as error:
        raise UserError("The run file is nested too deeply, or holds too long a number.") from error
    if not isinstance(file, dict) or file.get("kind") != _KIND:
        raise UserError(f"This is not a run file, whose “kind” is “{_KIND}”. Make one with Share, under a run.")
    if file.get("format") not in (FORMAT, str(FORMAT)):
        raise UserError(f"This run file's “format” is not {FORMAT}. If it is from a newer Loopglass, update this one.")
    if not (isinstance(file.get("events"), list) and file["events"]):
        raise UserError("“events” in the run file should be a list with something in it. Export the run again.")
    if len(file["events"]) > _MOST_EVENTS:
        raise UserError(f"A run file can have {_MOST_EVENTS:,} events at most. Share a shorter run.")
    return list(file["events"])


def _event(number: int, given: object) -> AnyEvent:
    if _is_vast(given):
        raise UserError(f"Event {number} of the run file holds over {_MOST_VALUES:,} values. Share a smaller run.")
    try:
        event = read_event(json.dumps(given, allow_nan=False))
        datetime.fromisoformat(event.at)
    except ValidationError as error:
        raise UserError(f"Event {number} of the run file cannot be read: {explain(error, Start)}") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"Event {number} of the run file has an “at” or a number that cannot be read.") from error
    return event


def _is_vast(given: object) -> bool:
    found, size = [given], 0
    for item in found:
        if isinstance(item, dict | list):
            size += max(len(item), 5) if isinstance(item, dict) else len(item)  # A missing field is a finding too.
            if size > _MOST_VALUES:
                return True
            found += item.values() if isinstance(item, dict) else item
    return False


def _out_of_place(event: AnyEvent, number: int, earlier: set[tuple[type, str]], events: list[AnyEvent]) -> str:
    if event.seq != number:
        return f"has “seq” {event.seq}, so an event is missing or out of order"
    if isinstance(event, Start) != (number == 1) or (isinstance(event, End) and number < len(events)):
        return f"has “type” {event.type}, but a run has one start, which comes first, and one end, which comes last"
    if len(event.path) > _LONGEST_PATH:
        return f"has a “path” of over {_LONGEST_PATH:,} characters"
    if (type(event), event.path) in earlier:
        return "has the same “type” and “path” as an earlier one"
    if isinstance(event, End) and not (0 <= event.steps < _LARGEST_COUNT and 0 <= event.tokens < _LARGEST_COUNT**2):
        return "has “steps” or “tokens” that no run can have"
    for later, first in ((Reply, Request), (Observation, Action)):
        if isinstance(event, later) and (first, event.path) not in earlier:
            return f"has a “path” at which there is no {first.__name__.lower()}"
    request = event.step.request if isinstance(event, Question) and event.step else event
    if isinstance(request, Request | Reply) and request.model not in cast(Start, events[0]).models:
        return "has a “model” that the start does not list"
    if isinstance(request, Request):
        is_sound = (Request, request.after) in earlier if request.after else request.opening is not None
        if not is_sound or (Request, request.path) in earlier:
            return "has neither an “opening” nor an “after” that names an earlier request"
    return ""


def _cut_short(events: Sequence[AnyEvent]) -> End:
    spent, last = Spent.in_log(events), events[-1]
    if not (0 <= spent.tokens < _LARGEST_COUNT**2 and math.isfinite(spent.cost_usd or 0)):
        raise UserError("The run file's replies add up to tokens or a cost that no run can have. Export the run again.")
    end = End(reason="stopped", answer=None, steps=spent.steps, tokens=spent.tokens, cost_usd=spent.cost_usd)
    end.why, end.advice = "The run was still going when it was saved.", "Save it again once it has ended."
    end.seq, end.at, end.elapsed = last.seq + 1, last.at, last.elapsed
    return end


def _without_paths(text: str, events: Sequence[AnyEvent]) -> str:
    for number, model in enumerate(filter(_is_a_path, cast(Start, events[0]).models), 1):
        text = text.replace(json.dumps(model, ensure_ascii=False), f'"local:own-weights-{number}"')
    return text


def _is_a_path(model: str) -> bool:
    parsed = ModelId.parse(model)
    return parsed.is_local and is_path(parsed.name) and not set(model).isdisjoint("/~\\")
