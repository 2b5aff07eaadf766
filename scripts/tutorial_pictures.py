"""Follow docs/tutorial.md in a browser, and make its pictures: .venv/bin/python scripts/tutorial_pictures.py

The run is real, so SmolLM3 3B must have been downloaded, and it takes some minutes. Its timeline is printed at the
end. The tutorial quotes that run, so change the text if the model has said something else.
"""

import io
import re
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import FloatRect, Locator, Page, expect, sync_playwright
from screenshots import IMAGES, PROJECT, chromium, served

from engine.support.folders import models_folder

FILES = [PROJECT / "docs" / "tutorial" / name for name in ("handbook.md", "bookings.csv")]
WEIGHTS = "smollm3-3b.gguf"
NAME = "Hall helper"
INSTRUCTIONS = "Answer from the files. If they do not say, say so."
TASK = "How many hours are booked for the Garden room?"
QUERY = "SELECT SUM(Hours) FROM bookings WHERE Room = 'Garden room'"


def button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name, exact=True).locator("visible=true").first


def fill(page: Page, label: str, text: str) -> None:
    field = page.get_by_label(label, exact=True).first
    field.fill(text)
    field.blur()


def edit(page: Page, part: str) -> None:
    page.get_by_role("tab", name="Build").click()
    page.locator(".board").get_by_role("button", name=re.compile(f"^{part}")).click()


def go(page: Page, title: str) -> None:
    page.get_by_role("link", name=title, exact=True).click()


def save_picture(page: Page, name: str, part: Locator | None = None) -> None:
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    page.mouse.move(1000, 2)
    page.wait_for_timeout(2000)  # Dialogs fade in, and the graph glides into place.
    clip: FloatRect | None = part.bounding_box() if part else None
    image = Image.open(io.BytesIO(page.screenshot(clip=clip))).convert("RGB")
    image.quantize(256, dither=Image.Dither.NONE).save(IMAGES / f"tutorial-{name}.png", optimize=True)


def build(page: Page) -> None:
    button(page, "Build mine").click()
    expect(page.get_by_label("Name", exact=True)).to_have_value("My agent")
    fill(page, "Name", NAME)
    fill(page, "Instructions (system prompt)", INSTRUCTIONS)
    edit(page, "Calculator")
    button(page, "Remove this tool").click()
    edit(page, "Thought")
    page.get_by_label("Add files").set_input_files(FILES)
    button(page, "Not now").wait_for()
    page.locator(".message.is-done").wait_for(state="detached")
    save_picture(page, "files")
    button(page, "Not now").click()
    expect(page.get_by_text("Search by meaning too?")).to_have_count(0)


def preview(page: Page) -> None:
    go(page, "Library")
    page.get_by_role("tab", name="Your files").click()
    button(page, "Preview").click()
    button(page, "Apply").wait_for()
    save_picture(page, "preview", page.get_by_role("dialog"))
    page.keyboard.press("Escape")
    go(page, "Studio")


def run(page: Page) -> None:
    fill(page, "Task", TASK)
    button(page, "Run").click()
    page.locator(".ending:not([hidden])").wait_for(timeout=1_800_000)
    print(page.locator(".story").inner_text(), page.locator(".top").text_content(), sep="\n")


def read(page: Page) -> None:
    save_picture(page, "run")
    button(page, "Open in Watch").click()
    packet = page.get_by_label("What the model sees")
    button(page, "Enlarge").click()
    packet.locator("summary", has_text="Last result").click()
    packet.locator(".piece").first.wait_for()
    save_picture(page, "packet", packet)
    print(packet.inner_text())


def choose_model(page: Page, label: str) -> None:
    edit(page, "Thought")
    page.get_by_label("Model", exact=True).select_option(label=label)


def be_the_model(page: Page) -> None:
    choose_model(page, "You (be the model)")
    button(page, "Run").click()
    page.get_by_role("radiogroup", name="Your action").get_by_text("Spreadsheets").click()
    fill(page, "sql", QUERY)
    button(page, "Send").click()
    expect(page.get_by_label("The packet").locator(".new")).to_contain_text("9")
    page.get_by_role("radiogroup", name="Your action").get_by_text("Give the answer").click()
    fill(page, "Your answer", "9 hours.")
    button(page, "Send").click()
    expect(page.locator(".ending")).to_contain_text("9 hours.")
    choose_model(page, "On this computer (free)")


def publish(page: Page) -> None:
    button(page, "Save").click()
    page.get_by_text("Version 1 · no unsaved changes").wait_for()
    page.get_by_role("tab", name="Use").click()
    button(page, "Publish version 1").click()
    page.get_by_text("Version 1 is published.").wait_for()
    button(page, "Open its chat").click()
    page.get_by_placeholder("Ask a question").wait_for()


def main() -> None:
    if not (weights := models_folder() / WEIGHTS).exists():
        sys.exit(f"{weights} is missing. Download SmolLM3 3B in Settings, then try again.")
    expect.set_options(timeout=60_000)
    with tempfile.TemporaryDirectory() as models, sync_playwright() as playwright:
        (Path(models) / WEIGHTS).symlink_to(weights)  # A newcomer has no other model, not even for search by meaning.
        browser = playwright.chromium.launch(executable_path=chromium())
        page = browser.new_page(viewport={"width": 1280, "height": 860})
        page.set_default_timeout(60_000)
        with served(LOOPGLASS_MODELS=models) as site:
            page.goto(site)
            for step in (build, preview, run, read, be_the_model, publish):
                step(page)


if __name__ == "__main__":
    main()
