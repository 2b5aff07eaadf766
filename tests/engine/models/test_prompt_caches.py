"""Keeping on disk what the local model has read."""

import os
import shutil
import time
import zipfile
from types import SimpleNamespace

import pytest

from engine.errors import UserError
from engine.models.base import Setup, request_body
from engine.models.local import install, prompt_caches, weights
from engine.models.local.prompt_caches import cache_name
from engine.models.local.server import SERVER
from engine.protocols.base import assistant, user
from engine.spec import AgentSpec
from engine.support import background
from engine.workspace import Workspace
from tests.support.tiny_model import turn_with_it

TINY, OTHER = weights.find("smollm2-360m"), weights.find("smollm2-1.7b")
DAY = 24 * 60 * 60


@pytest.fixture
def caches(workspace):
    return workspace.models.prompt_caches


def save(caches, prompt, model=TINY, build="1", days_old=0):
    name, file = cache_name(model, build, prompt), caches.place_for(100)
    file.write_bytes(prompt.encode().ljust(100))
    os.utime(file, (time.time() - days_old * DAY,) * 2)
    caches.keep(file, name)
    return name


def test_the_least_recently_used_go_first(caches, monkeypatch):
    monkeypatch.setattr(prompt_caches, "MOST_BYTES", 250)
    first, second = save(caches, "first", days_old=2), save(caches, "second", days_old=1)
    assert caches.find(first)
    third = save(caches, "third")
    assert [bool(caches.find(name)) for name in (first, second, third)] == [True, False, True]
    assert (caches.place_for(251), caches.size) == (None, 200)


def test_a_nearly_full_disk_gets_nothing_more_and_has_its_room_back(caches, monkeypatch):
    save(caches, "first")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=500_000_000))
    assert caches.place_for(100) is None
    caches.trim()
    assert caches.size == 0


@pytest.mark.parametrize("content", [b"", b"first", b"fist!".ljust(100)])
def test_a_file_that_is_cut_short_or_damaged_is_dropped(caches, content):
    name = save(caches, "first")
    caches.find(name).write_bytes(content)
    assert (caches.find(name), list(caches.folder.iterdir())) == (None, [])


def test_a_folder_that_cannot_be_made_is_no_fault(workspace, caches):
    caches.folder.write_text("In the way")
    workspace.run_maintenance()
    assert (caches.place_for(100), caches.find("any"), caches.size) == (None, None, 0)


def test_they_go_with_age_with_the_build_and_with_the_model_and_are_in_no_backup(workspace, caches):
    old, earlier_build = save(caches, "old"), save(caches, "earlier", build="0")
    mine, others = save(caches, "mine"), save(caches, "others", OTHER, days_old=3)
    (killed := caches.place_for(100)).touch()
    for file in (killed, caches.find(old)):
        os.utime(file, (time.time() - 15 * DAY,) * 2)
    Workspace(workspace.tools)
    assert (caches.find(old), killed.exists(), caches.size) == (None, False, 300)
    caches.drop(TINY, except_build="1")
    assert (caches.find(earlier_build), caches.size) == (None, 200)
    with zipfile.ZipFile(workspace.backups.make()) as backup:
        assert not [name for name in backup.namelist() if name.endswith(".kv")]
    workspace.models.remove_local(TINY)
    assert (caches.find(mine), caches.size) == (None, 100)
    with workspace.settings.changing() as preferences:
        preferences.keep_days = 2
    workspace.run_maintenance()
    assert caches.find(others) is None


@pytest.fixture
def restart(unavailable):
    async def unload():
        SERVER.unload()

    with turn_with_it():
        if not TINY.installed:
            try:
                install.Installation(install.offer(TINY)).wait()
            except UserError as error:
                unavailable(str(error))
        yield lambda: background.submit(unload()).result()
        background.submit(unload()).result()


def rules(subject, number):
    return " ".join(f"{subject} {each} is kept on shelf {each * 7}." for each in range(number))


@pytest.mark.real_model
def test_a_real_model_reads_a_prefix_once(workspace, caches, restart, monkeypatch):
    agent = AgentSpec(name="Bare", model=f"local:{TINY.id}", strategy="direct", instructions=rules("Box", 22))

    def run(stop_at):
        """What it said while getting ready, each with whether the run's clock was going."""
        live, said = workspace.runs.start(agent, "Say yes."), {}

        def heard():
            said.update({draft.read.split("…")[0]: live.log.clock.ticking for draft in live.log.drafts.values()})
            if stop_at in said:
                live.stop()

        with live.log.watched_by(heard):
            assert live.finished.result(300).reason == "stopped"
        assert (live.log.drafts, [event.type for event in live.log.events].count("request")) == ({}, 1)
        return said

    loading, first_time = "Loading SmolLM2 360M", "Reading the instructions for the first time"
    sent = "Reading what it was sent"
    assert run(stop_at=first_time) == {loading: False, first_time: False}
    assert caches.size == 0
    assert run(stop_at=sent)[first_time] is False
    [file] = caches.folder.iterdir()
    if os.name == "posix":
        assert (caches.folder.stat().st_mode & 0o777, file.stat().st_mode & 0o777) == (0o700, 0o600)
    restart()
    assert first_time not in run(stop_at=sent)

    model, said = workspace.models.connect(str(agent.model)), []

    async def tokens_read(subject, *messages):
        opening = model.open(rules(subject, 5), Setup())
        with model.watched_by(said.append):
            async with model.turn():
                await model.read_prefix(request_body(opening, [user("?")], 1), continuing=len(messages) > 1)
                usage = (await model.complete(request_body(opening, messages, 1), lambda *_: None)).usage
        return usage.input - usage.cache_read

    def ask(*arguments):
        said.clear()
        return background.submit(tokens_read(*arguments)).result(300), any(first_time in text for text in said)

    task, later = user(rules("Jar", 5)), [assistant("Yes"), user("And?")]
    task_tokens, was_read = ask("Tin", task)
    assert was_read and ask("Cup", user("Hello"))[1]
    # Switching between two conversations, neither the prefix nor the task is read again.
    for subject, *messages in [("Tin", task, *later), ("Cup", user("Hi")), ("Tin", task, *later, *later)]:
        tokens, was_read = ask(subject, *messages)
        assert tokens < task_tokens / 2 and not was_read
    restart()
    assert ask("Tin", task) == (task_tokens, False)
    for file in caches.folder.iterdir():
        file.write_bytes(file.read_bytes()[:-1000] + bytes(1000))
    assert ask("Cup", user("Hello"))[1]
    shutil.rmtree(caches.folder)  # So that the server's own writing fails.
    monkeypatch.setattr(type(caches), "place_for", lambda *_: caches.folder / "new.part")
    assert (ask("Pot", user("Hello"))[1], ask("Pot", user("Hi"))[1], caches.size) == (True, False, 0)
