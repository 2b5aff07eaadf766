"""What a person has typed is kept, or they are warned."""

import re
import threading

from playwright.sync_api import expect

from engine.spec import AgentSpec
from tests.support.app_server import wait_until
from tests.support.stand_in import Say


def warns_on_leaving(studio):
    studio.settle()
    return studio.page.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_edits_and_a_typed_task_survive_moving_between_agents_and_runs(stand_in, workspace, app, new_tab):
    for name in ("One", "Two"):
        workspace.agents.save(AgentSpec(name=name, example_task=f"{name}'s task"))
    stand_in.script("Done.")
    studio = new_tab(app, "/?agent=One")
    studio.instructions.fill("Be brief.")
    studio.press("Step through")
    expect(studio.page.locator(".st-key-continue")).to_be_visible()
    assert not warns_on_leaving(studio), "the run has these instructions"
    studio.page.reload()
    expect(studio.instructions).to_have_value("Be brief.")
    assert not warns_on_leaving(studio)

    studio.instructions.fill("Be kind.")
    studio.instructions.blur()
    expect(studio.page.locator(".standing.only-copy")).to_be_attached()
    assert warns_on_leaving(studio)
    studio.choose("Agent", "Two")
    studio.sees("Version 1 · no unsaved changes")
    assert warns_on_leaving(studio), "One's edit would be lost"

    studio.task.fill("Typed, not run")
    studio.choose("Agent", "One")
    expect(studio.task).to_have_value("One's task")
    studio.choose("Agent", "Two")
    expect(studio.task).to_have_value("Typed, not run")
    studio.press("Save")
    studio.sees("The task is not saved with it")


def test_a_saved_agents_example_task_can_be_changed(workspace, app, new_tab):
    workspace.agents.save(AgentSpec(name="One", example_task="Old"))
    studio = new_tab(app, "/?agent=One")
    studio.unfold("Advanced")
    studio.fill("Example task", "New")
    studio.press("Save")
    studio.sees("Version 2 · no unsaved changes")
    expect(studio.task).to_have_value("New")
    assert workspace.agents.saved()[0].spec.example_task == "New"


def test_a_reload_keeps_what_was_saved_after_a_run(stand_in, workspace, app, new_tab):
    workspace.agents.save(AgentSpec(name="One", example_task="Go", limits={"steps": 9}))
    stand_in.script("Done.")
    studio = new_tab(app, "/?agent=One")
    studio.press("Run")
    expect(studio.ending).to_contain_text("Done.")
    studio.fill("Steps", "15")
    studio.press("Save")
    studio.sees("Version 2 · no unsaved changes")
    expect(studio.page).to_have_url(re.compile("agent=One"))
    studio.page.reload()
    expect(studio.ending).to_contain_text("Done.")
    studio.sees("Version 2 · no unsaved changes")
    expect(studio.page.get_by_label("Steps", exact=True)).to_have_value("15")


def test_another_agent_gets_no_refused_limit_and_a_run_that_ended_meanwhile_comes_back(
    stand_in, workspace, app, new_tab
):
    for name, steps in (("One", 9), ("Two", 12)):
        workspace.agents.save(AgentSpec(name=name, example_task="Go", limits={"steps": steps}))
    stand_in.script(Say("Done.", hold=(hold := threading.Event())))
    studio = new_tab(app, "/?agent=One")
    steps = studio.page.get_by_label("Steps", exact=True)
    studio.press("Run")
    studio.sees("Done.")

    studio.press("Share")
    with studio.page.expect_download() as download:
        studio.press("Markdown")
    assert download.value.path().read_text(encoding="utf-8").endswith("This was saved before the run ended.\n")
    studio.press("Close")

    studio.fill("Steps", "0")
    studio.choose("Agent", "Two")
    expect(steps).to_have_value("12")
    hold.set()
    wait_until(lambda: workspace.history.newest(1)[0].status == "answered")
    studio.choose("Agent", "One")
    expect(studio.ending).to_contain_text("Done.")
    expect(steps).to_have_value("9")
    studio.sees("Version 1 · no unsaved changes")
