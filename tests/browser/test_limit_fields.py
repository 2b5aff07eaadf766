import pytest
from playwright.sync_api import expect

from engine.spec import AgentSpec
from tests.support.app_server import wait_until


def field(studio, label):
    return studio.page.get_by_label(label, exact=True)


def step_button(studio, label, name):
    return studio.page.locator(".limit-field", has=field(studio, label)).get_by_role("button", name=name)


def saved_limits(studio, workspace):
    studio.press("Save")
    studio.sees("no unsaved changes")
    return workspace.agents.saved()[0].spec.limits.model_dump(exclude_none=True)


def test_buttons_and_arrow_keys_step_a_limit_within_its_range(studio, workspace):
    expect(field(studio, "Steps")).to_have_value("10")
    step_button(studio, "Steps", "Lower").click(click_count=12)
    step_button(studio, "Cost ($)", "Raise").click(click_count=3)
    field(studio, "Tokens").press("ArrowUp")
    for key in ("ArrowDown", "ArrowUp"):
        field(studio, "Time (seconds)").press(key)
    assert saved_limits(studio, workspace) == {"steps": 1, "tokens": 55_000, "cost_usd": 0.8}
    expect(field(studio, "Cost ($)")).to_have_value("0.8")


def test_a_limit_out_of_range_is_named_and_not_taken(studio, workspace):
    expect(field(studio, "Steps")).to_have_value("10")
    for label, typed, complaint, mended in [
        ("Steps", "10001", "Steps must be from 1 to 10,000.", "7.9"),
        ("Cost ($)", "-1", "Cost ($) must be from 0 to 100,000.", "0"),
        ("Time (seconds)", "0", "Time (seconds) must be from 0.001 to 604,800.", "1e3"),
    ]:
        studio.fill(label, typed)
        expect(studio.page.locator(".limits").get_by_role("alert")).to_have_text(complaint)
        studio.fill(label, mended)
        expect(studio.page.get_by_text(complaint)).to_have_count(0)
    expect(field(studio, "Steps")).to_have_value("7")
    assert saved_limits(studio, workspace) == {"steps": 7, "cost_usd": 0, "seconds": 1000}


def test_scrolling_over_a_limit_does_not_change_it(studio):
    steps = field(studio, "Steps")
    expect(steps).to_have_value("10")
    steps.click(position={"x": 5, "y": 5})
    studio.page.mouse.wheel(0, 200)
    studio.settle()
    expect(steps).to_have_value("10")


@pytest.mark.parametrize("press", ["Save", "Run"])
def test_a_limit_that_arrives_together_with_a_press_counts_for_it(stand_in, workspace, app, new_tab, press):
    """A busy server takes the last of several messages, which has every field's value."""
    workspace.agents.save(AgentSpec(name="One", example_task="Go"))
    stand_in.script("Done.")
    studio, is_busy = new_tab(app, "/?agent=One"), False

    def relay(browser):
        server = browser.connect_to_server()
        browser.on_message(lambda message: is_busy or server.send(message))

    studio.page.route_web_socket("**/_stcore/stream", relay)
    studio.page.reload()
    expect(field(studio, "Steps")).to_have_value("10")
    studio.settle()
    is_busy = True
    studio.fill("Steps", "3")
    is_busy = False
    studio.press(press)
    if press == "Save":
        studio.sees("Version 2 · no unsaved changes")
        assert workspace.agents.saved()[0].spec.limits.steps == 3
    else:
        expect(studio.ending).to_contain_text("Done.")
        [run] = wait_until(lambda: workspace.history.newest(1))
        assert workspace.runs.events(run.id)[0].agent.limits.steps == 3
