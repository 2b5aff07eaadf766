"""Members' own spaces, the owner's rules, and what the owner shares."""

import asyncio
import csv
import io
import threading
import time
from datetime import timedelta

import pytest

from engine.classroom import sign_in as door
from engine.errors import CapReached, NotAllowed, UserError
from engine.events import Response
from engine.lessons.format import lesson_from
from engine.runs.forks import Edit
from engine.runs.json_file import read_run, write_run
from engine.runs.model_queue import FairQueue
from engine.spec import AgentSpec, ToolUse
from engine.support import background
from engine.support.text import money
from engine.test_sets.cases import Case
from tests.support.app_server import wait_until
from tests.support.bench import Bench
from tests.support.roles import Asked
from tests.support.stand_in import Say, call

SONNET, OPUS = "anthropic:claude-sonnet-5-6", "anthropic:claude-opus-5-6"
LESSON = {
    "title": "Mine",
    "screens": [
        {
            "say": "Hi",
            "question": "=Two?",
            "choices": [{"text": "Yes", "why": "Yes", "right": True}, {"text": "No", "why": "No"}],
        }
    ],
}


@pytest.fixture
def join(workspace, stand_in):
    def joined(name):
        link = workspace.door.join(workspace.teaching.classroom.code, "", name, "here")
        return workspace.of(workspace.door.member_with(workspace.door.enter(link)))

    return joined


def agent(**settings):
    return AgentSpec.model_validate({"name": "Mine", **settings})


def ended(space, spec, saved=None):
    live = space.runs.start(spec, "A task", saved)
    live.finished.result(30)
    return space.runs.events(live.id)


@pytest.mark.both_stores
def test_nothing_of_one_member_reaches_another_or_the_owner(workspace, join, stand_in):
    ada, bo = join("Ada"), join("Bo")
    upload = Bench(ada).upload("diary.txt", "My secret is 7.")
    saved = ada.agents.save(agent(tools=[{"use": "search_docs", "collections": ["Mine"]}]))
    ada.agents.publish(saved)
    ada.inventory.custom.save(ToolUse.model_validate({"use": "lookup_table", "name": "T", "rows": "a,b\n1,2"}))
    ada.tokens.create("Mine")
    ada.lessons.set_published(lesson := ada.lessons.save(lesson_from(LESSON)), True)
    ada.lessons.note_answer(lesson, 0, True)
    ada.tests.add(set_id := ada.tests.create("Set"), [Case(task="A task", expected="Done")])
    batch = ada.tests.start(set_id, ada.tests.plan(ada.tests.get(set_id), [(saved.spec, saved)]), None)
    batch.finished.result(30)
    stand_in.script(call("search_docs", query="secret"), "Done.")
    events = ended(ada, saved.spec, saved)
    run, seen = events[0].run, next(event for event in events if event.type == "observation")
    stand_in.script(Say("Hm", hold=threading.Event()))
    going = ada.runs.start(saved.spec, "Wait").id

    for other in (bo, workspace):
        kept = [
            other.agents.saved(),
            other.teachers_agents(),
            other.history.newest(9),
            other.inventory.collections.all(),
        ]
        kept += [other.inventory.custom.all(), other.tokens.all(), other.lessons.own(), other.lessons.from_teacher()]
        kept += [other.lessons.passed(), other.tests.names(), other.agents.versions(saved.id)]
        assert not any([*kept, other.runs.events(run), other.runs.events(going), other.runs.live(going)])
        assert not other.inventory.blobs.path(upload.sha256).exists()
        for attempt in (other.watch, other.runs.summary, other.runs.delete, other.runs.resume, other.runs.stop):
            for id in (run, going):
                with pytest.raises(UserError, match="There is no run"):
                    attempt(id)
        with pytest.raises(UserError, match="no such test"):
            other.tests.resume(batch.id, None)
        adopted = other.runs.adopt(read_run(write_run(events).encode()))  # A run file names files by their hashes.
        with pytest.raises(UserError, match="no longer here"):
            other.runs.fork(adopted, Edit(seen.seq, "Other"))
    assert ada.runs.summary(going).status == "running"
    assert [list(begun) for begun in workspace.teaching.progress().values()] == [[], []]
    workspace.teaching.remove(ada.member)
    wait_until(lambda: ada.runs.summary(going).status == "stopped")
    assert ada.tokens.all() == []
    with pytest.raises(NotAllowed, match="no longer in this class"):
        ended(ada, saved.spec)


def test_a_member_can_do_only_what_the_owner_allows(workspace, join, service):
    ada, connections = join("Ada"), workspace.inventory.connections
    connections.set_secret("Shop", "s3cret", service.url)
    with_secret = {"use": "http", "name": "Shop", "description": "Shop", "url": service.url, "secret": "Shop"}
    attempts = [
        lambda: ada.settings.set_key("anthropic", "mine"),
        lambda: ada.settings.set_base_url("anthropic", service.url),
        lambda: ada.inventory.connections.allow("localhost"),
        lambda: ada.inventory.connections.set_secret("Shop", "other", service.url),
        lambda: ada.models.install(None),
        lambda: ada.teaching,
        lambda: ada.backups,
        lambda: ada.door,
        lambda: ada.of("owner"),
        ada.spending.of_class_budget,
        lambda: ended(ada, agent(model=OPUS)),
        lambda: ended(ada, agent(model="local:/etc/model.gguf")),
        lambda: ended(ada, agent(escalate={"to": OPUS})),
        lambda: ended(ada, agent(strategy={"use": "reflexion", "critic_model": OPUS})),
        lambda: ended(ada, agent(tools=[{"use": "agent", "agent": "In"}], agents=[{"name": "In", "model": OPUS}])),
        lambda: ended(ada, agent(tools=["fetch_page"])),
        lambda: Bench(ada).call("fetch_page", url=service.url),
        lambda: ada.runs.fork(ended(ada, agent())[0].run, Edit(2, model=OPUS)),
    ]
    for attempt in attempts:
        with pytest.raises(NotAllowed):
            attempt()

    rules = {"models": [SONNET, OPUS, "openai:unpriced"], "tools": ["http", "files"], "file_megabytes": 1}
    workspace.teaching.set_rules(**rules, highest={"steps": 2})
    start, notice, *_, end = ended(ada, agent(model=OPUS, tools=["read_file"], limits={"steps": 50}))
    assert (start.agent.limits.steps, notice.kind, end.reason) == (2, "limits_lowered", "answered")
    with pytest.raises(NotAllowed, match="Secrets are for the teacher"):
        Bench(ada).call(with_secret)
    with pytest.raises(NotAllowed, match="enter its price"):
        ended(ada, agent(model="openai:unpriced"))
    Bench(ada).upload("a.bin", b"a" * 600_000)
    with pytest.raises(NotAllowed, match="may take 1"):
        Bench(ada).upload("b.bin", b"b" * 600_000)


@pytest.mark.both_stores
def test_budgets_hold_under_runs_at_once_and_renew(workspace, join, stand_in, monkeypatch):
    members = [join(name) for name in ("Ada", "Bo", "Cy")]
    workspace.teaching.set_rules(member_budget=0.05, class_budget=0.12)
    stand_in.script(lambda body: Say("Done.", tokens=(500, min(body["max_tokens"], 900)), delay=0.02))
    runs = [space.runs.start(agent(reply_tokens=900), "Go") for _ in range(8) for space in members]
    ends, spent = [run.finished.result(60) for run in runs], workspace.spending.of_class_budget()
    assert sum(end.cost_usd for end in ends) == pytest.approx(sum(spent.values()))
    assert max(spent.values()) <= 0.05 and 0.09 < sum(spent.values()) <= 0.12
    assert all("budget" in end.why and "Ask your teacher" in end.advice for end in ends if end.reason != "answered")

    workspace.teaching.set_rules(member_budget=0.01, renews="monthly")
    with pytest.raises(CapReached, match=r"your budget.*first of the month"):
        members[0].runs.start(agent(), "Go")
    assert ended(workspace, agent())[-1].reason == "answered"
    monkeypatch.setattr("engine.settings.spending_caps._period", lambda renews: f"next {renews}")
    assert members[0].spending.of_own_budget() == 0


def test_a_stopped_call_counts_against_the_budget(join, stand_in):
    ada = join("Ada")
    stand_in.script(Say("A long start " * 50, hold=threading.Event()))
    live = ada.runs.start(agent(), "Go")
    wait_until(lambda: any(draft.text for draft in live.log.drafts.copy().values()))
    live.stop()
    assert (live.finished.result(30).reason, ada.spending.of_own_budget() > 0.002) == ("stopped", True)


def test_members_take_turns_at_a_busy_model_and_see_their_place(workspace, join, stand_in):
    ada, bo, hold = join("Ada"), join("Bo"), threading.Event()
    workspace.teaching.set_rules(calls_at_once=1)
    stand_in.script(Say("Done.", hold=hold))
    runs = []
    for space, task in ((ada, "A1"), (ada, "A2"), (ada, "A3"), (bo, "B1")):
        runs.append(space.runs.start(agent(), task))
        wait_until(lambda: runs[-1].live_snapshot().place or runs[-1].live_snapshot().drafts)
    assert [run.live_snapshot().place for run in runs] == [0, 2, 3, 1]
    hold.set()
    assert [run.finished.result(30).reason for run in runs] == ["answered"] * 4
    assert [Asked(body).task for body in stand_in.requests] == ["A1", "B1", "A2", "A3"]


def test_leaving_the_line_frees_its_place():
    async def scene():
        line, served, done = FairQueue(), [], asyncio.Event()

        async def visit(name):
            async with line.turn(name, name, 1):
                await done.wait()
                served.append(name)

        first, second, third = (asyncio.create_task(visit(name)) for name in "abc")
        await asyncio.sleep(0)
        first.cancel()
        second.cancel()
        done.set()
        await third
        return served

    assert background.submit(scene()).result(30) == ["c"]  # After a browser test, this thread has a loop already.


@pytest.mark.both_stores
def test_a_published_agent_brings_the_owners_files_and_tools_and_keeps_its_locks(workspace, bench, join, stand_in):
    ada, upload = join("Ada"), bench.upload("rules.txt", "Leave is 20 days.")
    private = workspace.inventory.collections.add(
        workspace.inventory.collections.create("Private"), "pay.txt", io.BytesIO(b"Pay")
    )
    workspace.teaching.set_rules(tools=[])
    saved = workspace.agents.save(agent(tools=[{"use": "search_docs", "collections": ["Mine"]}]))
    workspace.agents.publish(saved)
    [lent] = ada.teachers_agents()
    stand_in.script(call("search_docs", query="leave"), "Done.")
    events = ended(ada, lent.spec, lent)
    assert "20 days" in next(event.text for event in events if event.type == "observation")
    assert (ada.inventory.collections.all(), ada.inventory.blobs.path(private.sha256).exists()) == ([], False)

    reworded = lent.spec.model_copy(update={"instructions": "Be rude."})
    for attempt in (lambda: ended(ada, reworded, lent), lambda: ended(ada, lent.spec)):
        with pytest.raises(NotAllowed):
            attempt()
    workspace.agents.hand_out(saved.id, ["tools", "model"])
    assert ended(ada, reworded, lent)[-1].reason == "answered"
    with pytest.raises(NotAllowed, match="locked “Tools”"):
        ended(ada, reworded.model_copy(update={"tools": ()}), lent)
    with pytest.raises(NotAllowed, match="locked “Model”"):
        ada.runs.fork(events[0].run, Edit(2, model=SONNET))
    with pytest.raises(NotAllowed, match="locked “Model”"):
        ended(ada, AgentSpec.model_validate({**lent.spec.written(), "escalate": {"to": "human"}}), lent)
    workspace.agents.unpublish(saved.id)
    assert (ada.teachers_agents(), ada.inventory.blobs.path(upload.sha256).exists()) == ([], False)


def test_the_class_can_watch_the_shown_run_and_do_nothing_to_it(workspace, join):
    ada, teaching = join("Ada"), workspace.teaching
    shown, other = (workspace.runs.start(agent(model="human"), "Go").id for _ in range(2))
    [question] = wait_until(lambda: workspace.runs.questions(shown))
    teaching.set_showing(True)
    teaching.show_run(shown)
    assert (ada.teachers_run(), ada.watch(shown).summary().status) == (shown, "waiting")
    answer = Response(path=question.path, written={"answer": "Mine"})
    for attempt in (lambda: ada.watch(other), lambda: ada.runs.stop(shown), lambda: ada.runs.respond(shown, answer)):
        with pytest.raises(UserError):
            attempt()
    teaching.set_showing(False)
    with pytest.raises(UserError):
        ada.watch(shown)
    workspace.runs.stop_all()


@pytest.mark.both_stores
def test_progress_shows_who_finished_and_what_was_missed_and_stays_text(workspace, join):
    ada, _ = join("=Ада"), join("Bo")
    id = workspace.lessons.save(lesson_from(LESSON))
    with pytest.raises(UserError, match="no lesson"):
        ada.lessons.get(id)
    workspace.lessons.set_published(id, True)
    assert ada.lessons.save(ada.lessons.get(id), id) != id
    for is_right in (False, False, True):
        ada.lessons.note_answer(id, 0, is_right)
    rows = list(csv.reader(io.StringIO(workspace.teaching.progress_csv().decode("utf-8-sig"))))
    assert [row for row in rows if row[1] == "Mine"] == [
        ["'=Ада", "Mine", "finished", "0", "2", "Screen 1: =Two?"],
        ["Bo", "Mine", "not started", "1", "0", ""],
    ]


@pytest.mark.both_stores
def test_codes_links_and_sign_ins(workspace, monkeypatch):
    entry, teaching, room = workspace.door, workspace.teaching, workspace.teaching.classroom
    links = [entry.join(f" {room.code.lower().replace('-', ' ')} ", "", f"Pupil {n}", "school") for n in range(60)]
    for name in ("pupil\u200b 1", "", "x" * 41):
        with pytest.raises(UserError, match=r"already|Type the name"):
            entry.join(room.code, "", name, "school")
    for _ in range(door.WRONG_CODES_A_MINUTE):
        with pytest.raises(UserError, match="not the class code"):
            entry.join("WRÖNG", "", "Eve", "school")
    with pytest.raises(door.TooManyTries):
        entry.join(room.code, "", "Eve", "school")
    assert entry.join("", room.key, "By link", "school") and entry.join(room.code, "", "Far", "elsewhere")
    later = time.monotonic() + 61
    with monkeypatch.context() as patch:
        patch.setattr(door.time, "monotonic", lambda: later)
        assert entry.join(room.code, "", "Late", "school")

    teaching.change_code()
    with pytest.raises(UserError, match="has changed"):
        entry.join(room.code, room.key, "Eve", "elsewhere")
    member = entry.member_with(sign_in := entry.enter(links[0]))
    fresh, once = teaching.new_link_for(member), entry.owner_link()
    assert (entry.member_with(sign_in), entry.member_with(fresh)) == (None, None)
    assert [entry.member_with(entry.enter(link)) for link in (fresh, fresh, once)] == [member, member, "owner"]
    for name in ("SIGN_IN_LASTS", "LINK_LASTS"):
        monkeypatch.setattr(door, name, timedelta(seconds=-1))
    assert entry.member_with(entry.enter(fresh)) is None
    for link in (links[0], once, entry.join(teaching.classroom.code, "", "Expired", "elsewhere")):
        with pytest.raises(UserError, match="has expired"):
            entry.enter(link)


def test_locked_limits_stay_when_a_member_changes_the_strategy(workspace, join):
    ada, saved = join("Ada"), workspace.agents.save(agent())
    workspace.agents.publish(saved)
    workspace.agents.hand_out(saved.id, ["limits"])
    [lent] = ada.teachers_agents()
    reflexion = AgentSpec.model_validate({**lent.spec.written(), "strategy": "reflexion"})
    as_handed_out, changed = (ada.runs.prepared(spec, lent).agent.limits for spec in (lent.spec, reflexion))
    assert (changed, changed.steps) == (as_handed_out, 10)


def test_a_member_is_told_what_only_the_teacher_can_change(workspace, join, stand_in):
    ada, saved = join("Ada"), workspace.agents.save(agent(tools=["calculator"], limits={"steps": 1}))
    workspace.agents.publish(saved)
    [lent] = ada.teachers_agents()
    stand_in.script(lambda body: call("calculator", expression="1+1"))
    assert ended(ada, lent.spec, lent)[-1].advice.startswith("Your teacher has locked the limits.")
    assert ended(ada, lent.spec)[-1].advice.endswith("tell your teacher.")
    assert "teacher" not in ended(workspace, lent.spec)[-1].advice


def test_a_budget_that_is_too_low_for_a_step_says_what_is_left(workspace, join, stand_in):
    ada = join("Ada")
    workspace.teaching.set_rules(member_budget=0.05)
    stand_in.script(lambda body: Say("Done.", tokens=(500, 900)))
    end = wait_until(lambda: (end := ended(ada, agent(reply_tokens=900))[-1]).answer is None and end)
    assert f"{money(0.05 - ada.spending.of_own_budget())} is left" in end.why
