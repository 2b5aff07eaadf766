import pytest
from playwright.sync_api import expect

from tests.support.app_server import AppServer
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
