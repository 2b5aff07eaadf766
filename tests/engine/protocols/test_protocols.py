import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.protocols import protocol_named
from engine.protocols.text_parser import parse
from engine.values.event_parts import Completion

ADA = [("search_docs", {"query": "Ada Lovelace"})]
SUM = [("calculator", {"expression": "2+2"})]


@pytest.fixture
def text_run(run):
    return lambda *replies: run(*replies, protocol="text", tools=["calculator", "search_docs"])


@pytest.mark.parametrize(
    ("written", "calls"),
    [
        ('Action 2: Search["Ada Lovelace"]', ADA),
        ("**Action:** search[Ada Lovelace]", ADA),
        ("**Action**: `search_docs[Ada Lovelace]`", ADA),
        ("```\nThought: Look.\nAction: Search[Ada Lovelace]\n```", ADA),
        ("Let me look.\n```text\nAction: Search documents[Ada Lovelace]\n```", ADA),
        ('Action: search_docs(query="Ada Lovelace")', ADA),
        ('Action: calculator\nAction Input: {"expression": "2+2"}', SUM),
        ('Action: calculator\r\nAction Input:\r\n```json\r\n{"expression": "2+2"}\r\n```', SUM),
        ("Action: calculator\nAction Input: 2+2", SUM),
        ('Action: calculator[{"expression": "2+2"}]', SUM),
        ("Action：Calculator[2+2]", SUM),
        ("Action: calculator[(1+[2])*3]", [("calculator", {"expression": "(1+[2])*3"})]),
        ("Action: calculator[1 +\n2 +\n3]", [("calculator", {"expression": "1 +\n2 +\n3"})]),
        ("Action: search[Ada Lovelace], calculator[2+2]", ADA + SUM),
        ("Action: search[Ada Lovelace]\nAction: calculator[2+2]", ADA + SUM),
        ("Thought: add them. Action: Calculator[2+2]", SUM),
        ("Thought 1: add them **Action 1:** calculator[2+2].", SUM),
        ("Thought: Both. Action: search[Ada Lovelace], calculator[2+2]", ADA + SUM),
        ("Thought: Add. Action: calculator Action Input: 2+2", SUM),
        ("Thought: Not this. Action: search[Ada Lovelace]\nAction: calculator[2+2]", SUM),
        ("Action: search[Law. Action: repeal]", [("search_docs", {"query": "Law. Action: repeal"})]),
    ],
)
def test_actions_as_models_write_them(text_run, written, calls):
    done = text_run(written, "Answer: x")
    assert [(action.tool, action.args) for action in done.of("action")] == calls
    assert all(observation.ok for observation in done.of("observation"))
    assert done.notices == []


@pytest.mark.parametrize(
    "written",
    ["Finish[x]", "Answer: x", "Final Answer: x", "Action 3: Finish[x]", "**Final Answer:** x", "Action:\n\nFinish[x]"],
)
def test_answers_as_models_write_them(text_run, written):
    done = text_run(f"Thought: I know.\n{written}")
    assert (done.end.answer, [thought.text for thought in done.of("thought")]) == ("x", ["I know."])


@pytest.mark.parametrize(
    ("written", "answer"),
    [
        ("Thought: I know. Answer: x", "x"),
        ("Thought: Is it Answer: y? No.\nAnswer: x", "x"),
        ("Thought: No need for Action: calculator[2+2] here.\nAnswer: x", "x"),
        ("Answer: Write this. Action: calculator[2+2]", "Write this. Action: calculator[2+2]"),
    ],
)
def test_a_label_inside_a_line_counts_only_where_it_is_meant(text_run, written, answer):
    done = text_run(written)
    assert (done.end.answer, done.end.steps) == (answer, 1)


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_result_made_up_after_a_one_line_action_is_dropped(text_run, gap):
    done = text_run(f"Thought: Add. Action: calculator[2+2]{gap}Observation: 5{gap}Answer: 5", "Answer: 4")
    assert (done.end.answer, done.notices) == ("4", ["made_up_result"])


def test_a_made_up_observation_is_dropped(text_run, stand_in):
    done = text_run("Action: calculator[2+2]\nObservation: 42\nAnswer: 42", "Answer: 4")
    assert (done.end.answer, done.notices) == ("4", ["made_up_result"])
    assert stand_in.requests[1]["messages"][1] == {"role": "assistant", "content": "Action: calculator[2+2]"}


def test_prose_is_corrected_twice_and_then_stands(text_run, stand_in):
    done = text_run("It is four.")
    assert (done.end.answer, done.end.steps) == ("It is four.", 3)
    assert done.notices == ["wrong_format", "wrong_format", "unlabelled_answer"]
    assert "Action: tool_name[input]" in stand_in.requests[1]["messages"][-1]["content"]


@pytest.mark.parametrize("written", ["Action: None", "Thought: Hm.\nAction: N/A", "Action: calculator[2+"])
def test_no_action_gets_feedback(text_run, written):
    done = text_run(written, "Answer: 4")
    assert (done.of("action"), done.notices, done.end.answer) == ([], ["wrong_format"], "4")


def test_action_none_three_times_ends_with_its_prose(text_run):
    assert text_run("Thought: It is four.\nAction: None").end.answer == "It is four."
    assert text_run("Action: None").end.answer == "Action: None"


@pytest.mark.parametrize(
    ("protocol", "written"), [("text", "Answer: 4"), ("native", "4"), ("json", '{"action": {"answer": "4"}}')]
)
def test_think_tags_hold_the_thought(run, protocol, written):
    done = run(f"<think>Action: calculator[9]?</think>\n{written}", protocol=protocol, model="openai:gpt-4o-mini")
    assert ([thought.text for thought in done.of("thought")], done.end.answer) == (["Action: calculator[9]?"], "4")


def test_the_json_protocol(run, stand_in, either_model):
    action = {"thought": "Add.", "action": {"tool": "calculator", "args": {"expression": "2+2"}}}
    answer = {"thought": "Got it.", "action": {"answer": 4}}
    done = run(
        json.dumps(action),
        '{"thought": "Oo',
        f"```json\n{json.dumps(answer)}\n```",
        protocol="json",
        model=either_model,
    )
    assert [thought.text for thought in done.of("thought")] == ["Add.", "Got it."]
    assert (done.of("observation")[0].text, done.notices, done.end.answer) == ("4", ["wrong_format"], "4")
    assert "json_schema" in json.dumps(stand_in.requests[0])
    assert "tools" not in stand_in.requests[0]


def test_half_written_json_is_shown_as_words():
    assert protocol_named("json", "free").preview("", '{"thought": "I need the pr') == ("I need the pr", "")
    assert protocol_named("json", "free").preview("", '{"thought": "Ok", "action": {"answer": "It is') == (
        "Ok",
        "It is",
    )


PIECES = [
    "Thought:",
    "Action:",
    "Action Input:",
    "Answer:",
    "Observation:",
    "Finish[",
    "calc",
    "[",
    "]",
    "(",
    ")",
    "\n",
]
PIECES += ["```", "**", '"', "{", "}", '"action":', '"tool":', '"args":', "null", ",", "<think>", "</think>", " ", "1"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_any_text_is_read_as_a_call_an_answer_or_a_mistake(text):
    for protocol in (protocol_named(name, "free") for name in ("native", "json", "text")):
        reading = protocol.read(Completion(text=text))
        assert not (reading.requested_calls and (reading.answer or reading.correction))
        assert reading.kept is None or reading.kept.strip()
        assert all(isinstance(part, str) for part in protocol.preview("", text))


def test_published_trajectories(outside_data):
    """Each step is read as the model wrote it, with the real Observation standing in for a made-up one."""
    tidy, unreadable, several = 0, [], 0
    for line in (outside_data / "react_trajectories.jsonl").read_bytes().splitlines():
        for step in re.split(r"\n(?=Thought \d+:)", json.loads(line)["text"]):
            reading = parse(step)
            simple = re.search(r"^Action \d+: (\w+)\[([^\[\]]*)\]$", step, re.MULTILINE)
            if simple:
                tidy += 1
                read = [(requested.name, requested.arguments) for requested in reading.requested_calls] or [
                    ("Finish", reading.answer)
                ]
                assert [(name, text.strip('"')) for name, text in read] == [(simple[1], simple[2].strip().strip('"'))]
                assert reading.thought.startswith(step.partition(":")[2].partition("\n")[0].strip())
            elif not (reading.requested_calls or reading.answer):
                unreadable.append(step)
            several += len(reading.requested_calls) > 1
    assert (tidy, several) == (666, 45)
    assert unreadable == []
