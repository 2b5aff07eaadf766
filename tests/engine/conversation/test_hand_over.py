"""A stored run goes on after prompts change, and a follow-up keeps what the model has room for."""

import json
import threading

import pytest

from engine.conversation import system_prompt
from engine.records import RunFilter
from engine.runs.forks import Edit
from tests.support.app_server import wait_until
from tests.support.stand_in import Say, call, fail

SUMS = [call("calculator", expression=f"{number}*111") for number in (2, 3, 4)]


def interrupted(live, stand_in, requests):
    wait_until(lambda: len(stand_in.requests) == requests)
    live.let_go()
    return live.id


@pytest.mark.parametrize("finished_steps", [0, 2])
def test_a_run_resumes_from_a_hand_over_once_its_prompt_has_changed(
    workspace, start, finish, stand_in, monkeypatch, either_model, finished_steps
):
    held = Say("Hm", hold=threading.Event())
    live = start(*SUMS[:finished_steps], held, SUMS[2], held, "Done.", model=either_model)
    run_id = interrupted(live, stand_in, finished_steps + 1)
    monkeypatch.setattr(system_prompt, "TODAY", "It is {today}.")

    interrupted(workspace.runs.resume(run_id), stand_in, finished_steps + 3)
    done = finish(workspace.runs.resume(run_id))

    assert (done.end.answer, done.notices.count("packet_changed")) == ("Done.", 1)
    assert len(done.of("observation")) == finished_steps + 1
    assert stand_in.requests[-1] == stand_in.requests[-2]
    last = json.dumps(stand_in.requests[-1])
    assert all(text in last for text in ("It is ", *["222", "333"][:finished_steps], "444"))


def test_a_run_forks_once_its_prompt_has_changed(workspace, run, finish, stand_in, monkeypatch):
    first = run(*SUMS[:2], "Done.")
    monkeypatch.setattr(system_prompt, "TODAY", "It is {today}.")
    fork = finish(workspace.runs.fork(first.id, Edit(first.of("observation")[1].seq, text="999")))
    assert (fork.end.answer, len(stand_in.requests)) == ("Done.", 4)
    assert fork.of("request")[-1].replaces == "step/2"
    assert all(text in json.dumps(stand_in.requests[-1]) for text in ("222", "999"))


@pytest.fixture
def follow_up(workspace, finish):
    def followed(earlier, task="Go on"):
        return finish(workspace.runs.start(earlier.events[0].agent, task, after=earlier.id))

    return followed


def test_a_follow_up_is_given_the_whole_of_a_long_earlier_task(run, follow_up, stand_in, either_model):
    first = run(task=f"{'word ' * 12_000}The code is 4711.", model=either_model, limits={"tokens": 500_000})
    assert follow_up(follow_up(first)).notices == []
    assert "The code is 4711." in json.dumps(stand_in.requests[-1])


def test_a_follow_up_says_what_it_left_out(run, follow_up):
    first = run(task="1 " * 45_000, model="openai:gpt-4o-mini", limits={"tokens": 500_000})
    second = follow_up(first)
    assert "turn_shortened" in second.notices
    assert follow_up(second).notices == ["turns_left_out"]


def test_a_follow_up_that_overflows_a_small_window_goes_on_with_less(run, follow_up, stand_in):
    first = run(task="word " * 8_000, model="openai:gpt-4o-mini")
    stand_in.script(lambda body: fail(400, "Over the context length") if len(str(body)) > 9_000 else Say("Done."))
    second = follow_up(first)
    assert (second.end.answer, set(second.notices)) == ("Done.", {"turn_shortened"})


def test_a_conversation_holds_together_when_a_turn_is_deleted(workspace, run, follow_up):
    second = follow_up(first := run())
    third = follow_up(second)
    workspace.runs.delete(second.id)
    assert workspace.runs.summary(third.id).parent_id == first.id


@pytest.mark.both_stores
def test_search_looks_through_the_whole_task_and_answer(workspace, run):
    done = run(f"{'word ' * 1_000}Zebra", task=f"{'word ' * 1_000}Quince")
    assert [found.id for found in workspace.history.newest(9, wanted=RunFilter(text="zebra quince"))] == [done.id]
