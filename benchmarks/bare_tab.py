"""A Studio tab with no browser. It holds a real session and follows a run as the page does, but draws nothing."""

import json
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
        self._socket, self._client, self._query = socket, client, query
        self._editor_id, self._data, self._draft, self.run = "", {}, None, None

    async def load(self, press=None):
        """The one press that it knows is Run, which gives the agent its example task."""
        request = BackMsg()
        request.rerun_script.query_string = self._query
        if press:
            state = {"report": await self._report()}
            request.rerun_script.widget_states.widgets.add(id=self._editor_id, json_value=json.dumps(state))
        await self._socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self._socket.recv())
            if (component := message.delta.new_element.bidi_component).component_name == "editor":
                self._editor_id, self._data = component.id, json.loads(component.json)
                self.run = self._data["run"]
            if message.HasField("script_finished") and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                return

    async def _report(self):
        """As ui/static/editor/reports.js sends it."""
        data = self._data
        if not self._draft:
            reply = await self._client.post("/view/editor/catalogue", params={"ticket": data["editorTicket"]}, json={})
            self._draft = next(agent for agent in reply.json()["agents"] if agent["key"] == data["key"])
        task = self._draft["document"]["example_task"]
        start = {"start": {"draft": self._draft, "task": task, "controls": {}}}
        shown = {"key": data["key"], "visit": 0, "tab": "build", "task": task, "isBorrowed": False}
        return {**shown, "opening": json.loads(data["opening"])["id"], "requests": [[data["heard"] + 1, start]]}

    async def follow(self):
        """Each patch, with the time when it came."""
        heard, is_going = [], True
        while is_going:
            place = {"ticket": self._data["ticket"], "after": len(heard)}
            async with self._client.stream("GET", f"/view/runs/{self.run}/stream", params=place) as response:
                async for line in response.raise_for_status().aiter_lines():
                    if line.startswith("data:"):
                        [update] = json.loads(line[5:])
                        heard += [(patch, time.time()) for patch in update["patches"]]
                        is_going = update["going"]
        await self.load()
        return heard
