"""A click arrives in the instant between the end of one redraw and the wait for the next."""

import pytest
from playwright.sync_api import expect

from tests.support.app_server import altered_server

SLOW_TO_FINISH = """
import time
from streamlit.runtime.scriptrunner_utils.script_requests import ScriptRequests

ready = ScriptRequests.on_scriptrunner_ready
ScriptRequests.on_scriptrunner_ready = lambda self: time.sleep(0.7) or ready(self)
"""


@pytest.fixture
def app():
    server = altered_server(SLOW_TO_FINISH)
    yield server
    server.stop()


def test_a_page_opens_just_after_part_of_another_drew_itself_again(app, new_tab):
    tab = new_tab(app, "/waiting")
    tab.sees("Nothing is waiting")
    tab.settle()
    tab.page.evaluate("testConnection.nextRequest().then(() => new Promise(done => setTimeout(done, 300)))")
    tab.go("Settings")
    expect(tab.button("Set the cap")).to_be_visible()
