"""Approving calls, and checking their results."""

import json

import pytest

from engine.errors import UserError
from engine.events import Response
from tests.support.app_server import wait_until
from tests.support.interrupt import interrupt
from tests.support.stand_in import call


@pytest.fixture
def refund(service):
    service.routes["/refund"] = {"done": True}
    amount = {"name": "amount", "type": "integer", "where": "body"}
    return {"use": "http", "name": "refund", "method": "POST", "url": f"{service.url}/refund", "parameters": [amount]}


@pytest.fixture
def decide(workspace):
    def respond(live, **said):
        [question] = wait_until(lambda: workspace.runs.questions(live.log.run_id))
        workspace.runs.respond(live.log.run_id, Response(path=question.path, **said))
        return question.call

    return respond


def refunded(service):
    return [json.loads(asked.body)["amount"] for asked in service.requests]


@pytest.mark.parametrize(
    ("said", "sent", "told"),
    [
        ({}, [50], '{"done": true}'),
        ({"args": {"amount": "5"}}, [5], "The person changed the arguments to: 5"),
        ({"declined": True, "text": "Too much"}, [], "so it was not made. The reason: Too much"),
    ],
)
def test_a_call_that_changes_the_world_waits_for_the_person(start, finish, decide, refund, service, said, sent, told):
    live = start(call("refund", amount=50), "Done.", tools=[refund])
    with pytest.raises(UserError, match="“amount” is wrong"):
        decide(live, args={"amount": "lots"})
    assert (service.requests, live.log.clock.ticking) == ([], False)

    shown = decide(live, **said)

    assert told in finish(live).of("observation")[0].text
    assert (shown.args, refunded(service)) == ({"amount": 50}, sent)


def test_approval_can_be_turned_on_and_off(start, finish, run, decide, refund, service):
    live = start(call("calculator", expression="1+1"), "Done.", tools=[{"use": "calculator", "approval": True}])

    assert (decide(live).title, finish(live).of("observation")[0].text) == ("Calculator", "2")
    assert run(call("refund", amount=1), "Done.", tools=[{**refund, "approval": False}]).of("question") == []
    assert run(call("refund", amount="lots"), "Done.", tools=[refund]).of("question") == []


@pytest.mark.parametrize("again", [True, False])
def test_a_call_that_may_have_run_is_not_repeated_without_asking(
    run, finish, decide, workspace, refund, service, again
):
    first = run(call("refund", amount=50), "Done.", tools=[{**refund, "approval": False}])
    interrupt(workspace, first.id, after=first.of("dispatch")[0].seq)

    live = workspace.runs.resume(first.id)

    assert decide(live, declined=not again).may_have_run
    assert (finish(live).of("observation")[0].ok, refunded(service)) == (again, [50] * (1 + again))


def test_an_approved_call_that_was_not_yet_made_is_made_once(start, finish, decide, workspace, refund, service):
    live = start(call("refund", amount=50), "Done.", tools=[refund])
    decide(live, args={"amount": 5})
    interrupt(workspace, live.log.run_id, after=finish(live).of("response")[0].seq)
    service.requests.clear()

    assert len(finish(workspace.runs.resume(live.log.run_id)).of("question")) == 1
    assert refunded(service) == [5]


@pytest.mark.parametrize(
    ("checks", "good", "bad", "words"),
    [
        ({"not_empty": True}, [0], [], "is empty"),
        ({"fields": ["a.b"]}, [{"a": {"b": 0}}], [{"a": {"b": 1}}, {"a": {}}], "has no “a.b”"),
        ({"min": 0, "max": 2000}, "It is $1,200.50", "It is -3", "is -3, and should be at least 0"),
        ({"max": 10, "number_in": "price"}, {"id": 99, "price": 9}, {"id": 1, "price": "11"}, "“price” is 11"),
        ({"max": 100}, {"id": 9, "total": 40}, {"id": 9, "total": 400}, "A number in it is 400"),
        ({"min": 0}, 0, "unknown", "holds no number"),
        ({"pattern": r"ORD-\d+"}, "See ORD-1", "See ORD-x", "does not match"),
        ({"pattern": "(a+)+$"}, "a", "a" * 5000 + "!", "does not match"),
    ],
)
def test_a_result_that_fails_a_check_is_flagged(run, service, stand_in, checks, good, bad, words):
    replies = [good, bad]
    service.routes["/a"] = lambda asked: replies.pop(0)
    tool = {"use": "http", "name": "get", "url": f"{service.url}/a", "keep": "@", "checks": checks}

    passed, failed = run(call("get"), call("get"), "Done.", tools=[tool]).of("observation")

    assert (passed.ok, failed.ok, failed.failure, words in failed.text) == (True, False, "check", True)
    [sent] = stand_in.requests[-1]["messages"][-1]["content"]
    assert (sent["is_error"], sent["content"].startswith("This result failed a check")) == (True, True)


def test_a_search_that_finds_nothing_counts_as_empty(bench):
    assert bench.call({"use": "search_docs", "checks": {"not_empty": True}}, query="zebra").failure == "check"
