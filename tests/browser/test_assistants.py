"""Describe it, Help me write this, This is wrong, and Improve."""

import re

from playwright.sync_api import expect

from engine.spec import AgentSpec
from engine.test_sets.cases import case
from tests.support.assistants import DRAFT, HANDBOOK, assisted, questions_on
from tests.support.axe import findings
from tests.support.stand_in import call

DESCRIBE = "Describe it in a sentence"


def reading(asked):
    if not asked.turn:
        return call("search_docs", query="leave")
    return "Staff get 27 days." if "the very thing" in asked.system else "Staff get 32 days."


def test_four_presses_lead_from_an_empty_home_to_an_answer_from_a_handbook(stand_in, studio, workspace):
    stand_in.script(assisted(reading, drafter=DRAFT, passages=questions_on))
    studio.press("Build mine")
    expect(studio.page.get_by_label(DESCRIBE)).to_be_focused()
    studio.page.keyboard.type("Answer staff questions from our handbook")
    assert findings(studio.page) == []
    studio.add_files(("handbook.md", HANDBOOK.encode()))
    studio.press("Draft it")
    studio.sees("It wrote 5 test cases")
    expect(studio.instructions).to_have_value(DRAFT["instructions"])
    expect(studio.task).to_have_value(DRAFT["example_task"])
    studio.press("Save")
    studio.sees("Version 1")
    studio.press("Run")
    expect(studio.ending).to_contain_text("handbook.md")
    assert [one.spec.name for one in workspace.agents.saved()] == ["Staff helper"]

    studio.tab("Test")
    expect(studio.page.get_by_text("Model-written", exact=True)).to_have_count(5)
    studio.button("Confirm").first.click()
    expect(studio.page.get_by_text("Model-written", exact=True)).to_have_count(4)


def test_a_draft_can_be_undone_and_a_bad_one_changes_nothing(stand_in, studio):
    stand_in.script(assisted(drafter="Gladly!"))
    studio.press("Build mine")
    studio.press("Draft it")
    studio.sees("Say in a sentence what the agent should do")
    studio.fill(DESCRIBE, "Answer staff questions")
    studio.press("Draft it")
    studio.sees("reply could not be used")
    expect(studio.button("Undo")).to_be_disabled()

    stand_in.script(assisted(drafter=DRAFT))
    studio.press("Draft it")
    studio.sees("has no files yet")
    studio.press("Undo")
    expect(studio.instructions).to_have_value("")
    studio.settle()
    studio.press("See its run")
    expect(studio.page.get_by_role("dialog")).to_contain_text("Description: Answer staff questions")


def test_revised_instructions_are_shown_as_a_difference_first(stand_in, studio):
    stand_in.script(assisted(reviser={"instructions": "Be <b>kind</b> always."}))
    studio.instructions.fill("Be brief always.")
    studio.unfold("Help me write this")
    studio.fill("What should change?", "Kinder")
    studio.press("Propose")
    expect(studio.page.locator("ins")).to_have_text("<b>kind</b>")
    expect(studio.page.locator("del")).to_have_text("brief")
    expect(studio.instructions).to_have_value("Be brief always.")
    studio.settle()
    studio.press("Accept")
    expect(studio.instructions).to_have_value("Be <b>kind</b> always.")


def test_a_wrong_answer_is_traced_mended_and_accepted(stand_in, studio):
    stand_in.script(assisted(reading))
    studio.press("Build mine")
    studio.add_files(("handbook.md", HANDBOOK.encode()))
    studio.task.fill("How many days of leave do staff get?")
    studio.press("Run")
    studio.press("This is wrong")
    studio.press("Find the cause")
    studio.sees("Give the right answer, or say what is off")
    studio.fill("The right answer", "27")
    studio.press("Find the cause")
    studio.sees("misread or ignored")
    studio.sees("With the change, the answer is right")
    studio.settle()
    studio.page.reload()
    studio.press("This is wrong")
    expect(studio.button("Accept the change")).to_be_visible()
    studio.settle()
    studio.press("Show the step")
    expect(studio.page.get_by_role("dialog").locator(".row.observation.selected")).to_be_visible()
    studio.press("Close")
    studio.settle()
    studio.press("Accept the change")
    expect(studio.ending).to_contain_text("27 days")
    studio.edit("Thought")
    expect(studio.instructions).to_have_value(re.compile("the very thing"))


def test_improve_offers_a_new_version(stand_in, studio, workspace):
    saved = workspace.agents.save(AgentSpec(name="Sorter", strategy="direct"))
    workspace.tests.add(workspace.tests.named("Teams"), [case(f"Bill {n}", "Accounts") for n in range(10)])
    good = {"lesson": "Bills.", "instructions": "Bills go to Accounts."}
    stand_in.script(assisted(lambda asked: "Accounts" if "Bills go" in asked.system else "Hm.", reflector=good))
    studio.open_agent("Sorter")
    studio.tab("Test")
    studio.tab("Improve")
    studio.fill("Changes to try", "1")
    studio.press("Improve the agent")
    studio.sees("B is better", timeout=30_000)
    expect(studio.page.locator("figure.plot")).to_have_count(2)
    studio.settle()
    studio.press("Save as version 2")
    studio.sees("Version 2 · no unsaved changes")
    assert workspace.agents.get(saved.id).spec.instructions == good["instructions"]
