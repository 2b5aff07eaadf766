"""A model that refuses tools goes on in the JSON protocol, and its log replays that way."""

import json
import threading

import pytest

from engine.runs.forks import Edit
from tests.support.chat_server import replies_in
from tests.support.interrupt import interrupt, outline
from tests.support.roles import plan
from tests.support.stand_in import Say, fail

MODEL = "openai:gpt-4o-mini"
REFUSAL = fail(400, "registry.ollama.ai/library/small:latest does not support tools")


def without_tools(body, refusal=REFUSAL):
    if "tools" in body:
        return refusal
    has_result = any("calculator" in reply["content"] for reply in replies_in(body)[-1:])
    action = {"answer": "Four."} if has_result else {"tool": "calculator", "args": {"expression": "2+2"}}
    return Say(json.dumps({"thought": "So.", "action": action}))


@pytest.mark.parametrize(
    "refusal",
    [
        REFUSAL,
        fail(500, "tools param requires --jinja flag"),
        fail(404, "No endpoints found that support tool use."),
        fail(400, "Function calling is not enabled for models/gemma-3-4b-it"),
        fail(400, "`tool calling` is not supported with this model"),
    ],
)
def test_it_is_moved_to_json_with_a_notice(run, refusal):
    done = run(lambda body: without_tools(body, refusal), model=MODEL)
    assert (done.end.answer, done.notices, done.of("observation")[0].text) == ("Four.", ["tools_refused"], "4")
    assert "does not take tools" in done.of("notice")[0].text
    assert (done.of("reply")[0].cost_usd, done.of("reply")[0].input_tokens) == (0, 0)


def test_a_protocol_that_was_chosen_is_kept(run, stand_in):
    end = run(without_tools, model=MODEL, protocol="native").end
    assert (end.reason, end.setting, len(stand_in.requests)) == ("error", "protocol", 1)
    assert "does not take tools" in end.why


def test_a_server_that_refuses_everything_is_not_asked_for_ever(run, stand_in):
    assert (run(REFUSAL, model=MODEL).end.reason, len(stand_in.requests)) == ("error", 2)


def test_resuming_from_any_event_replays_the_move(run, finish, workspace, stand_in):
    whole = run(without_tools, model=MODEL)
    for last in range(len(whole.events) - 1, 0, -1):
        kept = interrupt(workspace, whole.id, after=last)
        stand_in.requests.clear()
        again = finish(workspace.runs.resume(whole.id))
        assert outline(again.events) == outline(whole.events)
        assert len(stand_in.requests) == 3 - sum(event.type == "reply" for event in kept)


def test_a_fork_keeps_the_move_for_that_model_alone(run, finish, workspace, stand_in):
    whole = run(without_tools, model=MODEL)
    stand_in.requests.clear()
    forked = finish(workspace.runs.fork(whole.id, Edit(whole.of("observation")[0].seq, text="5")))
    assert (forked.end.answer, forked.notices) == ("Four.", ["tools_refused", "forked"])
    assert ["tools" in body for body in stand_in.requests] == [False]
    stand_in.script("Five.")
    finish(workspace.runs.fork(whole.id, Edit(whole.of("request")[2].seq, model="openai:gpt-4o")))
    assert "tools" in stand_in.requests[-1]


def test_branches_are_refused_only_until_one_has_been_and_replay_as_they_ran(run, finish, workspace, stand_in):
    together = threading.Barrier(2)

    def reply(body):
        if "tools" in body:
            together.wait(10)
        elif len(stand_in.requests) == 1:
            return Say(json.dumps(plan("One", "Two", ("Both", 1, 2))))
        return without_tools(body) if "tools" in body or "response_format" in body else Say("The answer.")

    whole = run(reply, model=MODEL, strategy="plan_execute")
    assert (whole.end.reason, whole.notices) == ("answered", ["tools_refused"] * 2)
    interrupt(workspace, whole.id, after=len(whole.events) - 1)
    stand_in.requests.clear()
    again = finish(workspace.runs.resume(whole.id))
    assert (outline(again.events), stand_in.requests) == (outline(whole.events), [])
