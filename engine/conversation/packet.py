"""The packet: everything that one request sends. It only ever grows, as caches and signed thinking require."""

import hashlib
import json
from collections.abc import Iterable

from engine.events import Reply, Request
from engine.models.base import request_body
from engine.models.messages import message_text, pictures_in, readable
from engine.support import token_estimates
from engine.values.event_parts import Json, Opening, PacketEntry, Part

_TOKENS_ROUND_A_MESSAGE = 12


class Packet:
    def __init__(self, opening: Opening, hidden_tokens: int) -> None:
        self.opening = opening
        self.last_path: str | None = None
        self.replaces: str | None = None
        self.added: list[PacketEntry] = []
        """Since the last request."""
        self.response_format: Json | None = None
        """For the next request alone, in place of the opening's."""
        self._messages: list[Json] = []
        self._prefix: list[Json] = []
        self._hash = hashlib.sha256(json.dumps(opening.body).encode())
        start = readable({key: opening.body.get(key) for key in ("system", "tools", "output_config", "messages")})
        self.estimated_tokens = token_estimates.at_most(start) + hidden_tokens
        self.fewest_tokens = token_estimates.at_least(opening.instructions)

    @property
    def hash(self) -> str:
        return self._hash.hexdigest()[:16]

    def add(self, part: Part, messages: Iterable[Json], task_length: int | None = None, task_start: int = 0) -> None:
        for message in messages:
            self.added.append(PacketEntry(part=part, message=message, task_length=task_length, task_start=task_start))
            self._messages.append(message)
            if part in ("example", "documents"):
                self._prefix.append(message)
            self._hash.update(json.dumps(message).encode())
            text = message_text(message)
            self.estimated_tokens += token_estimates.at_most(text) + _TOKENS_ROUND_A_MESSAGE
            self.estimated_tokens += sum(picture.tokens for picture in pictures_in(message))
            if part != "reply":  # Servers may drop old thinking, so replies do not count toward the floor.
                self.fewest_tokens += token_estimates.at_least(text)

    def body(self, max_tokens: int) -> Json:
        return request_body(self.opening.body, self._messages, max_tokens, self.response_format)

    def prefix(self) -> Json:
        """A request for what is the same whatever the task and the day, which a model may keep."""
        return request_body(self.opening.body, [*self._prefix, {"role": "user", "content": "?"}], max_tokens=1)

    def request(self, path: str, step: int, model: str, max_tokens: int) -> Request:
        return Request(
            path=path,
            step=step,
            model=model,
            after=self.last_path,
            opening=None if self.last_path else self.opening,
            added=self.added,
            max_tokens=max_tokens,
            estimated_tokens=self.estimated_tokens,
            hash=self.hash,
            replaces=self.replaces,
            response_format=self.response_format,
        )

    def sent(self, reply: Reply) -> None:
        """Start the next estimate from the server's own count."""
        self.last_path, self.added, self.replaces = reply.path, [], None
        if reply.content.outcome in ("overflow", "tools_refused") or reply.written:
            return
        # Thinking comes back summarised or sealed, but is charged in full when it is sent again.
        unseen = reply.output_tokens - token_estimates.at_least(reply.content.text + reply.content.thinking)
        self.estimated_tokens = reply.input_tokens + max(0, unseen)
