"""A browser reports the words that a menu shows. What a person chose stays chosen when those words change."""

import pytest
from playwright.sync_api import expect

from engine.spec import AgentSpec
from tests.support.app_server import wait_until


@pytest.fixture
def rename_models(stand_in, request, workspace):
    """Both providers list the same two models, under the same names."""
    stand_in.models = ["claude-sonnet-5-6", "claude-opus-5-6"]
    request.getfixturevalue("studio").go("Studio")
    wait_until(lambda: len(workspace.settings.preferences.listed_models) == 2)

    def rename():
        with workspace.settings.changing() as preferences:
            for listed in preferences.listed_models.values():
                listed.update({"claude-sonnet-5-6": "Second best", "claude-opus-5-6": "Best"})

    return rename


def test_chosen_models_stay_chosen_under_new_names(rename_models, studio, workspace):
    studio.unfold("Changing model")
    studio.choose("When it struggles, move to", "Opus")
    rename_models()
    studio.go("Studio")
    studio.unfold("Memory")
    studio.fill("Summarise every … steps", "3")
    studio.press("Save")
    studio.sees("Version 1 · no unsaved changes")
    assert workspace.agents.saved()[0].spec.escalate.to == "anthropic:claude-opus-5-6"
    expect(studio.page.get_by_role("combobox", name="When it struggles")).to_have_value("Best")
    expect(studio.page.get_by_role("combobox", name="Model", exact=True)).to_have_value("Second best")
    expect(studio.page.get_by_test_id("stAlertContentError")).to_have_count(0)


def test_a_helper_that_is_renamed_elsewhere_stays_chosen(studio, workspace):
    helper = workspace.agents.save(AgentSpec(name="Adder"))
    studio.unfold("Getting help")
    studio.choose("Other agents as tools", "Adder")
    studio.page.keyboard.press("Escape")
    workspace.agents.save(AgentSpec(name="Summer"), helper)
    studio.unfold("Memory")
    studio.fill("Summarise every … steps", "3")
    studio.press("Save")
    studio.sees("Version 1 · no unsaved changes")
    studio.sees("It can also ask Summer")
