"""An OpenAI-compatible server that takes any key, and remembers each one that it was sent."""

import json

from tests.support.chat_server import stream
from tests.support.service import Service


class ModelServer(Service):
    def __init__(self, *models):
        super().__init__()
        self.chats = []
        self.routes |= {"/v1/models": {"data": [{"id": id} for id in models]}, "/v1/chat/completions": self._chat}

    @property
    def keys(self):
        return {asked.headers.get("authorization", "").removeprefix("Bearer ") for asked in self.requests}

    def _chat(self, asked):
        self.chats.append(json.loads(asked.body))
        if not json.loads(asked.body).get("stream"):
            return {"choices": [{"message": {"role": "assistant", "content": "Done."}, "finish_reason": "stop"}]}
        reply = stream("Done.")
        reply.headers = {"content-type": "text/event-stream"}
        return reply
