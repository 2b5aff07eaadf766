import re

import pytest
from playwright.sync_api import expect

from tests.support.app_server import AppServer, shared_server
from tests.support.studio import Studio

expect.set_options(timeout=20_000)


@pytest.fixture
def app():
    """Ask for `stand_in` or `hub` before this, so that the server starts with them in its environment."""
    server = AppServer()
    yield server
    server.stop()
    assert "Traceback" not in server.output, server.output
    assert "callback that displays" not in server.output  # It would be drawn over the top of the page.


@pytest.fixture
def new_tab(browser):
    """Every page is watched: it may not raise an error, or ask any other host for anything."""
    context, faults = browser.new_context(viewport={"width": 1440, "height": 900}), []

    def open_tab(app, path="/"):
        def watch(request):
            if not request.url.startswith((app.url, "data:", "blob:")) or "leak" in request.url:
                faults.append(request.url)

        tab = Studio(page := context.new_page())
        page.on("request", watch)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.goto(app.url + path)
        return tab

    yield open_tab
    context.close()
    assert faults == []


@pytest.fixture
def studio(stand_in, app, new_tab):
    return new_tab(app)


@pytest.fixture
def visit(stand_in, workspace, browser):
    """Each visit is in a browser of its own."""
    server, pages = shared_server(), []

    def new_visit(address=None):
        tab = Studio(browser.new_page(viewport={"width": 1440, "height": 900}))
        pages.append(tab.page)
        tab.page.goto(address or re.search(r"http\S+/enter/\S+", server.output)[0])
        return tab

    yield new_visit
    for page in pages:
        page.close()
    server.stop()
    assert "Traceback" not in server.output, server.output


@pytest.fixture
def open_file(browser):
    context, faults = browser.new_context(offline=True, viewport={"width": 1280, "height": 720}), []

    def opened(path):
        page = context.new_page()
        page.on("request", lambda asked: asked.url.startswith((path.as_uri(), "blob:")) or faults.append(asked.url))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(path.as_uri())
        return Studio(page)

    yield opened
    context.close()
    assert faults == []
