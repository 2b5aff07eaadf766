"""The course as one web page."""

import base64
import gzip
import re

from playwright.sync_api import expect

from engine.lessons.format import lesson_from
from engine.lessons.screens import choices_of
from engine.runs.json_file import write_run
from tests.browser.test_learn import build_the_loop, verdict
from tests.browser.test_present import HOSTILE, saved
from tests.support.app_server import loopglass
from tests.support.axe import findings
from tests.support.stand_in import call


def follow(tab, name):
    tab.page.get_by_role("link", name=name).first.click()


def reply(tab, *steps):
    for action, field, text in steps:
        tab.page.get_by_label("Your action").select_option(action)
        tab.page.get_by_role("textbox", name=field).fill(text)
        tab.press("Send")


def test_every_lesson_is_finished_from_a_file_with_no_request(workspace, open_file, tmp_path):
    (file := tmp_path / "course.html").write_text(loopglass("course").stdout, encoding="utf-8")
    assert file.stat().st_size < 5_000_000
    tab, course = open_file(file), workspace.lessons.course()
    tab.sees(f"You have finished 0 of {len(course)}")
    tab.press("Present the talk")
    tab.sees("Why a model alone is not enough")
    tab.press("Exit")
    for lesson in course.values():
        follow(tab, f"Start: {lesson.title}")
        for number, screen in enumerate(lesson.screens, 1):
            expect(tab.page.locator(".where")).to_have_text(f"{number} of {len(lesson.screens)}")
            if screen.challenge:
                follow(tab, "Skip")
                continue
            if screen.play:
                reply(tab, answer := ("Give the answer", "Your answer", "25.55 euros"))
                expect(verdict(tab)).to_contain_text("no result from")
                tab.press("Start again")
                reply(tab, ("Search documents", "query", "cappuccinos"), ("Calculator", "expression", "7 * 3.65"))
                expect(tab.page.locator(".activity .observation")).to_contain_text(["3.65", "25.55"])
                reply(tab, answer)
            elif screen.build:
                build_the_loop(
                    tab, "Check the limit", "Send the packet", "Read the reply", "Run the tool", "Add the result"
                )
            else:
                if screen.run:
                    expect(tab.page.locator(".banner")).to_contain_text(re.compile("real run by|written example"))
                tab.press(next(one.text for one in choices_of(lesson, screen) if lesson.is_right(screen, one)))
            expect(verdict(tab)).to_contain_text("✓ Yes.")
            follow(tab, "Next")
        tab.sees("Lesson finished")
        follow(tab, "All lessons")
    tab.page.reload()
    tab.sees(f"You have finished {len(course)} of {len(course)}")

    tab.page.set_viewport_size({"width": 390, "height": 844})
    follow(tab, "Again: Thought")
    expect(tab.page.locator(".pinned")).to_contain_text("pancakes")
    expect(tab.rows("action")).to_have_count(0)
    tab.press("Read the recipe")
    expect(tab.rows("observation")).to_contain_text("250 g")
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 390
    assert findings(tab.page) == []


def test_a_teachers_lesson_goes_in_without_the_rest_of_their_files(
    run, bench, workspace, app, new_tab, open_file, tmp_path
):
    bench.upload("rules.md", "Leave is 20 days.\n\n# Pay\n\nThe boss earns 98765.")
    tools = [{"use": "search_docs", "collections": ["Mine"]}]
    events = run(call("search_docs", query="leave"), "20 days.", tools=tools).events
    screens = [{"say": HOSTILE, "run": "mine", "play": True}]
    workspace.lessons.save(lesson_from({"title": "Ours", "screens": screens, "runs": {"mine": write_run(events)}}))
    teacher = new_tab(app, "/learn")
    teacher.press("Save the course as a web page")
    teacher.choose("Lessons", "Ours")
    teacher.sees("Whoever gets the file can read")
    teacher.page.get_by_text("One file, with the talk").click()
    file = saved(teacher, re.compile("^Download"), tmp_path / "ours.html")

    packed = re.search(r'id="packed"[^>]*>([^<]+)', file.read_text(encoding="utf-8"))[1]
    assert b"98765" not in gzip.decompress(base64.b64decode(packed))
    follow(learner := open_file(file), "Start: Ours")
    learner.sees(HOSTILE)
    reply(learner, ("Search documents", "query", "leave"))
    learner.sees("Leave is 20 days.")


def test_a_lesson_that_is_not_there_is_named():
    refused = loopglass("course", "--lesson", "1", "--lesson", "Cooking")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "no lesson “Cooking”" in refused.stderr
