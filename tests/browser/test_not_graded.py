"""The Tests page, when a rule cannot tell."""

from playwright.sync_api import expect

from engine.spec import AgentSpec
from engine.test_sets.cases import Case
from tests.support.axe import findings


def test_a_bad_cell_is_refused_and_a_doubtful_answer_is_shown_as_not_graded(stand_in, workspace, app, new_tab):
    workspace.agents.save(AgentSpec(name="Mine"))
    expected = {"What is the capital?": "Oslo", "In which land?": "Norway", "On which river?": "Rhine"}
    workspace.tests.add(workspace.tests.create("Places"), [Case(task=t, expected=e) for t, e in expected.items()])
    stand_in.script("Oslo or Bergen. Both are in Norway.")
    tab = new_tab(app, "/tests")
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"task,expected\nShare?,#DIV/0!\n"}
    tab.page.locator("input[type=file]").set_input_files(file)
    tab.press("Add 1 case")
    tab.sees("is a spreadsheet's error")

    tab.page.get_by_role("tab", name="Run", exact=True).click()
    tab.press("Run the test")

    tab.sees("2 of 3 runs graded")
    tab.sees("33% (1 not graded)")
    tab.sees("“Oslo” is offered beside an alternative.")
    expect(tab.button("Stop").or_(tab.button("Resume"))).to_have_count(0)
    assert findings(tab.page) == []
    tab.press("? Not graded")
    tab.sees("Not graded. Expected: Oslo")
