"""A Studio tab with no browser. It holds a real session and follows a run as the page does, but draws nothing."""

import json
import re
import time
from contextlib import asynccontextmanager

import httpx2
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


@asynccontextmanager
async def bare_tab(url, query="", cookie=""):
    headers = {"Cookie": cookie} if cookie else {}
    address = f"{url.replace('http', 'ws')}/_stcore/stream"
    async with (
        websockets.connect(address, additional_headers=headers, max_size=None, proxy=None, open_timeout=60) as socket,
        httpx2.AsyncClient(base_url=url, headers=headers, trust_env=False, timeout=60, verify=False) as client,
    ):
        tab = BareTab(socket, client, query)
        await tab.load()
        yield tab
        await socket.close(websockets.CloseCode.GOING_AWAY)  # As a browser does when a tab is closed.


class BareTab:
    def __init__(self, socket, client, query):
        self._socket, self._client, self._query, self._buttons = socket, client, query, {}
        self.run = self._ticket = None

    async def load(self, press=None):
        request = BackMsg()
        request.rerun_script.query_string = self._query
        if press:
            request.rerun_script.widget_states.widgets.add(id=self._buttons[press], trigger_value=True)
        await self._socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(sent := await self._socket.recv())
            if button := message.delta.new_element.button.label:
                self._buttons[button] = message.delta.new_element.button.id
            if found := re.search(rb'"run": ?"(\w+)", ?"ticket": ?"([^"]+)"', sent):
                self.run, self._ticket = (part.decode() for part in found.groups())
            if message.HasField("script_finished") and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                return

    async def follow(self):
        """Each patch, with the time when it came."""
        heard, is_going = [], True
        while is_going:
            place = {"ticket": self._ticket, "after": len(heard)}
            async with self._client.stream("GET", f"/view/runs/{self.run}/stream", params=place) as response:
                async for line in response.raise_for_status().aiter_lines():
                    if line.startswith("data:"):
                        [update] = json.loads(line[5:])
                        heard += [(patch, time.time()) for patch in update["patches"]]
                        is_going = update["going"]
        await self.load()
        return heard
