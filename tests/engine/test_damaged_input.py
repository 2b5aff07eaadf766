"""Each parser returns or refuses in words. `benchmarks/fuzz.py` tries the same at length, with caps on time."""

import json
import random
from contextlib import suppress

import pytest

from benchmarks.fuzz import PARSERS, damaged
from engine.agents.examples import recording
from engine.agents.yaml_file import read_agent
from engine.errors import UserError
from engine.lessons.format import lesson_from
from engine.protocols.text_parser import parse
from engine.runs import json_file
from engine.strategies.plans import WrittenPlan
from engine.support.safe_yaml import read_yaml
from engine.support.validation import checked
from engine.tool import ToolError
from ui.run_view.drawing import check_drawable

RUN = json_file.write_run(recording("recorded-cook"))


@pytest.mark.parametrize(
    ("name", "tries"), {"text": 300, "calculator": 300, "plan": 300, "agent": 200, "lesson": 60, "run": 40}.items()
)
def test_damaged_samples_are_read_or_refused(name, tries):
    parser, chance = PARSERS[name], random.Random(1)
    for _ in range(tries):
        text = damaged(parser, chance, room=20)
        with suppress(UserError, ToolError):
            parser.read(text)


@pytest.mark.parametrize(
    ("rest", "kept"),
    [
        ("\nAction: Final Answer[4]", ""),
        ("\nAction: Final Answer\nAction Input: 4", ""),
        ("\nAction: Finish[4]\nObservation: finished", ""),
        (", Finish[I finish]", ","),
    ],
)
def test_an_answer_straight_after_a_call_is_cut_off(rest, kept):
    call = "Thought: İİİ\nAction: search[Finish]"
    reading = parse(call + rest)

    assert ([requested.name for requested in reading.requested_calls], reading.answer, reading.kept) == (
        ["search"],
        "",
        call + kept,
    )


def test_brackets_inside_a_long_quotation_close_nothing():
    assert parse(f'Action: search["{"]" * 100_000}"]').requested_calls[0].arguments == "]" * 100_000


@pytest.mark.parametrize("text", ["Action: a[]\n" * 2_000, "Action: " + "a[], " * 2_000], ids=["labels", "calls"])
def test_a_runaway_reply_is_read_to_its_thousandth_call(text):
    assert len(parse(text).requested_calls) == 1_000


def test_a_runaway_plan_is_told_its_first_mistake():
    with pytest.raises(UserError, match=r"“steps.1.task” is missing.$"):
        checked(WrittenPlan, {"steps": [{}] * 20_000}, "The plan")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        *((f"name: !!{tag} [a]", "“name” is wrong") for tag in ("int", "float", "bool", "timestamp")),
        ("name: !!set {a}", "Line 1 .* tag cannot be used"),
        ("name: &a [*a]", "names no anchor"),
        ("name: A\n<<: {description: B}", "Line 2 .* cannot be merged"),
        ("name: A\n---\nname: B", "Line 2 .* second document"),
        (f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 60}]", "over 5,000,000 characters"),
        ('{"name": "A", "strategy": {"use": "react", "a": ' + "[" * 300 + "]" * 300 + "}}", "nested too deeply"),
        (f"a: &a {'[' * 30}{']' * 30}\nb: {'[' * 30}*a{']' * 30}", "nested too deeply"),
        ('{"name": "A", "strategy": {"use": "react", "a": "\\ud800"}}', "does not allow"),
        ('{"name": "A", "strategy": {"use": "react", "a": NaN}}', "does not allow"),
        (json.dumps({f"a{number}": 1 for number in range(10_001)}), "over 10,000 mistakes"),
    ],
    ids=lambda value: value[:30],
)
def test_an_agent_that_could_not_be_stored_is_refused(text, words):
    with pytest.raises(UserError, match=words):
        read_agent(text.encode())


def test_yaml_values_and_aliases():
    found = read_yaml(b"a: &a [1, -1.5, '1', !!str 1, True, 'true', ~, '', =, '<<']\nb: *a\n'<<':")
    values = [1, -1.5, "1", "1", True, "true", None, "", "=", "<<"]

    assert repr(found) == repr({"a": values, "b": values, "<<": None})


def test_a_lesson_cannot_ask_for_endless_checks():
    choices = [{"text": "A", "why": "So.", "run": "cook"}] * 8
    screen = {"say": "Look.", "question": "Why?", "choices": choices, "goal": {"answer_has": ["a"] * 200}}
    with pytest.raises(UserError, match="too much to check"):
        lesson_from({"title": "Mine", "screens": [screen]})


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("_MOST_EVENTS", "5 events at most"),
        ("_MOST_BRACKETS", "more lists and objects"),
        ("_MOST_VALUES", "Event 1 .* over 5 values"),
        ("_LONGEST_PATH", "Event 2 .* “path” of over 5"),
    ],
)
def test_a_run_file_over_a_limit_is_refused(monkeypatch, limit, words):
    monkeypatch.setattr(json_file, limit, 5)
    with pytest.raises(UserError, match=words):
        json_file.read_run(RUN.encode())


def test_a_run_without_an_end_cannot_add_up_to_too_much():
    file = json.loads(RUN)
    file["events"].pop()
    next(event for event in file["events"] if event["type"] == "reply")["input_tokens"] = 10**30
    with pytest.raises(UserError, match="no run can have"):
        json_file.read_run(json.dumps(file).encode())


def test_a_long_run_has_only_its_first_packets_rebuilt(monkeypatch):
    tried, details = [], {"parts": [{"pieces": [{"text": "x" * 20_000_000}]}]}
    monkeypatch.setattr("ui.run_view.packets.Packets.details", lambda _, step: tried.append(step) or details)
    check_drawable(recording("recorded-cook"))

    assert tried == [1]
