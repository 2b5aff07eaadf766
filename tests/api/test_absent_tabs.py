"""Tabs that lost their connection are kept for a while, up to a number."""

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from tests.support.app_server import AppServer


@pytest.fixture
def app():
    server = AppServer()
    yield server
    server.stop()


def visit(app, as_tab=None):
    """Returns the tab that the server took it for."""
    address, request = f"{app.url.replace('http', 'ws')}/_stcore/stream", BackMsg()
    request.rerun_script.SetInParent()
    with connect(address, subprotocols=["streamlit", "none", as_tab or "new"], proxy=None, max_size=None) as socket:
        socket.send(request.SerializeToString())
        tab = None
        while not (message := ForwardMsg.FromString(socket.recv(30))).HasField("script_finished"):
            tab = tab or message.new_session.initialize.session_id
        return tab


def test_a_class_can_come_back_after_a_dropped_network_but_older_tabs_are_let_go(app):
    tabs = [visit(app) for _ in range(70)]
    assert visit(app, as_tab=tabs[-60]) == tabs[-60]
    assert visit(app, as_tab=tabs[0]) not in tabs
