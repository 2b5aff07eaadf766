"""A press acts once, on the thing that it was aimed at, however quickly it is answered."""

from playwright.sync_api import expect

from engine.spec import AgentSpec
from engine.test_sets.cases import Case


def click_on(page, box, **options):
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down(**options)
    page.mouse.up(**options)


def test_a_second_press_does_nothing(app, new_tab, workspace):
    workspace.agents.save(AgentSpec(name="Mine"))
    workspace.tests.add(set_id := workspace.tests.create("Set"), [Case(task=task, expected="1") for task in "abcd"])
    tab = new_tab(app, "/agents")

    def double_click(button):
        """Its second half comes after the answer."""
        button.scroll_into_view_if_needed()
        box = button.bounding_box()
        for count in (1, 2):
            click_on(tab.page, box, click_count=count)
            tab.settle()

    tab.sees("Examples")
    tab.settle()
    double_click(tab.button("Duplicate").first)
    expect(tab.button("Rename")).to_have_count(2)
    assert len(workspace.agents.saved()) == 2
    double_click(tab.button("Rename").first)
    expect(tab.page.get_by_role("dialog")).to_be_visible()
    tab.page.keyboard.press("Escape")

    tab.page.goto(f"{app.url}/tests")
    tab.page.get_by_role("tab", name="Cases").click()
    remove = tab.button("Remove")
    double_click(remove.first)
    expect(remove).to_have_count(3)
    with tab.answers_held_up():
        for row in (0, 1, 0):
            remove.nth(row).click()
            tab.settle()
    expect(remove).to_have_count(1)
    assert [case.task for case in workspace.tests.get(set_id).cases] == ["d"]

    tab.go("Learn")
    tab.button("Start").nth(1).click()
    for number in (1, 2):
        tab.sees(f"{number} of 5")
        tab.settle()
        double_click(tab.button("Skip"))
    tab.sees("3 of 5")
    for words in ("2 of 5", "1 of 5", "You have finished 0 of 14"):
        tab.settle()
        tab.page.go_back()
        tab.sees(words)
    for number in (1, 2, 3):
        tab.settle()
        tab.page.go_forward()
        tab.sees(f"{number} of 5")
