"""Connecting to a model, downloading one, and running a real one."""

import re
import subprocess
import sys
import threading

import pytest
from playwright.sync_api import expect

from engine.errors import UserError
from engine.models.local import install, weights
from engine.spec import AgentSpec
from python_export.script import Script
from tests.support.files import imported
from tests.support.hub import SMOL, WEIGHTS
from tests.support.stand_in import KEY
from tests.support.tiny_model import turn_with_it


def test_test_connection_finds_a_server_that_ignores_tools_and_keeps_a_working_key(
    stand_in, monkeypatch, request, new_tab, silent_address
):
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY"):
        monkeypatch.delenv(name)
    stand_in.script("It is 1763302.", '{"thought": "Easy.", "action": {"answer": "Four."}}')
    tab = new_tab(request.getfixturevalue("app"), "/settings")
    section = tab.page.locator(".st-key-openai")
    for address, outcome in ((silent_address, "cannot be reached"), (stand_in.url, "will ask it for JSON")):
        section.get_by_label("Address (base URL)").fill(address)
        section.get_by_role("button", name="Test connection").click()
        expect(section).to_contain_text(outcome)
    key = section.get_by_label("API key", exact=True)
    for typed, outcome in ((KEY[:-1], "did not accept"), (KEY, "Connected"), (KEY[:-2], "saved key is unchanged")):
        key.fill(typed)
        section.get_by_role("button", name="Test connection").click()
        expect(section).to_contain_text(outcome)
        expect(key).to_have_value("" if typed == KEY else typed)
    tab.go("Studio")
    tab.select("Model", "test-model")
    tab.press("Run")
    expect(tab.ending).to_contain_text("Four.")
    expect(tab.page.locator("[data-meter=cost]")).to_have_text("Cost price unknown")


def test_the_first_run_offers_the_download_which_can_be_cancelled_and_resumed(hub, app, new_tab):
    hub.files, hub.half_way = {SMOL: WEIGHTS}, threading.Event()
    tab = new_tab(app)
    tab.press("Run")
    tab.sees("Download SmolLM2 1.7B (4 MB)?")
    tab.sees("a step on this computer")
    expect(tab.button("Qwen3 4B")).to_be_visible()
    tab.press("Download and run")
    tab.sees("Downloaded 2 MB of 4 MB")
    tab.press("Cancel")
    tab.sees("2 MB is here already")
    hub.half_way.set()
    tab.press("Download and run")
    expect(tab.ending).to_contain_text("SmolLM2 1.7B would not load")
    assert hub.ranges[1] > 0

    weights.find("smollm2-360m").path.write_bytes(WEIGHTS)
    weights.find("smollm2-1.7b").remove()
    tab.go("Settings")
    tab.sees(re.compile("[Bb]etter models? fits? this computer"))
    tab.press("Find the best")
    tab.sees("Download SmolLM2 1.7B (4 MB)?")


@pytest.fixture
def tiny():
    with turn_with_it():
        yield weights.find("smollm2-360m")


@pytest.mark.real_model
def test_a_real_model_uses_a_tool_and_answers_in_an_exported_script(
    tiny, app, new_tab, workspace, unavailable, tmp_path
):
    downloaded = tiny.installed
    if not downloaded:
        try:
            install.offer(tiny)
        except UserError as error:
            unavailable(str(error))
    imported(workspace, b"name: Real\nmodel: local:smollm2-360m\ntools: [calculator]\nlimits: {steps: 3}")
    tab = new_tab(app, "/?agent=Real")
    tab.task.fill("What is 48 times 17?")
    tab.press("Run")
    if not downloaded:
        tab.press("Download and run")
    expect(tab.rows("observation").first).to_contain_text("816", timeout=600_000)
    expect(tab.status).to_have_text(re.compile("Answered|Step limit"), timeout=180_000)
    expect(tab.rows("thought").first).not_to_be_empty()
    expect(tab.page.locator("[data-meter=cost]")).to_have_text("Cost free")

    script = Script(workspace, AgentSpec(name="Bare", model="local:smollm2-360m", strategy="direct"), None)
    (tmp_path / "my-agent.py").write_text(script.text(), encoding="utf-8")
    command = [sys.executable, "-I", "my-agent.py", "What is the capital of France?"]
    assert "Paris" in subprocess.check_output(command, cwd=tmp_path, text=True, timeout=180)
