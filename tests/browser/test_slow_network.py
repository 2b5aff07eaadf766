"""A person goes on clicking while the answer to their last click is still on its way."""

import re

import pytest
from playwright.sync_api import expect

from engine.spec import AgentSpec
from tests.support.app_server import altered_server, wait_until
from tests.support.stand_in import KEY


@pytest.fixture
def studio(stand_in, monkeypatch, request, new_tab):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    tab = new_tab(request.getfixturevalue("app"))
    tab.sees("See how an AI agent works")
    tab.settle()
    return tab


@pytest.fixture
def patient_app(stand_in):
    """It never sends a redraw in pieces for being slow, as a busy machine rightly would."""
    server = altered_server("from unittest.mock import patch; patch('api.batching._LONGEST_WAIT', 600).start()")
    yield server
    server.stop()
    assert "Traceback" not in server.output, server.output


def test_a_page_opens_after_several_unanswered_presses(studio):
    studio.go("Settings")
    with studio.answers_held_up():
        for button in ("Set the cap", "Make a token", "Set the cap"):
            studio.press(button)
            studio.settle()
        studio.page.get_by_role("link", name="Studio", exact=True).click()
    studio.sees("See how an AI agent works")
    expect(studio.button("Run")).to_be_enabled()


def test_limits_that_a_strategy_brought_are_not_undone_by_the_next_press(studio, workspace):
    studio.page.get_by_role("combobox", name="Loop strategy").click()
    with studio.answers_held_up():
        studio.page.get_by_role("option", name="Reflexion").click()
        studio.settle()
        studio.press("Save")
    studio.sees("Version 1 · no unsaved changes")
    [saved] = workspace.agents.saved()
    assert (saved.spec.strategy.use, saved.spec.limits.steps) == ("reflexion", None)


def test_the_model_that_a_key_brought_is_not_undone_by_the_next_press(studio):
    studio.press("Key")
    studio.page.get_by_label("Claude API key", exact=True).fill(KEY)
    with studio.answers_held_up():
        studio.press("Save key")
        studio.settle()
        studio.page.keyboard.press("Escape")
        studio.settle()
        studio.press("Run")
    expect(studio.ending).to_contain_text("Done.")
    studio.sees("Your instructions, task and tool results go to")
    expect(studio.page.get_by_role("combobox", name="Model")).to_have_value(re.compile("^Claude"))


def test_an_agent_takes_nothing_from_the_form_of_the_one_before(studio, workspace):
    settings = {"model": "local:smollm2-360m", "strategy": "reflexion", "tools": ["files"], "limits": {"steps": 7}}
    workspace.agents.save(AgentSpec(name="Other", instructions="Be brief.", **settings))
    studio.go("Studio")
    studio.page.get_by_role("combobox", name="Agent").click()
    with studio.answers_held_up():
        studio.page.get_by_role("option", name="Other").click()
        studio.settle()
        studio.page.get_by_role("link", name="Studio", exact=True).click()
    expect(studio.instructions).to_have_value("Be brief.")
    expect(studio.page.get_by_label("Steps", exact=True)).to_have_value("7")
    expect(studio.page.get_by_role("combobox", name="Loop strategy")).to_have_value("Reflexion")
    expect(studio.page.get_by_role("combobox", name="Model")).to_have_value(re.compile("360M"))
    expect(studio.button("Files")).to_have_attribute("aria-pressed", "true")
    studio.go("Studio")
    studio.sees("Version 1 · no unsaved changes")


def test_an_agents_task_is_not_undone_by_the_next_press(studio, workspace):
    workspace.agents.save(AgentSpec(name="Other", model="anthropic:claude-haiku-4-5", example_task="Count."))
    studio.go("Studio")
    studio.page.get_by_role("combobox", name="Agent").click()
    with studio.answers_held_up():
        studio.page.get_by_role("option", name="Other").click()
        studio.settle()
        studio.press("Run")
    studio.sees("Version 1 · no unsaved changes")
    studio.go("Studio")
    expect(studio.task).to_have_value("Count.")


def test_a_value_that_two_agents_share_is_changed_only_in_the_one_chosen_last(studio, workspace):
    for name in ("One", "Two"):
        workspace.agents.save(AgentSpec(name=name, instructions="Be brief."))
    studio.go("Studio")

    def choose(name):
        studio.page.get_by_role("combobox", name="Agent").click()
        studio.page.get_by_role("option", name=name, exact=True).click()
        studio.settle()

    choose("One")
    with studio.answers_held_up():
        choose("Two")
        studio.instructions.fill("Be kind.")
        studio.instructions.blur()
    studio.sees("Version 1 · unsaved changes")
    choose("One")
    expect(studio.instructions).to_have_value("Be brief.")
    studio.sees("Version 1 · no unsaved changes")
    choose("Two")
    expect(studio.instructions).to_have_value("Be kind.")
    expect(studio.page.locator("textarea", has_text="Be brief.")).to_have_count(0)


def test_the_answer_to_a_click_arrives_as_one_message_on_each_new_connection(patient_app, new_tab):
    studio, answers = new_tab(patient_app, "/health"), []
    studio.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: answers.append(frame)))
    studio.page.goto(patient_app.url)
    studio.page.wait_for_function("WebSocket.prototype.send.unpacks")  # bundles.js has loaded.

    def arrives_whole(strategy, words):
        studio.settle()
        answers.clear()
        studio.choose("Loop strategy", strategy)
        studio.sees(words)
        return any(b"Loop strategy" in answer and b"Time (seconds)" in answer for answer in answers)

    assert arrives_whole("Reflexion", "Options for Reflexion")
    studio.reconnect()
    assert arrives_whole("Pipeline", "Stages")


def test_a_limit_can_be_set_back_to_what_it_was_before_the_strategy_changed_it(studio, workspace):
    steps = studio.page.get_by_label("Steps", exact=True)
    expect(steps).to_have_value("10")
    studio.choose("Loop strategy", "Reflexion")
    expect(steps).not_to_have_value("10")
    studio.fill("Steps", "10")
    studio.press("Save")
    studio.sees("Version 1 · no unsaved changes")
    assert workspace.agents.saved()[0].spec.limits.steps == 10


@pytest.mark.parametrize("late", ["Save", "Dates and times", "Raise"])
def test_a_late_press_gives_an_agent_no_limit_of_the_one_before(studio, workspace, late):
    workspace.agents.save(AgentSpec(name="Other", limits={"steps": 7, "tokens": 7000, "seconds": 70}))
    studio.go("Studio")
    studio.page.get_by_role("combobox", name="Agent").click()
    with studio.answers_held_up():
        studio.page.get_by_role("option", name="Other").click()
        studio.settle()
        studio.button(late).first.click()
    fields = studio.page.locator(".st-key-limits input")
    expect(fields.nth(1)).to_have_value("7000")
    shown = [float(field.input_value()) for field in fields.all()]
    studio.fill("Name", "Renamed")
    studio.press("Save")
    studio.sees("Version 2 · no unsaved changes")
    limits = workspace.agents.saved()[0].spec.limits
    assert (limits.steps, limits.tokens, limits.seconds) == (shown[0], shown[1], shown[3]) == (7, 7000, 70)


def test_a_strategy_and_a_model_that_two_agents_share_are_changed_only_in_the_one_on_show(studio, workspace):
    for name in ("One", "Two"):
        workspace.agents.save(AgentSpec(name=name))
    studio.go("Studio")
    for label, option in [("Agent", "One"), ("Agent", "Two"), ("Model", "be the model")]:
        studio.choose(label, option)
    studio.sees("Version 1 · unsaved changes")
    studio.choose("Agent", "One")
    studio.sees("Version 1 · no unsaved changes")
    studio.choose("Loop strategy", "Reflexion")
    studio.press("Save")
    studio.sees("Version 2")
    studio.choose("Agent", "Two")
    studio.press("Save")
    wait_until(lambda: workspace.agents.find("Two")[0].model == "human")
    assert [workspace.agents.find(name)[0].strategy.use for name in ("One", "Two")] == ["reflexion", "react"]
    assert workspace.agents.find("One")[0].model != "human"
