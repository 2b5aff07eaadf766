import threading

from playwright.sync_api import expect

from tests.support.app_server import wait_until
from tests.support.stand_in import Say


def test_a_press_acts_on_what_the_form_shows(studio, stand_in):
    page, steps = studio.page, studio.page.get_by_label("Steps", exact=True)
    for words, delay in (("Tapped.", 0), ("Clicked.", 60)):
        studio.instructions.fill(words)
        with page.expect_download() as download:
            studio.button("Export").click(delay=delay)
        assert f"instructions: {words}" in download.value.path().read_text()

    steps.fill("0")
    for name in ("Save", "Run"):
        studio.press(name)
        expect(steps).to_be_focused()
    studio.settle()
    studio.sees("Not saved yet")
    assert stand_in.requests == []

    place = studio.button("Save").bounding_box()
    steps.fill("9")
    studio.button("Save").click(delay=250)
    studio.sees("Version 1 · no unsaved changes")
    assert studio.button("Save").bounding_box() == place

    stand_in.script(Say("Still writing", hold=threading.Event()))
    uploads = []
    page.route("**/upload_file/**", lambda route: uploads.append(route))
    page.locator("input[type=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": b"a,b\n1,2"})
    studio.sees("a.csv")
    studio.press("Run")
    studio.settle()
    wait_until(lambda: uploads or studio.settle())[0].continue_()
    studio.sees("Still writing")
    assert "run_sql" in [tool["name"] for tool in stand_in.requests[0]["tools"]]

    studio.choose("Agent", "New agent")
    studio.sees("You left “Stock analyst” running.")
    studio.choose("Agent", "Stock analyst")
    studio.sees("Still writing")
    expect(page.locator(".banner")).to_be_hidden()

    warnings = []
    page.on("dialog", lambda dialog: warnings.append(dialog.type) or dialog.accept())
    studio.instructions.fill("Still in the field")
    page.reload()
    assert warnings == ["beforeunload"]
    studio.fill("Name", "")
    studio.press("Save")
    studio.sees("The agent has no name.")
    studio.fill("Steps", "0")
    studio.press("Stop")
    expect(studio.ending).to_contain_text("You stopped the run")


def test_limits_are_never_drawn_blank_and_a_cleared_one_fits_the_strategy_again(studio):
    page, steps = studio.page, studio.page.get_by_label("Steps", exact=True)
    expect(steps).to_have_value("10")
    page.evaluate("""() => new MutationObserver(() => {
      window.wasBlank ||= [...document.querySelectorAll(".st-key-limits input")].some((field) => !field.value);
    }).observe(document, { subtree: true, childList: true })""")
    studio.choose("Loop strategy", "Reflexion")
    expect(steps).not_to_have_value("10")
    fitting = steps.input_value()
    assert page.evaluate("wasBlank") is False

    for typed in ("", "7", ""):
        studio.fill("Steps", typed)
        expect(steps).to_have_value(typed or fitting)


def test_words_that_came_during_a_press_are_drawn_after_it_and_events_at_once(studio, stand_in):
    stand_in.script(Say("Still writing", hold=(hold := threading.Event())))
    # As if someone were pressing all the time.
    studio.page.evaluate("window.pressing = setInterval(() => document.body.dispatchEvent(new Event('pointerup')), 20)")
    studio.press("Run")
    studio.sees("Step 1")
    studio.page.evaluate("clearInterval(pressing)")
    studio.sees("Still writing")

    studio.page.evaluate("setInterval(() => document.body.dispatchEvent(new Event('pointerup')), 20)")
    hold.set()
    expect(studio.ending).to_contain_text("Still writing")
