"""Lessons in a class: what members keep when one changes, what it lends them, and what counts against them."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from engine.agents.references import with_models
from engine.errors import NotAllowed, UserError
from engine.lessons.course_tools import CHALLENGE_TOOLS
from engine.lessons.format import lesson_from
from engine.lessons.judging import why_not_counted
from engine.lessons.positions import event_at
from engine.runs.forks import Edit
from engine.runs.json_file import write_run
from engine.spec import AgentSpec
from tests.conftest import MODELS
from tests.support.bench import Bench
from tests.support.stand_in import Say, call
from ui.run_view.source_page import source_page


@pytest.fixture
def ada(workspace, stand_in):
    link = workspace.door.join(workspace.teaching.classroom.code, "", "Ada", "here")
    return workspace.of(workspace.door.member_with(workspace.door.enter(link)))


def asking(question, right="Yes", **more):
    choices = [{"text": text, "why": "So.", "right": text == right} for text in ("Yes", "No")]
    return {"say": "Look.", "run": "cook", "question": question, "choices": choices, **more}


def lesson_of(*screens, **more):
    return lesson_from({"title": "Mine", "screens": list(screens), **more})


def published(workspace, lesson):
    workspace.lessons.set_published(id := workspace.lessons.save(lesson), True)
    return id


def ended(space, live):
    live.finished.result(30)
    return space.runs.events(live.id)


NOTE = {"say": "Read this.", "run": "cook", "at": "start"}
FIRST, AGAIN, LAST = asking("Next?", at="step 1 action"), asking("Next?", at="step 2 action"), asking("Done?")


@pytest.mark.both_stores
def test_a_changed_lesson_keeps_the_answers_to_the_questions_that_did_not_change(workspace, ada):
    reworded = {**LAST, "say": "New.", "choices": [{**choice, "why": "New."} for choice in reversed(LAST["choices"])]}
    changes = [
        ([NOTE, FIRST, AGAIN, LAST], {0, 1, 3}, {1: 1, 2: 2, 3: 3}),
        ([{**NOTE, "say": "Mended."}, FIRST, AGAIN, reworded], {0, 1, 3}, {1: 1, 2: 2, 3: 3}),
        ([asking("New?"), NOTE, FIRST, AGAIN, LAST], {1, 2, 4}, {2: 1, 3: 2, 4: 3}),
        ([NOTE, AGAIN, LAST], {0, 2}, {1: 2, 2: 3}),
        ([LAST, AGAIN, FIRST, NOTE], {0, 2, 3}, {0: 3, 1: 2, 2: 1}),
        ([NOTE, {**FIRST, "question": "Other?"}, AGAIN, asking("Done?", right="No")], {0}, {2: 2}),
    ]
    for screens, passed, misses in changes:
        id = published(workspace, lesson_of(NOTE, FIRST, AGAIN, LAST))
        for screen in range(4):
            for is_right in [False] * screen + [True] * (screen != 2):
                ada.lessons.note_answer(id, screen, is_right)
        workspace.lessons.save(lesson_of(*screens, title="Renamed"), id)
        [begun] = workspace.teaching.progress().values()
        assert (begun[id].passed, begun[id].misses) == (passed, misses), screens


def test_an_answer_goes_to_the_question_that_was_on_screen(workspace, ada):
    seen = ada.lessons.get(id := published(workspace, lesson_of(FIRST, LAST)))
    workspace.lessons.save(lesson_of(asking("New?"), NOTE, LAST), id)
    for screen in (0, 1):
        ada.lessons.note_answer(id, screen, True, seen)
    assert ada.lessons.passed() == {id: {2}}


def test_a_run_stops_short_of_what_a_later_screen_asks():
    lesson = lesson_of({**FIRST, "then": "end"}, {**AGAIN, "then": "end"})
    events = lesson.events("cook")
    assert [lesson.plays_to(0), lesson.plays_to(1)] == [event_at(events, "step 2 action"), events[-1]]


def test_a_published_lesson_lends_the_files_that_its_run_read_and_no_others(workspace, bench, ada, run, stand_in):
    read, unread = bench.upload("leave.txt", "Leave is 20 days."), bench.upload("pay.txt", "Wages are 9 euros.")
    helper = workspace.agents.save(AgentSpec(name="Reader", tools=[{"use": "search_docs", "collections": ["Mine"]}]))
    tools = [*helper.spec.tools, {"use": "agent", "agent": helper.id}]
    taught = run(call("search_docs", query="leave"), "Twenty.", tools=tools)
    id = workspace.lessons.save(lesson_of({"say": "Look.", "run": "it"}, runs={"it": write_run(taught.events)}))
    [seen] = taught.of("observation")

    def lent():
        return [file.name for file in (read, unread) if ada.inventory.blobs.path(file.sha256).is_file()]

    assert lent() == []
    workspace.lessons.set_published(id, True)
    assert lent() == ["leave.txt"]
    assert source_page(ada.inventory, seen, 0, None)["sha256"] == read.sha256

    stand_in.script(call("search_docs", query="leave wages"), "Twenty.")
    live = str(ended(ada, ada.runs.start(ada.lessons.agent_of(id, "it"), "A task")))
    assert "Leave is 20 days" in live and "9 euros" not in live
    workspace.lessons.set_published(id, False)
    assert lent() == []


def test_the_course_has_its_tools_when_the_class_has_none_and_members_do_not(workspace, ada):
    workspace.teaching.set_rules(tools=[])
    agents = [AgentSpec(name="Challenger", tools=CHALLENGE_TOOLS)]
    for id, lesson in ada.lessons.course().items():
        for screen in (screen for screen in lesson.screens if screen.run):
            agents.append(with_models(ada.lessons.agent_of(id, screen.run), lambda _: MODELS["claude"]))
            assert ada.runs.prepared(agents[-1], None, origin="lesson")
            if screen.edit == "observation":
                seen = event_at(lesson.events(screen.run), screen.at)
                edit = Edit(seen.seq, "Changed.", model=MODELS["claude"])
                assert ended(ada, ada.runs.fork(seen.run, edit, origin="lesson"))[-1].answer == "Done."

    in_lesson = ended(ada, ada.runs.start(agents[0], "A task", origin="lesson"))
    Bench(ada).upload("mine.txt", "Mine.")
    on_own_files = AgentSpec(name="Mine", tools=[{"use": "search_docs", "collections": ["Mine"]}])
    for attempt in (
        lambda: ada.runs.start(agents[0], "A task"),
        lambda: ada.runs.start(agents[0], "More", after=in_lesson[0].run),
        lambda: ada.runs.start(on_own_files, "A task", origin="lesson"),
    ):
        with pytest.raises(NotAllowed, match="has not allowed the tool"):
            attempt()


def test_only_an_ending_that_the_agent_brought_about_counts(workspace, ada, stand_in):
    def excuse(*replies, steps=5):
        stand_in.script(*replies)
        agent = AgentSpec(name="Mine", tools=["calculator"], limits={"steps": steps})
        return why_not_counted(ended(ada, ada.runs.start(agent, "A task")))

    adding = call("calculator", expression="1+1")
    assert [excuse("Wrong."), excuse(adding, steps=1)] == ["", ""]
    stand_in.script(Say("Hm", hold=threading.Event()))
    going = ada.runs.start(AgentSpec(name="Mine"), "A task")
    assert "interrupted" in why_not_counted(ada.runs.events(going.id))
    ada.runs.stop(going.id)
    assert "You stopped" in why_not_counted(ended(ada, going))
    workspace.teaching.set_rules(highest={"steps": 1})
    assert "limit of 1 step" in excuse(adding)
    workspace.teaching.set_rules(member_budget=ada.spending.of_own_budget() + 1e-6)
    assert "your budget" in excuse("Right.")


def test_joining_twice_from_one_browser_gives_one_member_and_a_name_alone_gives_nothing(workspace, monkeypatch):
    door, code = workspace.door, workspace.teaching.classroom.code
    with ThreadPoolExecutor(4) as pool:
        links = list(pool.map(lambda _: door.join(code, "", "Ada", "here", "first browser"), range(4)))
    [member] = workspace.teaching.members()
    assert {door.member_with(door.enter(link)) for link in links} == {member.id}

    monkeypatch.setattr("engine.classroom.sign_in.JOINING_LASTS", timedelta(0))
    door.join(code, "", "Bo", "here", "long ago")
    for name, browser in (("Ada", "another browser"), ("Ada", ""), ("Bo", "long ago"), ("Bo", "first browser")):
        with pytest.raises(UserError, match="has joined as"):
            door.join(code, "", name, "here", browser)
    workspace.teaching.remove(member.id)
    with pytest.raises(UserError, match="has joined as"):
        door.join(code, "", "Ada", "here", "first browser")
