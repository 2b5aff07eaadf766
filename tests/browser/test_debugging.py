"""Stepping, changing, playing, breaking and diagnosing a run."""

import re
import threading

from playwright.sync_api import expect

from engine.agents.examples import FIRST_RECORDING
from engine.spec import AgentSpec, ToolUse
from tests.support.hub import SMOL, WEIGHTS
from tests.support.roles import Asked, cast, plan
from tests.support.stand_in import Say, call


def sums(body):
    asked = Asked(body)
    return call("calculator", "I will add.", expression="20+22") if not asked.turn else Say(f"It is {asked.last}.")


def what_if(row):
    row.hover()
    row.get_by_role("button", name="What if…").first.click()


def test_a_run_is_stepped_by_keyboard_and_each_packet_is_read_before_it_is_sent(studio, stand_in):
    stand_in.script(sums)
    studio.tab("Watch")
    studio.press("Step through")
    expect(studio.status).to_have_text("Paused before step 1")
    studio.sees("Step 1 is not sent yet")
    studio.page.locator("summary", has_text="Task").click()
    expect(studio.page.locator(".piece")).to_contain_text("AAPL")
    assert stand_in.requests == []

    expect(studio.button(re.compile("^Next step"))).to_be_enabled()
    studio.page.keyboard.press("n")
    expect(studio.status).to_have_text("Paused before step 2")
    studio.page.get_by_label("Position in the run").fill("1")
    expect(studio.rows("observation")).to_have_count(0)
    expect(studio.page.locator("[data-meter=steps]")).to_contain_text("0 of 10")
    studio.press("Back to live")
    studio.settle()
    studio.page.keyboard.press("g")
    expect(studio.ending).to_contain_text("It is 42.")


def test_pause_says_that_it_waits_for_the_step_under_way(studio, stand_in):
    more = threading.Event()
    stand_in.script(Say("Hold on", [("calculator", {"expression": "9"})], hold=more), "Done.")
    studio.press("Run")
    studio.sees("Hold on")
    studio.press(re.compile("^Pause"))
    studio.sees("The run will pause before its next step.")
    more.set()
    expect(studio.status).to_have_text("Paused before step 2")
    studio.press(re.compile("^Continue"))
    expect(studio.ending).to_contain_text("Done.")


def test_a_breakpoint_lets_the_person_be_the_tool(studio, stand_in):
    stand_in.script(sums)
    studio.page.get_by_role("button", name="Breakpoints").click()
    studio.page.get_by_role("checkbox", name="Calculator").check()
    studio.settle()
    studio.page.keyboard.press("Escape")
    studio.press("Run")
    expect(studio.status).to_have_text("Paused before Calculator")
    studio.fill("Or be the tool", "41")
    studio.press(re.compile("^Continue"))
    expect(studio.ending).to_contain_text("It is 41.")
    expect(studio.rows("observation")).to_contain_text("Typed by you")


def test_one_step_is_taken_over_and_a_second_tab_follows(studio, stand_in, app, new_tab):
    stand_in.script(sums)
    studio.press("Step through")
    expect(studio.status).to_have_text("Paused before step 1")
    studio.settle()
    other = new_tab(app, studio.page.url.removeprefix(app.url))
    expect(other.status).to_have_text("Paused before step 1")
    for tab in (other, studio):
        tab.press("Take over")
        tab.sees("Step 1 is yours.")
    studio.fill("expression", "6*7+1")
    studio.press("Send and hand back")
    expect(other.status).to_have_text("Paused before step 2")
    other.sees("answered somewhere else")
    other.settle()
    other.press(re.compile("^Continue"))
    expect(studio.ending).to_contain_text("It is 43.")
    assert len(stand_in.requests) == 1


def test_the_person_is_the_model_and_sees_only_the_packet(studio, stand_in):
    studio.select("Model", "You")
    studio.press("Run")
    packet = studio.page.get_by_role("region", name="The packet", exact=True)
    expect(packet).to_contain_text("AAPL")
    expect(studio.timeline).to_be_hidden()
    studio.press("Send")
    expect(studio.page.locator("[class*=st-key-wrong_]")).to_contain_text("expression")
    studio.fill("Your thought", "Multiply first.")
    studio.fill("expression", "6*7")
    studio.press("Send")
    expect(packet.locator(".new")).to_contain_text("42")
    studio.page.get_by_text("Give the answer").click()
    studio.fill("Your answer", "42")
    studio.press("Send")
    expect(studio.ending).to_contain_text("42")
    expect(studio.rows("thought")).to_contain_text("Multiply first.")
    assert stand_in.requests == []


def test_an_edited_observation_runs_on_beside_its_original_which_can_then_be_deleted(studio, stand_in):
    stand_in.script(sums)
    studio.press("Run")
    expect(studio.ending).to_contain_text("It is 42.")
    what_if(studio.rows("observation"))
    studio.fill("…the tool had given this?", "<b>7</b>")
    studio.press("Run from here")
    expect(studio.page.locator(".lane .ending")).to_contain_text(["It is 42.", "It is <b>7</b>."])
    expect(studio.page.locator(".lane .mark")).to_contain_text("Edited by youIt was: 42")
    assert len(stand_in.requests) == 3

    studio.go("Runs")
    studio.button("Delete").last.click()
    studio.press("Yes, delete")
    expect(studio.button("Open")).to_have_count(1)
    studio.press("Open")
    expect(studio.rows("thought")).to_contain_text("I will add.")


def test_what_if_on_a_recording_offers_the_persons_model_or_else_a_download(stand_in, hub, app, new_tab):
    hub.files = {SMOL: WEIGHTS}
    tab = new_tab(app, f"/?run={FIRST_RECORDING}")
    dialog = tab.page.get_by_role("dialog")
    what_if(tab.rows("observation").first)
    expect(dialog.get_by_role("combobox")).to_have_value("Claude Sonnet 5.6")
    tab.fill("…the tool had given this?", "It closed at 200.")
    tab.choose("Model from here on", "On this computer")
    tab.press("Run from here")
    expect(dialog).to_contain_text("Download SmolLM2 1.7B (4 MB)?")
    expect(dialog).not_to_contain_text("--")
    tab.press("Download and run")
    expect(tab.page.locator(".lane").last).to_contain_text("It closed at 200.")
    assert stand_in.requests == []


def test_arguments_that_do_not_fit_are_refused_beside_the_field_and_kept(stand_in, app, new_tab, workspace):
    code = "def double(number: int) -> int:\n    'Doubles it.'\n    return 2 * number"
    workspace.inventory.custom.save(ToolUse(use="python_function", name="double", code=code))
    workspace.agents.save(AgentSpec(name="Mine", tools=[{"use": "custom", "tool": "double"}], example_task="Go"))
    stand_in.script(call("double", number=4), lambda body: Say(f"It is {Asked(body).last}."))
    studio = new_tab(app, "/?agent=Mine")
    studio.press("Run")
    expect(studio.ending).to_contain_text("It is 8.")
    link = studio.rows("action").locator(".what-if").bounding_box()
    code = studio.rows("action").locator("code")
    code.evaluate("code => code.textContent = '1 + '.repeat(40)")
    assert code.evaluate("code => code.getClientRects()[0].right") <= link["x"]
    what_if(studio.rows("action"))
    studio.fill("number", "five")
    studio.press("Run from here")
    expect(studio.page.locator("[class*=st-key-wrong_]")).to_contain_text("number")
    expect(studio.page.get_by_label("number", exact=True)).to_have_value("five")
    studio.fill("number", "5")
    studio.press("Run from here")
    expect(studio.page.locator(".lane .ending").last).to_contain_text("double(5) gave: 10")


def test_a_plan_is_edited_after_the_run(studio, stand_in):
    stand_in.script(cast(planner=plan("Paris", "Rome"), worker=lambda asked: f"{asked.task.split()[0]} is known."))
    studio.use_strategy("Plan and execute")
    studio.press("Run")
    expect(studio.ending).to_contain_text("The answer.")
    what_if(studio.rows("thought").filter(has_text="1. Paris"))
    studio.fill("Subtask 2", "Oslo")
    studio.press("Run from here")
    expect(studio.page.locator(".lane").last).to_contain_text("Oslo is known.")


def test_a_fault_is_labelled_diagnosed_and_answered_with_a_fix(studio, stand_in):
    stand_in.script(call("calculator", expression="20+22"), "It is 57.", "I cannot tell.")
    studio.edit("Calculator", "Break it on purpose")
    studio.select("Fault", "Fails")
    expect(studio.part("Calculator")).to_contain_text("Broken on purpose")
    studio.press("Run")
    expect(studio.rows("observation")).to_contain_text("Broken on purpose: fails")
    expect(studio.ending).to_contain_text("It is 57.")
    assert "purpose" not in str(stand_in.requests)

    studio.ending.get_by_role("button", name="57").click()
    ignored = studio.page.locator(".finding", has_text="A problem was ignored")
    ignored.get_by_role("button", name="Step 1").click()
    expect(studio.timeline.locator(".selected")).to_contain_text("503")
    ignored.get_by_role("button", name="Fix and run again").click()
    expect(studio.ending).to_contain_text("I cannot tell.")
    assert "do not guess" in Asked(stand_in.requests[-1]).system


def test_a_figure_in_the_answer_lights_its_observation(studio, stand_in):
    stand_in.script(sums)
    studio.press("Run")
    studio.ending.get_by_role("button", name="42").click()
    expect(studio.timeline.locator(".observation.selected")).to_contain_text("42")


def test_lanes_run_over_one_stream_and_stored_runs_are_compared(stand_in, app, new_tab):
    stand_in.script(lambda body: sums(body) if body.get("tools") else Say("About 40."))
    tab, streams = new_tab(app, "/compare"), set()
    tab.page.on("request", lambda asked: "/stream?" in asked.url and streams.add(asked.url.partition("?")[0]))
    tab.sees("It can cost at most $1.20")
    expect(tab.page.get_by_text("Lane A:")).to_have_count(0)
    tab.press("Run them all")
    expect(tab.page.locator(".lane .ending")).to_contain_text(["About 40.", "It is 42.", "It is 42."])
    expect(tab.page.locator(".preview")).to_contain_text("A · Reason only")
    expect(tab.page.locator(".scores figcaption")).to_have_text(["Steps", "Tokens", "Cost", "Time"])
    tab.sees("Lines with − were sent only in A")
    assert len(streams) == 1

    tab.press("New comparison")
    tab.page.get_by_role("tab", name="Stored runs").click()
    for _ in range(2):
        tab.choose("Two to four runs", "Stock analyst")
        tab.page.keyboard.press("Escape")
    tab.press("Compare them")
    expect(tab.page.locator(".lane")).to_have_count(2)
    tab.button("Open in Studio").first.click()
    expect(tab.timeline).to_contain_text("AAPL")


def test_compare_warns_of_limits_that_cannot_fit_a_lane_before_anything_is_spent(stand_in, app, new_tab, workspace):
    workspace.agents.save(AgentSpec(name="Mine", tools=["calculator"], limits={"steps": 2}))
    tab = new_tab(app, "/?agent=Mine")
    tab.go("Runs")
    tab.press("Compare")
    tab.press("ReAct, plan, replan")
    tab.sees("Lane B: Plan and execute needs at least 3 steps")
    assert stand_in.requests == []
