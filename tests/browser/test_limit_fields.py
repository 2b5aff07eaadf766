import pytest
from playwright.sync_api import expect
from pydantic import ValidationError

from engine.spec import AgentSpec, Limits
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
    assert saved_limits(studio, workspace) == {"steps": 1, "tokens": 55_000, "cost_usd": 0.8, "seconds": 300}
    expect(field(studio, "Cost ($)")).to_have_value("0.8")


def test_what_is_no_allowed_number_is_named_and_not_taken(studio, workspace):
    expect(field(studio, "Steps")).to_have_value("10")
    for label, complaint, mistakes, mended in [
        ("Steps", "Steps must be a whole number from 1 to 10,000.", ["10001", "7.9", "4-"], "7"),
        ("Tokens", "Tokens must be a whole number from 1 to 10,000,000,000.", ["20k", "20.000"], "20,000"),
        ("Cost ($)", "Cost ($) must be a number from 0 to 100,000.", ["-1", "."], "0,05"),
        ("Time (seconds)", "Time (seconds) must be a number from 0.001 to 604,800.", ["0", "1:30"], " 1.5"),
    ]:
        for mistake in mistakes:
            field(studio, label).fill(mistake)
            studio.press("Save")
            expect(field(studio, label)).to_be_focused()
            expect(studio.page.locator(".limits").get_by_role("alert")).to_have_text(complaint)
        studio.fill(label, mended)
        expect(studio.page.get_by_text(complaint)).to_have_count(0)
    assert workspace.agents.saved() == []
    assert saved_limits(studio, workspace) == {"steps": 7, "tokens": 20_000, "cost_usd": 0.05, "seconds": 1.5}


def test_a_refused_number_is_undone_by_escape_and_by_limits_that_fit(studio):
    steps, tokens = field(studio, "Steps"), field(studio, "Tokens")
    expect(steps).to_have_value("10")
    steps.fill("3")
    steps.press("Control+Enter")
    studio.sees("Use limits that fit")
    steps.fill("x")
    steps.press("Escape")
    expect(steps).to_have_value("3")

    tokens.fill("0")
    tokens.press("Enter")
    studio.sees("Tokens must be")
    studio.press("Use limits that fit (10 steps)")
    expect(steps).to_have_value("10")
    expect(tokens).to_have_value("50000")


def test_an_entered_limit_stays_even_if_it_is_the_usual_one(studio):
    expect(field(studio, "Cost ($)")).to_have_value("0.5")
    studio.fill("Cost ($)", "0.50")
    studio.choose("Loop strategy", "Tree of Thoughts")
    expect(field(studio, "Steps")).not_to_have_value("10")
    expect(field(studio, "Cost ($)")).to_have_value("0.5")


def test_the_fields_allow_the_same_ranges_as_an_agent_file(studio):
    for name in Limits.model_fields:
        one = studio.page.locator(f'.limits [name="{name}"]')
        least, most = (float(one.get_attribute(bound)) for bound in ("data-least", "data-most"))
        for bound, beyond in ((least, least - 1), (most, most + 1)):
            assert getattr(Limits(**{name: bound}), name) == bound
            with pytest.raises(ValidationError):
                Limits(**{name: beyond})


@pytest.mark.parametrize("press", ["Save", "Run"])
def test_a_limit_that_arrives_together_with_a_press_counts_for_it(stand_in, workspace, app, new_tab, press):
    """A busy server takes the last of several messages, which has every field's value."""
    workspace.agents.save(AgentSpec(name="One", example_task="Go"))
    stand_in.script("Done.")
    studio = new_tab(app, "/?agent=One")
    expect(field(studio, "Steps")).to_have_value("10")
    with studio.requests_lost():
        studio.fill("Steps", "3")
    studio.press(press)
    if press == "Save":
        studio.sees("Version 2 · no unsaved changes")
        assert workspace.agents.saved()[0].spec.limits.steps == 3
    else:
        expect(studio.ending).to_contain_text("Done.")
        [run] = wait_until(lambda: workspace.history.newest(1))
        assert workspace.runs.events(run.id)[0].agent.limits.steps == 3
