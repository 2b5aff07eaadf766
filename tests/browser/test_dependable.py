"""The Runs, Tests and Ask pages, and an agent's own."""

import os
import re
import shutil
import subprocess
import sys

from playwright.sync_api import expect

from engine.spec import AgentSpec
from tests.support.axe import findings
from tests.support.roles import Asked
from tests.support.stand_in import Say, call

HOSTILE = "<img src=/leak> ![a](/leak)"


def tab_named(tab, name):
    tab.page.get_by_role("tab", name=name, exact=True).click()
    tab.settle()


def test_runs_are_searched_explained_starred_compared_charted_and_tuned(stand_in, workspace, finish, app, new_tab):
    stand_in.script(
        lambda body: call("calculator", expression=str(Asked(body).turn)) if "img" in Asked(body).task else Say("Hi.")
    )
    agent = workspace.agents.save(AgentSpec(name="Mine", tools=["calculator"]))
    for task in [*["Greet"] * 11, HOSTILE]:
        finish(workspace.runs.start(agent.spec, task, agent))
    tab = new_tab(app, "/runs")
    rows = tab.page.locator(".clickable li")
    expect(rows).to_have_count(12)
    assert findings(tab.page) == []
    tab.fill("Search", "LEAK")
    expect(rows).to_have_text([re.compile(re.escape(HOSTILE))])
    tab.press("Star, to keep for good")
    expect(tab.button("Star, to keep for good")).to_have_attribute("aria-pressed", "true")
    tab.press(re.compile("^Unusual"))
    tab.sees("It used Calculator 10 times.")
    tab.page.keyboard.press("Escape")
    with tab.page.expect_download() as download:
        tab.press("Export CSV")
    assert download.value.path().read_text(encoding="utf-8-sig").count("\n") == 2
    tab_named(tab, "Charts")
    tab.sees("0% of 10")

    tab_named(tab, "List")
    tab.fill("Search", "")
    tab.page.get_by_text("Filters").click()
    tab.choose("Ending", "Answered")
    expect(rows).to_have_count(11)
    for number in range(2):
        tab.button("Tick to compare").nth(number).click()
        tab.settle()
    tab.press("Compare 2")
    tab.sees("Both were given the same instructions")

    tab.go("Agents")
    tab.press("Publish")
    tab_named(tab, "Tune its limits")
    tab.sees("100% of the 11 answered ones finish")
    tab.press("Apply as a new version")
    tab.sees("Saved the limits as version 2")


def test_a_test_set_is_filled_three_ways_and_run_over_two_versions(stand_in, workspace, app, new_tab):
    first = workspace.agents.save(AgentSpec(name="Mine", instructions="Oslo", example_task="Norway?"))
    workspace.agents.save(first.spec.model_copy(update={"instructions": "Rome Bern"}), first)
    stand_in.script(lambda body: Say(Asked(body).system.splitlines()[0]))
    tab = new_tab(app, "/?agent=Mine")
    tab.press("Run")
    expect(tab.ending).to_contain_text("Rome")
    tab.press("Share")
    tab.page.get_by_text("Add it to a test set").click()
    tab.fill("Expected", "Oslo")
    tab.press("Add the case")
    tab.sees("It is added")
    tab.page.keyboard.press("Escape")
    tab.tab("Test")
    tab.page.get_by_role("textbox", name="Task", exact=True).fill(HOSTILE)
    tab.press("Add")
    tab.sees("has no expected result")
    tab.fill("Expected", "Rome")
    tab.press("Add")
    tab.sees("2 cases.")
    tab.page.get_by_test_id("stFileUploaderDropzoneInput").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": b"Land,Stadt\nSchweiz?,Bern\nLeer?,\n"}
    )
    tab.choose("The task is in the column", "Land")
    tab.choose("The expected result is in the column", "Stadt")
    tab.press("Add 1 case")
    tab.sees("3 cases.")

    tab_named(tab, "Run")
    for version in ("Version 1", "Version 2"):
        tab.choose("Versions", version)
        tab.page.keyboard.press("Escape")
    tab.press("Run the test")
    tab.sees("B against version 1: 2 better, 1 worse")
    expect(tab.page.locator(".preview tbody td:nth-child(2)")).to_have_text(["33%", "67%"])
    expect(tab.page.locator(".plot b")).to_have_text(["A", "B"])
    assert findings(tab.page) == []
    tab.button("✓ Pass").first.click()
    expect(tab.ending.locator("visible=true")).to_contain_text("Oslo")
    tab.sees("✓ Pass. Expected: Oslo")
    tab.press("Open in Studio")
    expect(tab.task).to_have_value("Norway?")


def test_ask_keeps_to_the_published_version_and_the_agent_s_examples_work(stand_in, workspace, app, new_tab):
    agent = workspace.agents.save(AgentSpec(name="It's mine", instructions="Old words.", tools=["search_docs"]))
    tab = new_tab(app, "/agents")
    tab.press("Publish")
    tab.press("Publish version 1")
    tab.sees("Version 1 is published")
    tab.settle()
    tab.press("Open its chat")
    tab.sees("Ask a question below.")
    workspace.agents.save(agent.spec.model_copy(update={"instructions": "New words."}), agent)
    stand_in.script(call("search_docs", query="AAPL"), f"AAPL closed at 178.32. {HOSTILE}", "Yes, sure.")
    tab.page.get_by_placeholder("Ask a question").press_sequentially("Price?\n")
    expect(tab.page.locator(".reply .ending .scroll")).to_contain_text(HOSTILE)
    tab.press("sample-share-prices.md")
    tab.sees("163.10 a month ago")
    tab.page.keyboard.press("Escape")
    tab.page.get_by_placeholder("Ask a follow-up").press_sequentially("Sure?\n")
    tab.sees("Yes, sure.")
    tab.page.reload()
    expect(tab.page.locator(".reply .ending .scroll")).to_have_count(2)
    asked = Asked(stand_in.requests[-1])
    assert ("Old words." in asked.system, asked.task.startswith("Price?")) == (True, True)

    tab.go("Settings")
    tab.fill("Token's name", "Mine")
    tab.press("Make a token")
    environment = {
        **os.environ,
        "LOOPGLASS_API_TOKEN": tab.page.get_by_text(re.compile("^lg_")).inner_text(),
        "no_proxy": "*",
    }
    tab.go("Agents")
    tab.press("Publish")
    tab_named(tab, "Call it")
    expect(tab.page.locator("pre code")).to_have_count(4)
    curl, python, *_for_mcp = tab.page.locator("pre code").all_text_contents()
    assert subprocess.check_output([sys.executable, "-c", python], env=environment, text=True) == "Yes, sure.\n"
    if shutil.which("curl"):
        assert '"agent":"It\'s mine"' in subprocess.check_output(
            ["sh", "-c", curl.partition("\n\n")[0]], env=environment, text=True
        )
    tab_named(tab, "Export to Python")
    expect(tab.page.get_by_test_id("stCode").last).to_contain_text("def react(")
    with tab.page.expect_download() as download:
        tab.press("Download the script")
    assert "New words." in download.value.path().read_text(encoding="utf-8")


def test_a_daily_cap_is_set_and_cleared(stand_in, workspace, app, new_tab):
    tab = new_tab(app, "/settings")
    tab.fill("Daily cap ($)", "0")
    tab.press("Set the cap")
    tab.go("Studio")
    tab.press("Run")
    tab.sees("today's spending cap of $0.00")
    tab.go("Settings")
    tab.fill("Daily cap ($)", "")
    tab.press("Set the cap")
    tab.go("Studio")
    tab.press("Run")
    expect(tab.ending).to_contain_text("Done.")
