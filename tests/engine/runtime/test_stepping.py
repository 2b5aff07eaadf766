"""Pausing a run, and taking the place of its model or its tools."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine.errors import FieldErrors, UserError
from engine.events import Response
from engine.records import Controls
from engine.spec import AgentSpec
from engine.tools.fault_injection import ORDERS
from engine.values.event_parts import Written
from engine.workspace import Workspace
from tests.support.app_server import wait_until
from tests.support.interrupt import interrupt
from tests.support.roles import cast, plan
from tests.support.stand_in import Say, call
from ui.run_view.feed import Feed

SUMS = [call("calculator", "One.", expression="1+1"), call("calculator", "Two.", expression="1/0"), "Done."]


class Person:
    def __init__(self, runs, live):
        self.runs, self.live, self.id = runs, live, live.log.run_id

    @property
    def question(self):
        return wait_until(lambda: self.runs.questions(self.id))[0]

    def says(self, **said):
        question = self.question
        self.runs.respond(self.id, Response(path=question.path, **said))
        return question


@pytest.fixture
def watch(workspace, stand_in):
    def begin(*replies, controls=None, **settings):
        stand_in.script(*replies)
        agent = AgentSpec.model_validate({"name": "Test", "tools": ["calculator"], **settings})
        return Person(workspace.runs, workspace.runs.start(agent, "A task", controls=Controls(**controls or {})))

    return begin


def test_each_packet_can_be_read_before_it_is_sent(watch, finish, stand_in, workspace):
    person = watch(*SUMS, controls={"stepping": True})
    person.says(keep_stepping=True)
    assert (person.question.text, len(stand_in.requests)) == ("Paused before step 2.", 1)
    assert not person.live.log.clock.ticking
    shown = Feed(workspace.watch(person.id)).packet(2)["request"]

    person.says()

    assert len(finish(person.live).of("question")) == 2
    assert shown["messages"] == stand_in.requests[1]["messages"]


def test_another_process_can_pause_a_live_run(watch, finish, workspace):
    held = Say("One.", [("calculator", {"expression": "1"})], hold=threading.Event())
    person = watch(held, "Done.")
    wait_until(lambda: person.live.log.drafts)

    Workspace(workspace.tools).runs.control(person.id, stepping=True)
    held.hold.set()

    assert person.says().step.request.step == 2
    assert finish(person.live).end.answer == "Done."


def test_breakpoints_stop_before_a_tool_and_after_a_failure(watch, finish):
    person = watch(*SUMS, controls={"before_tools": ["Calculator"], "after_failure": True})

    texts = [person.says(args={"expression": "2+2"}).text, person.says().text, person.says().text]

    assert texts == [
        "Paused before Calculator.",
        "Paused before Calculator.",
        "Calculator failed. Paused before step 3.",
    ]
    assert finish(person.live).of("observation")[0].text.startswith("4\n(The person changed")


def test_parallel_branches_go_one_step_at_a_time(watch, finish, stand_in):
    person = watch(cast(planner=plan("a", "b", "c")), controls={"stepping": True}, strategy="plan_execute")

    for step in range(1, 6):
        assert person.question.step.request.step == step
        wait_until(lambda: len(stand_in.requests) == step - 1)  # noqa: B023
        person.says(keep_stepping=True)

    assert finish(person.live).end.steps == 5


def test_only_one_of_many_tabs_ends_a_pause(watch, workspace, stand_in):
    person = watch(*SUMS, controls={"stepping": True})
    response, tabs = (
        Response(path=person.question.path, keep_stepping=True),
        [Workspace(workspace.tools) for _ in range(4)],
    )

    with ThreadPoolExecutor(4) as pool:
        tries = [pool.submit(tab.runs.respond, person.id, response) for tab in tabs]

    assert sorted(isinstance(one.exception(), UserError) for one in tries) == [False, True, True, True]
    assert (person.question.step.request.step, len(stand_in.requests)) == (2, 1)
    workspace.runs.stop(person.id)


@pytest.mark.parametrize("protocol", ["native", "json", "text"])
def test_the_person_takes_one_step_and_hands_back(watch, finish, stand_in, workspace, either_model, protocol):
    answer = {"native": "Done.", "json": '{"action": {"answer": "Done."}}', "text": "Answer: Done."}[protocol]
    person = watch(answer, controls={"stepping": True}, model=either_model, protocol=protocol)

    person.says(written=Written(thought="Answer: not yet", tool="calculator", args={"expression": "6*7"}))

    finished = finish(person.live)
    assert [event.text for event in finished.of("thought") + finished.of("observation")] == ["Answer: not yet", "42"]
    assert (finished.end.steps, finished.of("reply")[0].input_tokens, len(stand_in.requests)) == (2, 0, 1)
    assert all(words in str(stand_in.requests[0]["messages"][-2:]) for words in ("6*7", "42"))
    interrupt(workspace, person.id, after=finished.of("request")[0].seq)
    assert finish(workspace.runs.resume(person.id)).end.answer == "Done."


def test_the_person_is_the_model(watch, finish, stand_in):
    person = watch(model="human")
    with pytest.raises(FieldErrors, match="“expression” is missing"):
        person.says(written=Written(tool="calculator"))
    with pytest.raises(UserError, match="answer is empty"):
        person.says()

    person.says(written=Written(thought="A sum.", tool="calculator", args={"expression": "6*7"}))
    second = person.says(written=Written(answer="It is 42."))

    end = finish(person.live).end
    assert second.step.request.added[-1].message["content"] == "Observation: 42"
    assert (end.answer, end.steps, end.cost_usd, stand_in.requests) == ("It is 42.", 2, 0, [])


def test_the_person_can_be_a_planner_and_is_held_to_the_limits(watch, finish):
    person = watch(model="human", strategy="plan_execute", limits={"steps": 3})

    person.says(written=Written(args=plan(("Wait for myself", 1))))
    sent_back = person.says(written=Written(args=plan("Add")))
    person.says(written=Written(answer="4"))

    assert "circle" in str(sent_back.step.request.added)
    assert finish(person.live).end.reason == "step_limit"


def test_the_person_is_the_tool(watch, finish):
    person = watch(*SUMS, tools=[{"use": "calculator", "played": True}])

    person.says(result="Eleven")
    person.says(result="Out of paper", declined=True)

    results = [(seen.text, seen.ok, seen.altered) for seen in finish(person.live).of("observation")]
    assert results == [("Eleven", True, "typed"), ("Out of paper", False, "typed")]


@pytest.mark.parametrize(
    ("fault", "ok", "words"),
    [
        ("fail", False, "unavailable"),
        ("timeout", False, "no result within"),
        ("empty", True, "returned nothing"),
        ("wrong_number", True, "72"),
        ("flood", True, "[Shortened"),
        ("orders", True, f"42\n{ORDERS}"),
    ],
)
def test_a_fault_is_labelled_and_the_model_is_not_told(run, stand_in, monkeypatch, fault, ok, words):
    monkeypatch.setattr("engine.tools.fault_injection.TIMEOUT_SECONDS", 0.05)
    script = [call("calculator", expression="6*7")] * 2 + ["Done."]

    broken, second = run(*script, tools=[{"use": "calculator", "fault": fault, "fault_once": True}]).of("observation")

    assert (broken.ok, words in broken.text, broken.altered) == (ok, True, fault)
    assert (second.text, second.altered) == ("42", None)
    assert not any(word in str(stand_in.requests).lower() for word in ("purpose", "fault", "inject", "wrong"))


def test_a_wrong_number_spares_years_and_is_caught_by_a_check(run):
    tool = {
        "use": "lookup_table",
        "name": "t",
        "rows": "Year, Price\n2024, 19.50",
        "fault": "wrong_number",
        "checks": {"pattern": "19"},
    }

    [seen] = run(call("t", year="2024"), "Done.", tools=[tool]).of("observation")

    assert (seen.text.endswith("Year: 2024, Price: 49.50"), seen.failure, seen.was) == (
        True,
        "check",
        "Year: 2024, Price: 19.50",
    )
