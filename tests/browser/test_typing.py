"""Typing on the pages that are Streamlit's own."""

from playwright.sync_api import expect

from engine.test_sets.cases import Case


def test_a_decimal_comma_is_read_and_an_unclear_number_is_refused_and_kept(app, new_tab, workspace):
    tab = new_tab(app, "/settings")
    for typed, words in (("2,500", "type 2.500 or 2500"), ("-1", "from 0 to 1,000,000"), ("0,05", "Saved.")):
        tab.page.get_by_label("Daily cap ($)").fill(typed)
        tab.press("Set the cap")
        tab.sees(words)
        expect(tab.page.get_by_label("Daily cap ($)")).to_have_value(typed)
    tab.go("Studio")
    tab.go("Settings")
    expect(tab.page.get_by_label("Daily cap ($)")).to_have_value("0.05")


def test_a_button_does_not_act_on_the_number_before_a_refused_one(stand_in, app, new_tab, workspace):
    workspace.tests.add(workspace.tests.create("Set"), [Case(task="a", expected="1")])
    tab = new_tab(app, "/tests")
    tab.tab("Run")
    tab.page.get_by_label("Repeats", exact=True).fill("50")
    tab.press("Run the test")
    expect(tab.page.get_by_text("Repeats: type a whole number from 1 to 20.")).to_have_count(2)
    assert stand_in.requests == []


def test_text_is_kept_when_the_next_press_leaves_the_page(app, new_tab):
    tab = new_tab(app, "/tools")
    tab.press("Lookup table")
    tab.settle()
    with tab.answers_held_up():
        tab.page.get_by_label("Rows", exact=True).fill("Animal, Legs")
        tab.page.get_by_role("link", name="Runs", exact=True).click()
    tab.go("Library")
    expect(tab.page.get_by_label("Rows", exact=True)).to_have_value("Animal, Legs")


def test_a_page_opens_after_several_unanswered_presses(app, new_tab):
    tab = new_tab(app, "/settings")
    with tab.answers_held_up():
        for button in ("Set the cap", "Make a token", "Set the cap"):
            tab.press(button)
            tab.settle()
        tab.page.get_by_role("link", name="Studio", exact=True).click()
    tab.sees("See how an AI agent works")
