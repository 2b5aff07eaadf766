"""The course, and a teacher's own lessons."""

import re

import pytest
from playwright.sync_api import expect

from engine.events import Request
from engine.lessons.lessons import course_ids
from tests.support.axe import findings
from tests.support.roles import Asked
from tests.support.stand_in import Say, call


def verdict(tab):
    return tab.page.locator(".verdict")


def choose(tab, number):
    tab.page.locator(f"[class*=_choice_{number}] button").locator("visible=true").click()


def be_the_model(tab, *steps, answer):
    tab.press(re.compile("^(Be the model|Start again)$"))
    for number, (tool, field, text) in enumerate([*steps, ("Give the answer", "Your answer", answer)], 1):
        tab.sees(f"Step {number} is yours.")
        tab.settle()
        tab.page.get_by_role("radiogroup").get_by_text(tool).click()
        tab.fill(field, text)
        tab.press("Send")


def build_the_loop(tab, *pieces):
    tab.page.emulate_media(reduced_motion="reduce")
    for label in (*pieces, "Run my loop"):
        tab.press(label)


def answers(lesson, screen):
    """Whether each button is right."""
    if screen.spot:
        steps = sum(isinstance(event, Request) for event in lesson.events(screen.run))
        return [step == screen.spot.step for step in range(1, steps + 1)]
    return [lesson.is_right(screen, choice) for choice in screen.choices]


@pytest.mark.parametrize("ids", [course_ids()[:7], course_ids()[7:]], ids=["first half", "second half"])
def test_every_lesson_is_finished_with_no_model_and_a_wrong_answer(app, new_tab, workspace, ids):
    tab = new_tab(app, f"/learn?lesson={ids[0]}")
    for id in ids:
        lesson, has_erred = workspace.lessons.get(id), False
        for number, screen in enumerate(lesson.screens, 1):
            tab.sees(f"{number} of {len(lesson.screens)}")
            tab.settle()  # A slow redraw leaves the last screen's buttons in place for a while.
            if screen.challenge:
                tab.sees("the one part of the course that needs a model")
                tab.press("Skip")
                continue
            if screen.run and not (screen.play or screen.build):
                expect(tab.page.locator(".banner")).to_contain_text(re.compile("real run by SmolLM|written example"))
            if screen.play:
                be_the_model(tab, answer="25.55")
                expect(verdict(tab)).to_contain_text("Not quite. The run got no result from")
                search, sum_ = ("Search documents", "query", "cappuccino"), ("Calculator", "expression", "7*3.65")
                be_the_model(tab, search, sum_, answer="25.55 euros")
            elif screen.build:
                build_the_loop(tab, "Send the packet", "Read the reply", "Run the tool")
                expect(verdict(tab)).to_contain_text("the result never joins the packet")
                build_the_loop(tab, "Add the result", "Check the limit")
            else:
                rights = answers(lesson, screen)
                if False in rights and not has_erred:
                    choose(tab, wrong := rights.index(False))
                    why = screen.spot.hint if screen.spot else screen.choices[wrong].why
                    expect(verdict(tab)).to_have_text(f"✕ Not quite. {why}")
                    has_erred = True
                choose(tab, rights.index(True))
            expect(verdict(tab)).to_contain_text("✓ Yes.")
            tab.press("Next")
        tab.sees("Lesson finished")
        assert has_erred
        expect(tab.button("Open in Studio")).to_be_visible()
        tab.press("All lessons" if id == ids[-1] else "Next lesson")

    tab.sees("You have finished 7 of 14")
    tab.settle()
    tab.page.reload()
    tab.sees("You have finished 7 of 14")


def test_the_first_visit_leads_to_a_lesson_that_hides_what_comes_next(app, new_tab):
    tab = new_tab(app)
    tab.press("Learn")
    tab.button("Start").nth(1).click()
    expect(tab.page.locator(".pinned")).to_contain_text("pancakes")
    expect(tab.rows("action")).to_have_count(0)
    term = tab.page.locator("dfn", has_text="agent")
    term.focus()
    assert "in a loop" in term.evaluate("term => getComputedStyle(term, '::after').content")
    tab.button("Read the recipe").press("Enter")
    expect(tab.rows("observation")).to_contain_text("250 g")
    assert findings(tab.page) == []

    tab.page.get_by_role("tab", name="Show the code").click()
    expect(tab.page.locator(".code .lit")).to_contain_text("await run.act(")
    tab.page.get_by_label("Position in the run").fill("2")
    expect(tab.page.locator(".code .lit")).to_contain_text("await chat.ask()")

    tab.page.goto(f"{app.url}/learn?lesson=02-thought-action-observation&screen=6")
    tab.press("Open in Studio")
    expect(tab.instructions).to_have_value(re.compile("cooking from a recipe"))
    expect(tab.task).to_have_value(re.compile("pancakes for 10"))


def test_with_a_model_an_edit_is_free_and_the_challenge_is_graded(stand_in, app, new_tab):
    def solve(body):
        asked = Asked(body)
        if asked.turn or not body.get("tools") or "Recipe" in str(body["tools"]):
            return Say(f"I read: {asked.last}")
        return (
            call("calculator", expression="4871*362")
            if "times" in asked.task
            else call("search_docs", query=asked.task)
        )

    stand_in.script(solve)
    tab = new_tab(app, "/learn?lesson=02-thought-action-observation&screen=4")
    tab.page.get_by_text("Make your own change, live").click()
    tab.fill("The Observation", "Use rice flour.")
    tab.press("Run my change")
    expect(tab.ending).to_contain_text("Use rice flour.")
    tab.press("Back to the recording")
    tab.press("Try it live")
    expect(tab.ending).to_contain_text("I read: How much flour")

    tab.page.goto(f"{app.url}/learn?lesson=12-choosing&screen=4")
    tab.press("Run the tasks")
    expect(verdict(tab)).to_contain_text("0 of 3 tasks passed")
    for tool in ("Calculator", "Search documents"):
        tab.press(tool)
        tab.settle()
    tab.choose("Loop strategy", "ReAct")
    tab.press("Run the tasks")
    expect(verdict(tab)).to_contain_text("3 of 3 tasks passed")


def test_a_run_becomes_a_lesson_that_is_exported_and_imported(studio, stand_in):
    note = "<img src=/leak> ![a](/leak) **Look**"
    stand_in.script(call("calculator", "I will add.", expression="20+22"), "It is 42.")
    studio.press("Run")
    expect(studio.ending).to_contain_text("42")
    studio.press("Share")
    studio.press("Make a lesson")
    studio.choose("Pause the run at", "Step 1 thought")
    for label, text in {
        "Your note": note,
        "Question (optional)": "What next?",
        "Answer 1": "A sum",
        "Answer 2": note,
    }.items():
        studio.fill(label, text)
    studio.press("Save the lesson")
    studio.sees("with one ticked as right")
    studio.page.get_by_text("1 is right", exact=True).click()
    studio.fill("Why 1 is right or wrong", "It said so.")
    studio.fill("Why 2 is right or wrong", "No.")
    studio.press("Discard")
    studio.press("Keep writing")
    expect(studio.page.get_by_role("dialog")).to_have_count(0)
    studio.go("Studio")
    studio.press("Share")
    studio.press("Make a lesson")
    studio.sees("This lesson is not saved")
    studio.press("Keep writing")
    studio.press("Save the lesson")
    expect(studio.page.locator(".prose")).to_contain_text(note)
    studio.press("‹ All lessons")
    with studio.page.expect_download() as download:
        studio.press("Export")
    text = download.value.path().read_text(encoding="utf-8")
    studio.press("Delete")
    studio.press("Yes, delete")
    expect(studio.button("Export")).to_have_count(0)

    studio.press("Import a lesson")
    for content in (text.replace("step 1 thought", "step 9 thought"), text):
        file = {"name": "mine.yaml", "mimeType": "text/yaml", "buffer": content.encode()}
        studio.page.locator("input[type=file]").set_input_files(file)
        studio.sees("Imported" if content == text else "“screens.1” is wrong: its run has no step 9 thought")
    studio.button("Start").last.click()
    studio.press("A sum")
    expect(studio.ending).to_contain_text("It is 42.")

    for button in ("‹ All lessons", "Edit"):
        studio.press(button)
    studio.fill("Title", "Not wanted")
    for button in ("Discard", "Yes, discard", "Edit"):
        studio.press(button)
    expect(studio.page.get_by_label("Title")).not_to_have_value("Not wanted")
    studio.choose("Pause the run at", "Step 1 observation")
    studio.fill("Question (optional)", "And now?")
    for label in ("Answer 1", "Answer 2", "Why 1 is right or wrong", "Why 2 is right or wrong"):
        studio.fill(label, label)
    studio.page.get_by_text("1 is right", exact=True).click()
    studio.press("Save the lesson")
    expect(studio.button("Next")).to_be_visible()  # The first answer is kept.
    studio.press("A sum")
    expect(studio.rows("observation")).to_contain_text("42")
    expect(studio.page.get_by_label("Position in the run")).to_have_value(
        studio.page.get_by_label("Position in the run").get_attribute("max")
    )
    expect(studio.ending).to_be_hidden()
