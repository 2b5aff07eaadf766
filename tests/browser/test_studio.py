import json
import re
import threading

from playwright.sync_api import expect

from tests.support.stand_in import KEY, Say, call, fail

SEARCH = call("search_docs", "I need both prices.", query="AAPL")
CHANGE = call("calculator", "Now the change.", expression="(178.32 - 163.10) / 163.10 * 100")
HOSTILE = '$5 and $10 :red[x] </script> <img src="/leak1" onerror="fetch(/leak2/)"> ![](/leak3) 2*3*4'


def test_build_run_save_restart(studio, stand_in, app, new_tab):
    finish = threading.Event()
    stand_in.script(SEARCH, CHANGE, Say("It rose **9.3%**.", thinking="I can answer now.", hold=finish))
    studio.press("Build mine")
    expect(studio.page.get_by_label("Describe it in a sentence")).to_be_focused()
    studio.settle()
    studio.fill("Instructions (system prompt)", "Be exact.")
    studio.toggle_tools("Search documents")
    studio.set_limit("Steps", "4")
    studio.fill("Name", "Analyst")
    studio.task.fill("How did AAPL do?")
    studio.press("Run")

    expect(studio.rows("thought").last).to_contain_text("I can answer now.")
    expect(studio.rows("observation")).to_contain_text(["178.32", "9.3316"])
    expect(studio.rows("action")).to_contain_text(["Search documents AAPL", "Calculator"])
    expect(studio.status).to_have_text("Thinking about step 3")
    expect(studio.page.locator("[data-meter=steps]")).to_have_text("Steps 3 of 4")
    expect(studio.part("Limits")).to_contain_text("Step 3 of 4")
    expect(studio.page.locator(".board .part.lit")).to_have_text(re.compile("^Thought"))
    expect(studio.part("Calculator")).to_contain_text("used once")
    expect(studio.ending).to_be_hidden()
    assert stand_in.requests[0]["system"][0]["text"].startswith("Be exact.")
    finish.set()
    expect(studio.ending.locator("strong")).to_have_text("9.3%")
    expect(studio.button("Run")).to_be_visible()
    studio.press("Save")
    studio.sees("Version 1 · no unsaved changes")
    studio.set_limit("Steps", "6")
    studio.sees("Version 1 · unsaved changes")
    studio.toggle_tools("Wikipedia")
    studio.press("Save")
    studio.sees("Version 2 · no unsaved changes")

    studio.page.close()
    app.stop()
    app.start()
    again = new_tab(app, "/?agent=Analyst")
    expect(again.instructions).to_have_value("Be exact.")
    expect(again.part("Limits")).to_contain_text("6 steps")
    expect(again.part("Wikipedia")).to_be_visible()
    again.go("Runs")
    again.press("Open")
    expect(again.ending).to_contain_text("It rose 9.3%.")
    expect(again.task).to_have_value("How did AAPL do?")


def test_a_run_and_a_draft_survive_a_page_change_and_a_run_a_refresh(studio, stand_in):
    stand_in.script(SEARCH, Say("Still writing", hold=threading.Event()))
    studio.press("Run")
    studio.sees("Still writing")
    studio.edit("Thought")
    studio.instructions.fill("Unsaved words")
    studio.go("Settings")
    studio.go("Studio")
    studio.sees("Still writing")
    expect(studio.instructions).to_have_value("Unsaved words")
    expect(studio.page).to_have_url(re.compile(r"\?run=\w+"))
    studio.page.reload()
    studio.sees("Still writing")
    expect(studio.instructions).to_have_value("Unsaved words")
    studio.press("Stop")
    expect(studio.ending).to_contain_text("You stopped the run")
    expect(studio.ending).to_contain_text("178.32")
    expect(studio.timeline).not_to_contain_text("Still writing")


def test_a_second_run_replaces_the_first_and_back_returns_to_it(studio, stand_in):
    stand_in.script("First answer", fail(401, "bad key"))
    studio.press("Run")
    expect(studio.ending).to_contain_text("First answer")
    studio.press("Run")
    expect(studio.ending).to_contain_text("Claude did not accept the API key")
    studio.settle()
    expect(studio.status).to_have_text("Failed")
    studio.page.go_back()
    expect(studio.ending).to_contain_text("First answer")


def test_resume_after_the_server_is_killed(studio, stand_in, app):
    stand_in.script(SEARCH, Say("Half", hold=threading.Event()), "Resumed and done.")
    studio.press("Run")
    studio.sees("Half")
    app.stop(kill=True)
    app.start()
    studio.page.reload()
    expect(studio.status).to_have_text("Interrupted")
    assert studio.graph("nodes.get('thought:step/2').label") == "No reply"
    studio.press("Resume")
    expect(studio.ending).to_contain_text("Resumed and done.")
    assert studio.graph("nodes.get('thought:step/2').label") != "No reply"
    expect(studio.rows("observation")).to_have_count(1)
    assert len(stand_in.requests) == 3


def test_the_graph_grows_in_place_keeps_its_zoom_and_shares_the_selection(studio, stand_in):
    more = threading.Event()
    sums = [call("calculator", expression=f"{number}+1") for number in range(6)]
    stand_in.script(SEARCH, Say("Hold on", [("calculator", {"expression": "9"})], hold=more), *sums, "Done.")
    studio.tab("Watch")
    studio.press("Run")
    studio.sees("Hold on")
    spot = studio.graph("network.canvasToDOM(network.getPosition('observation:step/1/call/1'))")
    studio.page.locator(".graph").click(position=spot)
    expect(studio.timeline.locator(".selected")).to_contain_text("178.32")
    studio.press("Zoom out")
    scale, places = studio.graph("network.getScale()"), studio.graph("network.getPositions()")
    more.set()
    expect(studio.ending).to_contain_text("Done.")
    studio.fill("Task", "Another")
    assert studio.graph("network.getScale()") == scale
    assert places.items() <= studio.graph("network.getPositions()").items()
    height = studio.page.locator(".graph").bounding_box()["height"]
    assert 0 < studio.graph("network.canvasToDOM(network.getPosition('ending')).y") < height
    studio.sees("No thought was given for this step.")
    studio.rows("action").first.click()
    assert studio.graph("network.getSelectedNodes()") == ["action:step/1/call/1"]
    studio.page.get_by_role("tab", name="Loop").click()
    studio.sees("The agent has its answer")


def test_what_the_model_sees_is_exactly_what_was_sent(studio, stand_in):
    stand_in.script(SEARCH, CHANGE, "Done.")
    studio.tab("Watch")
    studio.press("Run")
    expect(studio.page.locator(".bar")).to_have_count(3)
    expect(studio.ending).to_be_visible()
    studio.page.locator(".bar").nth(1).click()
    expect(studio.page.locator(".news")).to_contain_text(re.compile("New in step 2.*178.32"))
    for part, words in {"Instructions": "Today is", "History": "I need both prices.", "Last result": "163.10"}.items():
        section = studio.page.locator(".parts details", has=studio.page.get_by_text(part, exact=True))
        section.locator("summary").click()
        expect(section.locator("pre")).to_contain_text(words)
    studio.page.get_by_role("tab", name="Raw").click()
    request, reply = studio.page.locator(".raw pre").all_inner_texts()
    assert json.loads(request) == stand_in.requests[1]
    assert json.loads(reply)["stop_reason"] == "tool_use"


def test_hostile_text_stays_text_everywhere(studio, stand_in):
    stand_in.script(call(HOSTILE, HOSTILE, expression=HOSTILE), HOSTILE)
    studio.task.fill(HOSTILE)
    studio.press("Run")
    expect(studio.ending.locator(".scroll")).to_have_text(HOSTILE)
    expect(studio.rows("thought").locator(".text")).to_have_text(HOSTILE)
    name = "$5 and $10 :red[x] ![](/leak4) <b>"
    studio.fill("Name", name)
    studio.press("Save")
    expect(studio.page.locator(".message")).to_contain_text(name)
    studio.go("Runs")
    studio.sees(HOSTILE)
    studio.go("Agents")
    studio.press("Delete")
    studio.sees(f"Deleted “{name}”")


def test_enter_runs_but_not_while_an_input_method_is_composing(studio, stand_in):
    studio.task.fill("北京")
    studio.task.dispatch_event("keydown", {"key": "Enter", "isComposing": True, "bubbles": True})
    studio.task.dispatch_event("keydown", {"key": "Enter", "keyCode": 229, "bubbles": True})
    studio.settle()
    expect(studio.status).to_have_text("Ready")
    studio.task.press("Enter")
    expect(studio.ending).to_contain_text("Done.")
    assert [request["messages"][0]["content"] for request in stand_in.requests] == ["北京"]


def test_copy_works_without_the_clipboard_api(studio):
    studio.press("Run")
    studio.page.evaluate("Object.defineProperty(navigator, 'clipboard', {value: undefined})")
    studio.ending.get_by_role("button", name="Copy").click()
    studio.task.fill("")
    studio.task.press("ControlOrMeta+V")
    expect(studio.task).to_have_value("Done.")


def test_bad_links_and_an_empty_task_are_explained(stand_in, app, new_tab):
    new_tab(app, "/?run=nothing").sees("There is no run “nothing”")
    studio = new_tab(app, "/?agent=Nobody")
    studio.sees("There is no agent called “Nobody”")
    studio.task.fill(" ")
    studio.press("Run")
    studio.sees("The task is empty")


def test_watch_one_needs_no_key_or_download(app, new_tab):
    studio = new_tab(app)
    expect(studio.task).to_have_value(re.compile("AAPL"))
    studio.sees("Nothing leaves this computer.")
    studio.press("Watch one")
    studio.sees(re.compile("Recording of a real run by SmolLM3 3B"))
    expect(studio.rows("action")).to_have_count(1)
    studio.press("Pause")
    expect(studio.ending).to_be_hidden()
    studio.press("Play")
    expect(studio.ending).to_contain_text("9.3")
    studio.page.get_by_role("slider").fill("2")
    expect(studio.rows("action")).to_have_count(0)
    expect(studio.page.locator("[data-meter=steps]")).to_have_text("Steps 1 of 10")
    assert studio.graph("nodes.length") == 2
    studio.edit("Thought", "More about the model")
    expect(studio.page.get_by_label("Guidance", exact=True).locator(":checked")).to_have_text("For small models")


def test_a_key_pasted_beside_the_model_is_used_and_never_comes_back(stand_in, monkeypatch, request, new_tab):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    stand_in.models = ["claude-sonnet-5-6"]
    studio, heard = new_tab(request.getfixturevalue("app")), []
    studio.page.on("websocket", lambda socket: socket.on("framereceived", heard.append))
    studio.page.reload()
    studio.unfold("Keys and other models")
    studio.page.get_by_label("Claude API key", exact=True).fill(KEY)
    studio.press("Save key")
    studio.sees("Your instructions, task and tool results go to")
    studio.press("Run")
    expect(studio.ending).to_contain_text("Done.")
    studio.go("Settings")
    expect(studio.page.get_by_placeholder("A key is saved")).to_have_value("")
    assert heard
    assert not any(KEY.encode() in frame for frame in heard)


def test_a_phone_needs_no_sideways_scrolling(studio, stand_in):
    stand_in.script(SEARCH, "A" * 300)
    studio.page.set_viewport_size({"width": 390, "height": 844})
    studio.page.reload()
    studio.press("Run")
    expect(studio.ending).to_be_in_viewport()
    assert studio.page.locator(".workbench").evaluate("bench => bench.scrollWidth") <= 390
    studio.tab("Build")
    studio.fill("Steps", "3")
    assert studio.page.locator(".listing").evaluate("list => list.scrollWidth") <= 390
