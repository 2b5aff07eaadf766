"""The ReAct loop, and what it makes of a model's or a tool's mistakes."""

import json
import threading
from datetime import datetime, timedelta

import pytest

from engine.errors import UserError
from tests.support.stand_in import Say, call


def sent(stand_in):
    return json.dumps(stand_in.requests[-1], ensure_ascii=False)


def test_a_run_is_a_numbered_log_of_thought_action_and_observation(run, either_model):
    done = run(call("calculator", "I will add.", expression="2+3"), "It is 5.", model=either_model)
    kinds = ["start", "request", "reply", "thought", "action", "observation", "request", "reply", "end"]
    assert [event.type for event in done.events] == kinds
    assert [event.seq for event in done.events] == list(range(1, 10))
    assert all(datetime.fromisoformat(event.at).utcoffset() == timedelta(0) for event in done.events)
    (action,), (observation,) = done.of("action"), done.of("observation")
    assert (action.tool, action.args, action.path) == ("calculator", {"expression": "2+3"}, "step/1/call/1")
    assert (observation.id, observation.text, observation.ok) == (action.id, "5", True)
    assert (done.end.reason, done.end.answer, done.end.steps) == ("answered", "It is 5.", 2)
    assert done.end.tokens == sum(reply.input_tokens + reply.output_tokens for reply in done.of("reply"))
    assert done.end.cost_usd == pytest.approx(sum(reply.cost_usd for reply in done.of("reply")))


def test_the_start_holds_the_resolved_agent_and_its_tools(run):
    start = run(tools=["search_docs"], limits={"steps": 3}).events[0]
    assert start.agent.limits.model_dump() == {"steps": 3, "tokens": 50_000, "cost_usd": 0.5, "seconds": 300}
    assert start.tools[0].parameters["required"] == ["query"]
    assert len(start.tools[0].files["sample-planets.md"]) == 64


def test_instructions_are_sent_as_typed_with_todays_date(run, stand_in):
    instructions = 'Hi {name} {{ 7*7 }} %s {"a": {"b": 1}} {tools}'
    for protocol in ("native", "json", "text"):
        done = run('{"action": {"answer": "x"}}\nAnswer: x', instructions=instructions, protocol=protocol)
        assert stand_in.requests[-1]["system"][0]["text"].startswith(
            f"{instructions}\n\nToday is {done.events[0].today}."
        )


@pytest.mark.parametrize(
    ("name", "arguments", "told"),
    [
        ("weather", {"city": "Oslo"}, "There is no tool called “weather”. The tools are: calculator, double."),
        ("calculator", {}, "“expression” is missing"),
        ("calculator", {"sum": "1+1"}, "“expression” is missing"),
        ("calculator", '{"expression": "1+', "not a JSON object. calculator takes: expression"),
        ("calculator", '["1+1"]', "not a JSON object"),
        ("double", '{"value": NaN}', "not a JSON object"),
        ("double", {"value": "five"}, "“value” is wrong"),
    ],
)
def test_a_bad_call_is_a_failed_observation(run, either_model, name, arguments, told):
    done = run(Say(calls=[(name, arguments)]), "Sorry.", tools=["calculator", "double"], model=either_model)
    (observation,) = done.of("observation")
    assert not observation.ok
    assert told in observation.text
    assert done.end.reason == "answered"


def test_loose_arguments_are_accepted(run, either_model):
    calls = [("double", {"value": "5"}), ("chinese", "null"), ("chinese", ""), ("calculator", {"expression": 7})]
    done = run(Say(calls=calls), "Done.", tools=["double", "chinese", "calculator"], model=either_model)
    assert [seen.text for seen in done.of("observation")] == ["10", '["北京"]', '["北京"]', "7"]


@pytest.mark.parametrize(
    ("tool", "ok", "told"),
    [
        ("explode", False, "the wheel came off"),
        ("dawdle", False, "no result within 50 ms"),
        ("flood", True, "the first 20,000 of 50,000,000 characters"),
        ("none", True, "returned nothing"),
        ("blank", True, "returned nothing"),
        ("chinese", True, "北京"),
        ("surrogate", True, "a\ufffdb"),
    ],
)
def test_the_run_outlives_any_tool(run, stand_in, either_model, tool, ok, told):
    done = run(call(tool), "Done.", tools=[tool], model=either_model)
    (observation,) = done.of("observation")
    assert (observation.ok, done.end.reason) == (ok, "answered")
    assert told in observation.text
    assert told in sent(stand_in)


def test_three_calls_give_three_results_in_order_in_one_message(run, stand_in):
    done = run(Say(calls=[("calculator", {"expression": sum}) for sum in ("1+1", "1/0", "3+3")]), "Done.")
    assert [seen.ok for seen in done.of("observation")] == [True, False, True]
    results = stand_in.requests[1]["messages"][-1]["content"]
    assert [(block["content"], block["is_error"]) for block in results] == [
        ("2", False),
        ("Division by zero has no answer.", True),
        ("6", False),
    ]


def test_calls_in_one_reply_run_at_the_same_time(run):
    # Each returns only once all three have begun.
    done = run(Say(calls=[("meet", {"value": number}) for number in (1, 2, 3)]), "Done.", tools=["meet"])
    assert [seen.text for seen in done.of("observation")] == ["1", "2", "3"]


@pytest.mark.parametrize(("cycle", "steps"), [(["1"], 4), (["1", "2"], 7)])
def test_circling_is_warned_about_once_and_then_ends_the_run(run, stand_in, either_model, cycle, steps):
    done = run(*[call("calculator", expression=sum) for sum in cycle] * 9, model=either_model)
    assert (done.end.reason, done.end.steps, done.end.answer) == ("stuck", steps, None)
    assert done.notices == ["circling"]
    assert sent(stand_in).count("Do not repeat it") == 1


def test_a_model_that_heeds_the_warning_carries_on(run):
    again = call("calculator", expression="1")
    assert run(again, again, again, call("calculator", expression="2"), "Done.").end.reason == "answered"


def test_no_thought_is_invented(run):
    assert run(call("calculator", expression="1"), "Done.").of("thought") == []


def test_an_empty_reply_gets_one_nudge(run, either_model):
    assert run("", "Here.", model=either_model).end.answer == "Here."
    done = run(" ", model=either_model)
    assert (done.end.reason, done.end.steps, done.notices) == ("stuck", 2, ["empty_reply"])
    assert "empty" in done.end.why


def test_a_cut_reply_is_neither_run_nor_an_answer(run, either_model):
    done = run(Say("The answer is", [("calculator", '{"expression": "12')], stop="max_tokens"), model=either_model)
    assert (done.of("action"), done.end.answer) == ([], None)
    assert (done.end.reason, done.end.setting) == ("token_limit", "reply_tokens")


def test_odd_and_repeated_tool_names_are_shown_as_typed_and_sent_valid(run, stand_in, either_model):
    names = ["Поиск", "get weather", "a.b/c", "get weather"]
    tools = [{"use": "calculator", "name": name} for name in names]
    sent_as = ["calculator", "get_weather", "a_b_c", "get_weather_2"]
    done = run(Say(calls=[(name, {"expression": "1"}) for name in sent_as]), "Done.", tools=tools, model=either_model)
    assert [action.tool for action in done.of("action")] == names
    assert all(seen.ok for seen in done.of("observation"))


def test_two_runs_of_one_agent_share_nothing(start, finish, stand_in):
    both_under_way = threading.Barrier(2)

    def echo(body):
        both_under_way.wait(10)
        return Say(f"{len(body['messages'])} {body['messages'][0]['content']}", in_words=True)

    first, second = start(echo, task="apples"), start(echo, task="pears")
    assert (finish(first).end.answer, finish(second).end.answer) == ("1 apples", "1 pears")


def test_the_log_grows_linearly(run):
    def size(steps):
        replies = [call("calculator", expression=f"{1000 + step}") for step in range(steps)]
        done = run(*replies, "Done.", limits={"steps": 100, "tokens": 10**7, "cost_usd": 100})
        return sum(len(event.model_dump_json()) for event in done.events)

    assert size(60) < 6.2 * size(10)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"task": " \n"}, "The task is empty"),
        ({"task": "x" * 100_001}, "Shorten it"),
        ({"tools": ["calculater"]}, "Did you mean “calculator”"),
        ({"tools": [{"use": "calculator", "digits": 3}]}, "“digits” is not a known setting"),
        ({"tools": [{"use": "search_docs", "files": ["../../pyproject.toml"]}]}, "no file called"),
        ({"strategy": "dance"}, "no strategy called “dance”"),
        ({"model": "local:nonsense"}, "no local model called “nonsense”"),
    ],
)
def test_bad_input_is_refused_before_anything_is_stored(start, workspace, settings, message):
    with pytest.raises(UserError, match=message):
        start(**settings)
    assert workspace.history.newest(5) == []


@pytest.mark.parametrize("protocol", ["json", "text"])
def test_native_calls_that_were_not_asked_for_are_left_out(run, stand_in, either_model, protocol):
    action = {"json": '{"tool": "calculator", "args": "6*7"}', "text": "Action: calculator[6*7]"}[protocol]
    stray = [("calculator", {"expression": "1"})] * 2
    finished = run(Say(action, stray), Say("42", stray), protocol=protocol, model=either_model)
    assert (finished.end.answer, [seen.text for seen in finished.of("observation")]) == ("42", ["42"])
