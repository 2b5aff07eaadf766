"""What a small model is given and held to, seen in the requests that a server gets and in the log."""

import json

import pytest

from engine.events import Action, Notice, Observation, Request
from engine.models.traits import is_small
from tests.support.roles import Asked
from tests.support.stand_in import Say

HANDBOOK = "# Rules\n\nA kayak costs 14 an hour.\n\nWetsuits are free.\n\nThe shop shuts at noon on Sundays."
LONG = HANDBOOK + "".join(f"\n\nLocker {number} is painted in some colour or other." for number in range(300, 600))
TRIPS = "Trip,Craft,Paid?\nRT-101,Kayak,Yes\nRT-102,Canoe,No\nRT-103,Kayak,No\n"


def call(tool, **args):
    return Say(json.dumps({"thought": "Go on.", "action": {"tool": tool, "args": args}}))


def answer(text, ending="answer"):
    return Say(json.dumps({"thought": "Done.", "action": {ending: text}}))


def choices(body):
    """The tools and the endings that the reply's schema allows."""
    actions = body["response_format"]["json_schema"]["schema"]["properties"]["action"]["anyOf"]
    return [one["properties"].get("tool", {}).get("const") or one["required"][0] for one in actions]


def of_kind(events, kind):
    return [event for event in events if isinstance(event, Notice) and event.kind == kind]


@pytest.fixture
def ask(run, bench):
    def ask(*replies, document=HANDBOOK, **settings):
        bench.upload("rules.md", document)
        bench.upload("trips.csv", TRIPS)
        readers = [{"use": tool, "collections": ["Mine"]} for tool in ("search_docs", "run_sql")]
        usual = {"model": "openai:tiny-3b", "protocol": "json", "task": "What do 17 hours in a kayak cost?"}
        return run(*replies, **{**usual, "tools": ["calculator", *readers], **settings})

    return ask


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, True) for name in ("qwen3:4b", "llama-3.1-8b-instant", "smollm2-360m", "gemma3n:e4b", "x:0.5B-q4")),
        *((name, False) for name in ("llama3.3:70b", "qwen3-30b-a3b", "gpt-oss-20b")),
        *((name, None) for name in ("llama3.2:latest", "gpt-4o-mini", "model-4bit")),
    ],
)
def test_a_models_size_is_read_from_its_name(name, expected):
    assert is_small(name) is expected


def test_short_documents_are_given_whole_and_cannot_be_searched(ask, stand_in):
    done = ask(call("calculator", expression="17 * 14"), answer("238"))
    first = Asked(stand_in.requests[0])
    assert any(
        "Wetsuits are free." in said and "CREATE TABLE trips" in said and "`Paid?`" in said for said in first.said
    )
    assert "search_docs" not in first.system
    assert choices(first.body) == ["calculator", "run_sql", "answer", "not_found"]
    [pointer] = of_kind(done.events, "pointed_out")
    assert "A kayak costs 14 an hour." in pointer.told
    assert "trips.Craft = 'Kayak'" in pointer.told
    assert "Wetsuits" not in pointer.told
    assert (done.end.answer, done.end.steps, done.end.unsourced) == ("238", 2, [])


def test_long_documents_are_searched_first_and_a_named_row_is_fetched(ask, stand_in):
    done = ask(answer("14"), document=LONG, task="What does the kayak of trip RT-103 cost for an hour?")
    looks = [event.args for event in done.events if isinstance(event, Action)]
    assert looks == [{"query": done.events[0].task}, {"sql": "SELECT * FROM trips WHERE Trip = 'RT-103'"}]
    sent = "\n".join(Asked(stand_in.requests[0]).said)
    assert all(words in sent for words in ("A kayak costs 14", "RT-103 | Kayak | No"))
    assert "Locker 599" not in sent
    assert "search_docs" in choices(stand_in.requests[0])
    assert len(of_kind(done.events, "looked_first")) == 1


def test_a_repeated_call_leaves_the_schema_and_the_last_step_allows_only_an_answer(ask, stand_in):
    again, other = call("calculator", expression="17 * 14"), call("run_sql", sql="SELECT 1")
    done = ask(again, again, other, again, answer("238"), limits={"steps": 5})
    offered = [choices(body)[:-2] for body in stand_in.requests]
    assert offered == [["calculator", "run_sql"]] * 2 + [["run_sql"], ["calculator", "run_sql"], []]
    assert [notice.path for notice in of_kind(done.events, "choice_narrowed")] == [
        "step/3/choice_narrowed",
        "step/5/choice_narrowed",
    ]
    assert len({body["messages"][0]["content"] for body in stand_in.requests}) == 1
    logged = [event.response_format for event in done.events if isinstance(event, Request)]
    assert logged[2] == stand_in.requests[2]["response_format"]


def test_a_call_that_is_repeated_twice_leaves_only_an_answer(ask, stand_in):
    again = call("run_sql", sql="SELECT nonsense")
    ask(again, again, call("calculator", expression="17 * 14"), again, answer("238"))
    assert choices(stand_in.requests[-1]) == ["answer", "not_found"]


def test_an_answer_from_nowhere_goes_back_once_and_is_then_marked(ask, stand_in):
    done = ask(answer("It is 1,000."), call("calculator", expression="17 * 14"), answer("It is 1,000."))
    assert "1,000 is in neither" in Asked(stand_in.requests[1]).last
    assert choices(stand_in.requests[1]) == ["calculator", "run_sql"]
    assert len(of_kind(done.events, "unsourced")) == 1
    assert done.end.unsourced == ["1,000"]


def test_the_calculator_does_not_give_an_invented_rate_a_source(ask):
    invented = call("calculator", expression="17 * 19.5")
    done = ask(invented, invented, answer("It is 331.5."))
    made = [event.path for event in done.events if isinstance(event, Observation)]
    assert made == ["first_look/call/1", "step/2/call/1"]
    assert done.end.unsourced == ["331.5"]


@pytest.mark.parametrize("expression", ["17 * 14 * 0.8", "17 * 14 * 1.2", "17 / 24 / 365.25", "14 * 1.75"])
def test_shares_and_general_knowledge_need_no_source(ask, expression):
    done = ask(call("calculator", expression=expression), answer("Done."), task="17 hours in a kayak, at 20% off?")
    assert of_kind(done.events, "unsourced") == []


def test_not_knowing_is_an_answer(ask):
    end = ask(answer("The files do not say.", "not_found")).end
    assert (end.reason, end.answer) == ("answered", "The files do not say.")


@pytest.mark.parametrize("settings", [{"guidance": False}, {"model": "openai:large-70b"}])
def test_the_bare_model_gets_no_help(ask, stand_in, settings):
    done = ask(answer("It is 999."), **settings)
    assert not any(isinstance(event, Notice | Action) for event in done.events if "price" not in event.path)
    assert choices(stand_in.requests[0]) == ["calculator", "search_docs", "run_sql", "answer"]
    assert done.end.unsourced == ["999"]


def test_with_guidance_off_there_are_no_worked_examples(ask, stand_in):
    ask(answer("Done."), guidance=False)
    assert len(stand_in.requests[0]["messages"]) == 2


def test_a_model_on_native_calls_is_guided_in_words(ask, stand_in):
    done = ask(Say("It is 999."), Say("I cannot tell."), protocol="native")
    assert "response_format" not in stand_in.requests[1]
    assert "999 is in neither" in Asked(stand_in.requests[1]).last
    assert done.end.answer == "I cannot tell."


def test_a_spoilt_result_is_not_contradicted_by_a_hint(ask, stand_in):
    ask(answer("Done."), tools=[{"use": "search_docs", "collections": ["Mine"], "fault": "wrong_number"}])
    assert "costs 14" not in json.dumps(stand_in.requests[0])


def test_a_query_that_leaves_a_columns_quotes_off_is_mended(bench):
    bench.upload("fees.csv", "Trip,Paid?,Per night (£)\nA,Yes,5\nB,No,7\nPaid,No,9\n")
    assert bench.rows("SELECT SUM(Per_night) FROM fees WHERE Paid? = 'No' AND Trip != 'Paid'") == [[7]]
    assert not bench.call("run_sql", sql="SELECT Unpaid FROM fees").ok


def test_a_figure_that_is_said_of_something_else_is_checked_once(ask, stand_in):
    done = ask(answer("It is 14."), answer("The files do not say.", "not_found"), task="What is a paddleboard?")
    assert "“A kayak costs 14 an hour.”" in Asked(stand_in.requests[1]).last
    assert choices(stand_in.requests[1])[-2:] == ["answer", "not_found"]
    assert done.end.answer == "The files do not say."
