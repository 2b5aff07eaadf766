"""What a person has typed in the Studio is kept."""

import threading

from playwright.sync_api import expect

from engine.spec import AgentSpec
from tests.support.app_server import wait_until
from tests.support.stand_in import Say
from tests.support.studio import Studio


def test_a_draft_outlives_a_reload_a_closed_server_and_the_browser(app, new_tab, browser, workspace):
    studio = new_tab(app)
    studio.press("Build mine")
    studio.instructions.fill("Before")
    studio.set_limit("Steps", "lots")
    studio.page.reload()
    expect(studio.instructions).to_have_value("Before")
    studio.edit("Limits")
    expect(studio.page.get_by_label("Steps", exact=True)).to_have_value("lots")

    studio.settle()
    app.stop(kill=True)
    expect(studio.page.get_by_role("heading", name="Loopglass was closed")).to_be_visible()
    studio.press("Look at the page anyway")
    studio.edit("Thought")
    studio.instructions.fill("While it was closed")
    studio.page.close()
    app.start()
    expect(new_tab(app).instructions).to_have_value("While it was closed")

    wait_until(lambda: [one.document["instructions"] for one in workspace.drafts.all()] == ["While it was closed"])
    with browser.new_context() as elsewhere:
        other = Studio(elsewhere.new_page())
        other.page.goto(app.url)
        expect(other.instructions).to_have_value("While it was closed")


def test_an_open_page_carries_on_after_a_restart(studio, app, workspace):
    studio.instructions.fill("Mine")
    studio.task.fill("Typed")
    app.stop()
    expect(studio.page.get_by_role("heading", name="Loopglass was closed")).to_be_visible()
    app.start()
    expect(studio.page.locator("dialog.closed")).to_have_count(0)
    studio.settle()
    studio.press("Save")
    studio.sees("Version 1 · no unsaved changes")
    studio.press("Run")
    expect(studio.ending).to_contain_text("Done.")
    [saved] = workspace.agents.saved()
    assert (saved.spec.instructions, workspace.history.newest(1)[0].task) == ("Mine", "Typed")


def test_new_agent_always_gives_a_new_one_and_keeps_the_last(studio):
    studio.press("Build mine")
    studio.instructions.fill("The first")
    studio.go("Agents")
    studio.press("New agent")
    expect(studio.page.get_by_label("Name", exact=True)).to_have_value("My agent 2")
    expect(studio.instructions).to_have_value("")
    studio.open_agent("My agent")
    expect(studio.instructions).to_have_value("The first")
    studio.open_agent("Discard my changes")
    expect(studio.instructions).to_have_value("")
    studio.press("Undo")
    expect(studio.instructions).to_have_value("The first")


def test_a_restore_is_shown_and_never_hidden_behind_a_draft(app, new_tab, workspace):
    first = workspace.agents.save(AgentSpec(name="Mine", instructions="One"))
    second = workspace.agents.save(AgentSpec(name="Mine", instructions="Two"), first)
    studio = new_tab(app, "/?agent=Mine")
    studio.instructions.fill("Draft")
    studio.go("Agents")
    third = workspace.agents.restore(second, first)
    studio.go("Studio")
    studio.sees("“Mine” was saved as version 3")
    studio.press("Use the newer one")
    expect(studio.instructions).to_have_value("One")
    studio.sees("Version 3 · no unsaved changes")

    workspace.agents.restore(third, second)
    studio.page.reload()
    expect(studio.instructions).to_have_value("Two")
    studio.sees("Version 4 · no unsaved changes")


def test_an_old_runs_settings_are_shown_but_do_not_stay_as_a_draft(stand_in, workspace, finish, app, new_tab):
    first = workspace.agents.save(AgentSpec(name="Mine", instructions="Old"))
    run = finish(workspace.runs.start(first.spec, "Go", first))
    workspace.agents.save(AgentSpec(name="Mine", instructions="New"), first)
    studio = new_tab(app, f"/?run={run.id}")
    expect(studio.page.get_by_role("tab", name="Watch")).to_have_attribute("aria-selected", "true")
    studio.sees("Version 2, with this run's settings")
    expect(studio.instructions).to_have_value("Old")
    studio.go("Agents")
    studio.button("Open").first.click()
    expect(studio.instructions).to_have_value("New")
    expect(studio.ending).to_be_hidden()
    assert workspace.drafts.all() == []


def test_a_typed_task_and_a_run_survive_moving_between_agents(stand_in, workspace, app, new_tab):
    for name, steps in (("One", 9), ("Two", 12)):
        workspace.agents.save(AgentSpec(name=name, example_task=f"{name}'s task", limits={"steps": steps}))
    stand_in.script(Say("Done.", hold=(hold := threading.Event())))
    studio = new_tab(app, "/?agent=One")
    studio.press("Run")
    studio.sees("Done.")
    studio.press("Share")
    with studio.page.expect_download() as download:
        studio.press("Markdown")
    assert download.value.path().read_text(encoding="utf-8").endswith("This was saved before the run ended.\n")
    studio.press("Close")

    studio.set_limit("Steps", "0")
    studio.open_agent("Two")
    studio.sees("You left “One” running")
    expect(studio.task).to_have_value("Two's task")
    expect(studio.part("Limits")).to_contain_text("12 steps")
    studio.task.fill("Typed, not run")
    hold.set()
    wait_until(lambda: workspace.history.newest(1)[0].status == "answered")
    studio.open_agent("One")
    expect(studio.ending).to_contain_text("Done.")
    expect(studio.task).to_have_value("Typed, not run")


def test_a_saved_agents_example_task_can_be_changed(workspace, app, new_tab):
    workspace.agents.save(AgentSpec(name="One", example_task="Old"))
    studio = new_tab(app, "/?agent=One")
    studio.edit("Task")
    studio.fill("Example task", "New")
    studio.press("Save")
    studio.sees("Version 2 · no unsaved changes")
    expect(studio.task).to_have_value("New")
    assert workspace.agents.saved()[0].spec.example_task == "New"


def test_run_and_save_take_what_was_typed_a_moment_before_on_a_slow_link(studio, stand_in, workspace):
    with studio.answers_held_up():
        studio.task.fill("The task")
        studio.instructions.fill("The words")
        for button in ("Save", "Run"):
            studio.press(button)
        expect(studio.button("Run")).to_be_disabled()
    expect(studio.ending).to_contain_text("Done.")
    [request], [saved] = stand_in.requests, workspace.agents.saved()
    assert request["system"][0]["text"].startswith(saved.spec.instructions) and saved.spec.instructions == "The words"
