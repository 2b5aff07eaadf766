"""Schedules and webhooks: each firing runs once, within its budget, and its result is posted."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from engine.errors import CapReached, NotAllowed, UserError
from engine.spec import AgentSpec
from engine.triggers.trigger import Schedule, Webhook
from engine.triggers.triggers import Paused
from engine.values.task import Task
from engine.workspace import Workspace
from tests.support.app_server import wait_until
from tests.support.roles import Asked
from tests.support.service import Service, answer
from tests.support.stand_in import Say, fail
from ui.triggers.posting import post

HOUR = timedelta(hours=1)


@pytest.fixture
def agent(workspace, stand_in):
    return workspace.agents.save(AgentSpec(name="Desk", inputs=[{"name": "customer"}]))


def dispatcher(space):
    return space.dispatcher(partial(post, space.inventory.connections))


def hourly(workspace, agent, budget=1, **more):
    return workspace.triggers.create(agent, Schedule(when="hourly", zone="UTC", task=Task(text="Go"), **more), budget)[
        0
    ]


def settled(workspace, trigger, now=None, step=timedelta()):
    """Ticks until nothing is open. With `step`, the clock moves on by that much after each post that fails."""
    now = now or datetime.now(UTC)

    def look():
        posts = sum(firing.posts for firing in workspace.triggers.firings(trigger.id, 200))
        dispatcher(workspace).tick(now + 2 * step * posts)
        firings = workspace.triggers.firings(trigger.id, 200)
        return all(firing.next_at is None for firing in firings) and firings

    return wait_until(look)


@pytest.mark.both_stores
def test_of_several_servers_one_runs_each_time(workspace, agent, stand_in):
    trigger, servers = hourly(workspace, agent), [Workspace(workspace.tools) for _ in range(4)]

    for time in (trigger.due_at, trigger.due_at + HOUR):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda server, time=time: dispatcher(server).tick(time), servers))
        firings = settled(workspace, trigger, time)

    assert [firing.state for firing in firings] == ["answered"] * 2 and len(stand_in.requests) == 2
    assert {run.origin for run in workspace.history.newest(9)} == {"schedule"}


def test_times_that_were_missed_are_listed_and_not_run(workspace, agent, stand_in):
    trigger = hourly(workspace, agent)

    late = settled(workspace, trigger, trigger.due_at + 2.5 * HOUR)
    much_later = settled(workspace, trigger, trigger.due_at + 500 * HOUR)

    assert [firing.state for firing in late] == ["missed"] * 3
    assert [firing.state for firing in much_later] == ["answered", *["missed"] * 102] and len(stand_in.requests) == 1
    assert "398 earlier times" in much_later[99].note


def test_a_time_is_skipped_while_the_run_before_it_goes_on(workspace, agent, stand_in):
    stand_in.script(Say("Done.", hold=(hold := threading.Event())))
    trigger = hourly(workspace, agent)

    for time in (trigger.due_at, trigger.due_at + HOUR):
        dispatcher(workspace).tick(time)
    hold.set()

    assert [firing.state for firing in settled(workspace, trigger, time)] == ["skipped", "answered"]


def test_five_failures_in_a_row_pause_it_until_it_is_resumed(workspace, agent, stand_in):
    stand_in.script(*[fail(400, "No")] * 4, "Done.", fail(400, "No"))
    trigger = hourly(workspace, agent)

    for hours in range(12):
        firings = settled(workspace, trigger, trigger.due_at + hours * HOUR)

    assert len(firings) == 10 and "after 5 failures" in workspace.triggers.get(trigger.id).paused
    workspace.triggers.resume(trigger.id)
    assert workspace.triggers.get(trigger.id).due_at == trigger.due_at


def test_its_daily_budget_holds_and_does_not_pause_it(workspace, agent, stand_in):
    stand_in.script(Say("Done.", tokens=(700, 450)))
    trigger = hourly(workspace, agent, budget=0.03)

    for hours in range(12):
        firings = settled(workspace, trigger, trigger.due_at + hours * HOUR)

    assert 0 < workspace.spending.by_trigger_today(trigger.id) <= 0.03 and 0 < len(stand_in.requests) < 7
    assert "daily budget" in firings[0].note and not workspace.triggers.get(trigger.id).paused


def test_a_result_is_posted_again_until_it_is_taken(workspace, agent, stand_in, service):
    replies = [answer({}, 500), answer({}, 503), answer({})]
    service.routes["/in"] = lambda asked: replies.pop(0)
    trigger, _ = workspace.triggers.create(agent, Webhook(post_to=f"{service.url}/in"), 1)
    firing, _ = workspace.triggers.deliver(trigger, {"task": "Go", "customer": "Ada"})

    [over] = settled(workspace, trigger, step=HOUR)

    assert over.state == "answered" and len(stand_in.requests) == 1
    assert [asked.headers["idempotency-key"] for asked in service.requests] == [firing.id] * 3
    sent = json.loads(service.requests[-1].body)
    assert (sent["id"], sent["status"], sent["text"], sent["inputs"]) == (
        firing.id,
        "answered",
        "Done.",
        {"customer": "Ada"},
    )


def test_a_private_address_is_not_posted_to(workspace, agent, stand_in):
    with Service() as private:
        trigger, _ = workspace.triggers.create(agent, Webhook(post_to=f"{private.url}/in"), 1)
        workspace.triggers.deliver(trigger, {"task": "Go"})

        [over] = settled(workspace, trigger, step=HOUR)

    assert (over.state, private.requests) == ("failed", []) and "private network" in over.note


@pytest.mark.parametrize(
    ("settings", "delivery", "asked"),
    [
        ({}, {"Task": "Help", "customer": "Ada", "extra": 1}, "Help\n\ncustomer: Ada"),
        ({}, {"message": "Lost", "Customer": "Ada"}, '{"message": "Lost"}\n\ncustomer: Ada'),
        ({"task": "Sort this."}, [1, {"é": None}], 'Sort this.\n\n[1, {"é": null}]'),
        (
            {"task_path": "$.ticket.notes[1].text", "input_paths": {"customer": "from.first-name"}},
            {"ticket": {"notes": [{}, {"text": "Help"}]}, "from": {"first-name": "Ada"}},
            "Help\n\ncustomer: Ada",
        ),
    ],
)
def test_a_delivery_is_mapped_to_the_task_and_the_inputs(workspace, agent, stand_in, settings, delivery, asked):
    trigger, _ = workspace.triggers.create(agent, Webhook(**settings), 1)

    workspace.triggers.deliver(trigger, delivery)
    settled(workspace, trigger)

    assert Asked(stand_in.requests[0]).last == asked


@pytest.mark.both_stores
def test_a_delivery_that_is_sent_twice_is_one_firing(workspace, agent):
    triggers = workspace.triggers
    trigger, _ = triggers.create(agent, Webhook(id_path="id"), 1)
    deliveries = [({"a": 1, "b": 2}, ""), ({"b": 2, "a": 1}, ""), ({"a": 1, "b": 2}, "k"), ({"c": 3}, "k")]
    deliveries += [({"id": 7, "try": 1}, "x"), ({"id": 7, "try": 2}, "y")]

    assert [triggers.deliver(trigger, *one)[1] for one in deliveries] == [True, False] * 3
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda _: triggers.deliver(trigger, {"task": "Go"}), range(8)))
    assert sum(is_new for _, is_new in together) == len({firing.id for firing, _ in together}) == 1


def test_a_refused_delivery_can_be_sent_again(workspace, agent, stand_in):
    stand_in.script(Say("Done.", tokens=(700, 450)))
    triggers = workspace.triggers
    trigger, _ = triggers.create(agent, Webhook(task_path="text"), 1)
    with pytest.raises(UserError, match="nothing at “text”"):
        triggers.deliver(trigger, {"body": "Go"})
    triggers.pause(trigger.id)
    with pytest.raises(Paused):
        triggers.deliver(triggers.get(trigger.id), {"body": "Go"})
    triggers.change(trigger.id, Webhook(task_path="body"), 1)
    triggers.resume(trigger.id)

    assert triggers.deliver(triggers.get(trigger.id), {"body": "Go"})[1]

    settled(workspace, trigger)
    triggers.change(trigger.id, Webhook(), 0.001)
    with pytest.raises(CapReached):
        triggers.deliver(triggers.get(trigger.id), {"body": "More"})


def test_a_member_of_a_class_has_none(workspace):
    door = workspace.door
    member = workspace.of(door.member_with(door.enter(door.join(workspace.teaching.classroom.code, "", "Bo", ""))))

    with pytest.raises(NotAllowed):
        member.triggers.of_agent("", "link")
