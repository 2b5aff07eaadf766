"""Make the pictures in docs/images from the real app: .venv/bin/python scripts/screenshots.py

Every run in them ships with Loopglass, and says on screen whether it is recorded or written. No model is needed.
The tutorial's pictures do need one, and are made by tutorial_pictures.py.
"""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, sync_playwright

PROJECT = Path(__file__).resolve().parent.parent
IMAGES = PROJECT / "docs" / "images"
SHOWN_ADDRESS = "http://agents.example.org"  # Only drawn, never visited.
STILLS = {
    "studio": ("/?run=recorded-game-of-24-3b", ".ending:not([hidden])"),
    "compare": ("/compare?runs=recorded-stock-analyst-3b,recorded-stock-reason-only-3b", ".ending:not([hidden])"),
    "lesson": ("/learn?lesson=02-thought-action-observation&screen=2", ".timeline .row.thought"),
}


@contextmanager
def served(*arguments: str, **settings: str) -> Iterator[str]:
    """Yields the last address that it prints, which on a shared server signs the owner in."""
    keyless = {name: value for name, value in os.environ.items() if not re.match("ANTHROPIC_|OPENAI_|LOOPGLASS_", name)}
    command = [sys.executable, "-m", "cli", "--no-browser", *arguments]
    with tempfile.TemporaryDirectory() as home:
        environment = keyless | {"LOOPGLASS_HOME": home} | settings
        with subprocess.Popen(command, cwd=PROJECT, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                printed = ""
                while "Ctrl+C" not in printed and server.poll() is None:
                    printed += server.stdout.readline()
                yield re.findall(r"http\S+", printed)[-1]
            finally:
                server.terminate()


def chromium() -> str | None:
    """None leaves it to Playwright's own."""
    return shutil.which("chromium") or shutil.which("chromium-headless-shell")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def picture(page: Page) -> Image.Image:
    page.mouse.move(1000, 2)
    page.wait_for_timeout(900)
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB").quantize(256, dither=Image.Dither.NONE)


def slider(page: Page) -> Locator:
    page.get_by_role("button", name="Present", exact=True).wait_for()
    return page.get_by_label("Position in the run")


def open_at_end(page: Page, address: str, landmark: str) -> None:
    page.goto(address)
    if "/?run=" in address:
        slider(page).press("End")
        slider(page).blur()
    page.locator(landmark).first.wait_for()


def animation(page: Page, site: str) -> None:
    page.goto(f"{site}/?run=recorded-stock-analyst-3b")
    for key in ("End", "Home"):  # The first stops it playing.
        slider(page).press(key)
    slider(page).blur()
    page.get_by_role("tab", name="Build").click()
    frames, forward = [picture(page)], page.get_by_label("Forward one event")
    while forward.is_enabled():
        forward.click()
        frames.append(picture(page))
    durations = [1100] * (len(frames) - 1) + [4000]
    frames[0].save(IMAGES / "run.gif", save_all=True, append_images=frames[1:], duration=durations, loop=0)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        with served() as site:
            animation(page, site)
            page.goto(f"{site}/?agent=Newsroom")
            page.get_by_role("button", name=re.compile("^Audit")).click()
            picture(page).save(IMAGES / "build.png", optimize=True)
            for name, (path, landmark) in STILLS.items():
                open_at_end(page, site + path, landmark)
                picture(page).save(IMAGES / f"{name}.png", optimize=True)
        port = free_port()
        with served("--shared", "--host", "127.0.0.1", "--port", str(port), "--url", SHOWN_ADDRESS) as link:
            page.set_viewport_size({"width": 1440, "height": 560})
            open_at_end(page, link.replace(SHOWN_ADDRESS, f"http://127.0.0.1:{port}"), ".qr")
            picture(page).save(IMAGES / "class.png", optimize=True)


if __name__ == "__main__":
    main()
