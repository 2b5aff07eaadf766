"""Present, the talk, and sharing a run."""

import threading
from importlib.resources import files

from playwright.sync_api import expect

from tests.support.app_server import loopglass
from tests.support.axe import findings
from tests.support.stand_in import KEY, Say, call

HOSTILE = "</script><img src=/leak onerror=alert(1)> ```"
HUGE_FONT = """async bytes => {
  const shape = { sizeAdjust: "140%", ascentOverride: "110%", descentOverride: "45%" };
  document.fonts.add(await new FontFace("Huge", new Uint8Array(bytes), shape).load());
  document.documentElement.style.setProperty("--st-font", "Huge");
}"""
# It looks at where the letters are, and not at the sizes that the stage itself goes by.
MEASURE = """stage => {
  const spills = (text, box) => {
    const range = document.createRange();
    range.selectNodeContents(text);
    const [inner, outer] = [range, box].map(one => one.getBoundingClientRect());
    return inner.width && Math.max(outer.left - inner.left, inner.right - outer.right, inner.bottom - outer.bottom) > 2;
  };
  const [words, scene] = [".words", ".scene"].map(name => stage.querySelector(name));
  const pairs = [[words, words], [words, scene], [stage.querySelector(".controls"), stage]];
  return {
    spills: pairs.filter(pair => spills(...pair)).map(([text]) => text.textContent),
    cut: [...stage.querySelectorAll(".part:not(.tool) b")].filter(b => b.scrollWidth > b.clientWidth).length,
    size: parseFloat(getComputedStyle(words.children[1]).fontSize),
    words: words.innerText,
    isLast: stage.querySelectorAll(".controls button")[1].disabled,
  };
}"""


def saved(tab, button, path):
    with tab.page.expect_download() as download:
        tab.press(button)
    download.value.save_as(path)
    return path


def test_a_live_run_is_presented_and_the_room_guesses(studio, stand_in):
    hold = threading.Event()
    stand_in.script(call("calculator", "I will add.", expression="20+22"), Say('{"total": 42}', hold=hold))
    studio.press("Run")
    expect(studio.rows("observation")).to_contain_text("42")
    studio.press("Present")
    words, keys = studio.page.locator(".stage .words"), studio.page.keyboard
    expect(words).to_have_text("Calculator gives back:42")
    hold.set()
    expect(words).to_have_text("It answers:total 42")

    studio.press("Let the room guess")
    for key, shown in (
        ("Home", "The agent is asked"),
        ("PageDown", "What will it do next?"),
        ("ArrowRight", "I will add."),
    ):
        keys.press(key)
        expect(words).to_contain_text(shown)
    assert findings(studio.page) == []
    studio.press("Exit")
    expect(words).to_be_hidden()
    assert findings(studio.page) == []


def test_a_run_is_shared_in_three_forms_and_imported(studio, stand_in, tmp_path, open_file):
    stand_in.script(call("calculator", HOSTILE, expression="20+22"), f"42 {HOSTILE}")
    studio.fill("Task", HOSTILE)
    studio.press("Run")
    expect(studio.ending).to_contain_text("42")
    studio.press("Share")
    studio.sees("holds the prompts and every tool result")
    page, markdown, run_file = (
        saved(studio, form, tmp_path / name)
        for form, name in (("Web page", "a.html"), ("Markdown", "a.md"), ("JSON", "a.json"))
    )
    assert not any(KEY in file.read_text(encoding="utf-8") for file in (page, markdown, run_file))
    assert f"````text\n{HOSTILE}\n````" in markdown.read_text(encoding="utf-8")

    offline = open_file(page)
    expect(offline.rows("thought")).to_contain_text(HOSTILE)
    offline.page.get_by_role("tab", name="Raw").click()
    expect(offline.page.locator(".raw pre").first).to_contain_text('"tool_result"')
    expect(offline.page.locator(".graph canvas")).to_be_visible()
    assert findings(offline.page) == []
    offline.press("Present")
    expect(offline.page.locator(".sentence")).to_have_text(HOSTILE.strip("` "))

    studio.page.get_by_role("dialog").get_by_role("button", name="Close").click()
    studio.settle()
    studio.go("Runs")
    studio.press("Import")
    broken = {"name": "a.json", "mimeType": "application/json", "buffer": run_file.read_bytes()[:-20]}
    studio.page.locator("input[type=file]").set_input_files(broken)
    studio.sees("of the run file is not valid JSON")
    studio.page.locator("input[type=file]").set_input_files(run_file)
    expect(studio.page.locator(".banner")).to_contain_text("From a file")
    expect(studio.ending).to_contain_text(HOSTILE)


def test_the_talk_is_saved_and_every_beat_fits_a_projector(app, new_tab, tmp_path, open_file):
    tab = new_tab(app, "/learn")
    tab.press("Present the talk")
    expect(tab.page.locator(".lead")).to_have_text("How an AI agent works")
    tab.press("Exit")
    (tmp_path / "course.html").write_text(loopglass("course").stdout, encoding="utf-8")
    talk, seen = open_file(tmp_path / "course.html"), ""
    talk.press("Present the talk")
    talk.press("Speaker notes")
    expect(talk.page.locator(".notes")).to_contain_text("In five minutes")
    talk.press("Speaker notes")
    for beat in every_beat(talk):
        assert beat["spills"] == [] and not beat["cut"] and beat["size"] >= 30, beat
        seen += beat["words"]
    assert all(point in seen for point in ("9.3", "Broken on purpose", "Step limit reached"))

    talk.page.evaluate(HUGE_FONT, list(files("reportlab").joinpath("fonts/VeraBd.ttf").read_bytes()))
    for beat in every_beat(talk):
        assert beat["spills"] == [] and beat["size"] >= 16, beat
    talk.press("Speaker notes")
    talk.page.evaluate("document.exitFullscreen().catch(() => {})")
    talk.page.set_viewport_size({"width": 800, "height": 450})
    talk.page.wait_for_function(f"stage => ({MEASURE})(stage).spills.length === 0", arg=stage_of(talk).element_handle())


def stage_of(talk):
    return talk.page.locator(".stage")


def every_beat(talk):
    talk.page.keyboard.press("Home")
    while not (beat := stage_of(talk).evaluate(MEASURE))["isLast"]:
        yield beat
        talk.page.keyboard.press("PageDown")
    yield beat
