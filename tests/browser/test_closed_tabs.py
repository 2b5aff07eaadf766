"""The server lets go of tabs that were closed, and keeps those that only lost their connection."""

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets import CloseCode
from websockets.sync.client import connect

from tests.support.app_server import altered_server
from tests.support.studio import Studio


@pytest.fixture
def app():
    """It gives a closed tab no time to come back, so there is none to wait out."""
    server = altered_server("from unittest.mock import patch; patch('api.closed_tabs._GRACE_SECONDS', 0).start()")
    yield server
    server.stop()
    assert "Traceback" not in server.output, server.output


def visit(app, as_tab="new", leaving_with=CloseCode.GOING_AWAY):
    """Returns the tab that the server took it for."""
    address, request = f"{app.url.replace('http', 'ws')}/_stcore/stream", BackMsg()
    request.rerun_script.SetInParent()
    with connect(address, subprotocols=["streamlit", "none", as_tab], proxy=None, max_size=None) as socket:
        socket.send(request.SerializeToString())
        tab = None
        while not (message := ForwardMsg.FromString(socket.recv(30))).HasField("script_finished"):
            tab = tab or message.new_session.initialize.session_id
        socket.close(leaving_with)
        return tab


def open_and_close(browser, app):
    with browser.new_context() as context:
        page, frames = context.new_page(), []
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
        page.goto(app.url)
        Studio(page).sees("See how an AI agent works")
        page.close()
    return next(filter(None, (ForwardMsg.FromString(frame).new_session.initialize.session_id for frame in frames)))


def test_only_closed_tabs_are_let_go_and_not_the_newest(app, browser):
    closed_in_chromium = open_and_close(browser, app)
    cut_off = visit(app, leaving_with=CloseCode.INTERNAL_ERROR)
    back_then_cut_off = visit(app, as_tab=visit(app), leaving_with=CloseCode.INTERNAL_ERROR)
    closed = [visit(app) for _ in range(10)]
    visit(app)

    for kept in (closed[-1], cut_off, back_then_cut_off):
        assert visit(app, as_tab=kept) == kept
    for gone in (closed_in_chromium, closed[0]):
        assert visit(app, as_tab=gone) != gone
