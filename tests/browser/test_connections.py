"""Finding, adding and removing named connections in Settings, and running a model from one."""

import pytest
from playwright.sync_api import expect

from tests.support.app_server import altered_server
from tests.support.model_server import ModelServer

_LOOK_HERE = """
from dataclasses import replace
from engine.settings.servers import KINDS
KINDS["ollama"] = replace(KINDS["ollama"], url="{}/v1")
KINDS["lmstudio"] = replace(KINDS["lmstudio"], url="{}/v1")
"""


@pytest.fixture
def servers(silent_address):
    with ModelServer("small:4b") as ollama, ModelServer("large", "larger") as office:
        app = altered_server(_LOOK_HERE.format(ollama.url, silent_address))
        yield app, ollama, office
        app.stop()
    assert "Traceback" not in app.output, app.output


def test_connections_are_found_added_used_and_removed(servers, new_tab):
    app, ollama, office = servers
    tab = new_tab(app, "/settings")
    section, new = tab.page.locator(".st-key-servers"), tab.page.locator(".st-key-new_server")
    look = section.get_by_role("button", name="Look for Ollama and LM Studio")
    expect(look).to_be_visible()
    assert ollama.requests == []
    look.click()
    expect(section).to_contain_text("Neither Ollama nor LM Studio answered")
    ollama.routes["/api/tags"] = {"models": []}
    look.click()
    expect(section).to_contain_text("Found Ollama, with 1 model.")

    section.get_by_role("button", name="Add a connection").click()
    tab.choose("Service", "Another address")
    new.get_by_label("Address (base URL)").fill(office.url)
    new.get_by_label("API key", exact=True).fill("the-office-key")
    for name, outcome in (("Ollama", "already"), ("office", "office is added, with 2 models.")):
        new.get_by_role("textbox", name="Name").fill(name)
        tab.press("Add")
        expect(section).to_contain_text(outcome)
    expect(new).to_have_count(0)

    tab.go("Studio")
    tab.select("Model", "small:4b on Ollama")
    tab.press("Run")
    expect(tab.ending).to_contain_text("Done.")
    expect(tab.page.locator("[data-meter=cost]")).to_have_text("Cost free")
    assert (ollama.keys, office.keys) == ({""}, {"the-office-key"})

    tab.go("Settings")
    section.locator("summary").filter(has_text="Ollama").click()
    tab.settle()
    section.get_by_role("button", name="Remove connection").first.click()
    tab.press("Remove it")
    expect(section.locator("summary")).to_have_count(1)
    section.locator("summary").click()
    expect(section.get_by_placeholder("A key is saved")).to_have_value("")
    assert "the-office-key" not in tab.page.content()
    tab.go("Studio")
    tab.edit("Thought")
    tab.sees("needs a connection called “ollama”")
