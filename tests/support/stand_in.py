"""A loopback server that plays Claude and an OpenAI-compatible server from a script, and is as strict as they are."""

import itertools
import json
import re
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support import api_rules

KEY = "sk-test-0123456789abcdef"
_call_numbers = itertools.count(1)


@dataclass
class Say:
    text: str = ""
    calls: list = field(default_factory=list)
    """Pairs of a tool's name and its arguments. Arguments that are text are sent as they are."""
    thinking: str = ""
    stop: str | None = None
    tokens: tuple | None = None
    delay: float = 0
    """Before each word."""
    in_words: bool = False
    """Even with no delay. They then go in one write, so that the client's work does not depend on the load."""
    hold: threading.Event | None = None
    """The stream pauses after its text until this is set."""
    break_off: bool = False
    overloaded: bool = False


@dataclass
class Raw:
    body: bytes
    status: int = 200
    headers: dict = field(default_factory=dict)


def call(tool, thought="", **arguments):
    return Say(thought, [(tool, arguments)])


def fail(status, message, **headers):
    return Raw(json.dumps({"type": "error", "error": {"type": "error", "message": message}}).encode(), status, headers)


class StandIn:
    def __init__(self, keep_alive=False, is_strict=True):
        self.is_strict = is_strict
        self.requests, self.complaints = [], []
        self.models = ["test-model"]
        self.closing = threading.Event()
        self.script()
        self._server = _Server(("127.0.0.1", 0), _KeptAlive if keep_alive else _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def script(self, *replies):
        """Replies in order. The last is repeated. A function is given the request, and returns a reply."""
        self._replies = [Say(reply) if isinstance(reply, str) else reply for reply in replies or ["Done."]]

    def next_reply(self, body):
        reply = self._replies.pop(0) if len(self._replies) > 1 else self._replies[0]
        return reply(body) if callable(reply) else reply

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *given):
        if not isinstance(sys.exception(), ConnectionError):  # As when a client is killed.
            super().handle_error(*given)


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        if not self._refused(("/v1/models",)):
            models = [
                {"id": id, "display_name": id.title(), "lifecycle": "active"} for id in self.server.stand_in.models
            ]
            self._send(Raw(json.dumps({"data": models, "has_more": False}).encode()))

    def do_POST(self):
        stand_in = self.server.stand_in
        sent = self.rfile.read(length := int(self.headers["content-length"]))
        if len(sent) < length:  # The client was killed as it wrote.
            return
        body = json.loads(sent)
        if self._refused(("/v1/messages", "/v1/chat/completions")):
            return
        claude = "messages" in self.path
        stand_in.requests.append(body)
        if stand_in.is_strict and (complaint := (api_rules.check_claude if claude else api_rules.check_openai)(body)):
            stand_in.complaints.append(complaint)
            return self._send(fail(400, complaint))
        reply = stand_in.next_reply(body)
        with suppress(ConnectionError):
            if isinstance(reply, Raw):
                return self._send(reply)
            events = (self._as_claude if claude else self._as_openai)(reply, body)
            if not body.get("stream"):
                whole = (_whole_message if claude else _whole_completion)([data for _, data in events])
                return self._send(Raw(json.dumps(whole).encode()))
            pieces = (f"{f'event: {name}' if name else ':'}\ndata: {data}\n\n".encode() for name, data in events)
            self._stream([b"".join(pieces)] if reply.in_words and not reply.delay else pieces)

    def _stream(self, pieces):
        self._head(200, "text/event-stream")
        for piece in pieces:
            self.wfile.write(piece)

    def _refused(self, paths):
        key = self.headers.get("x-api-key") or self.headers.get("authorization", f"Bearer {KEY}").removeprefix(
            "Bearer "
        )
        if self.path.partition("?")[0] not in paths:
            self._send(fail(404, "Not found"))
        elif key != KEY:
            self._send(fail(401, f"Incorrect API key provided: {key}"))
        else:
            return False
        return True

    def _head(self, status, content_type, headers=()):
        self.send_response(status)
        for name, value in {"content-type": content_type, **dict(headers)}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()

    def _send(self, raw):
        is_stream = raw.body.startswith((b"event:", b"data:"))
        self._head(raw.status, "text/event-stream" if is_stream else "application/json", raw.headers)
        self.wfile.write(raw.body)

    def _words(self, say, text):
        for word in re.findall(r"\s*\S+|\s+", text) if say.delay or say.in_words else filter(None, [text]):
            self.server.stand_in.closing.wait(say.delay)
            yield word

    def _pause(self, say):
        while say.hold and not say.hold.wait(0.02) and not self.server.stand_in.closing.is_set():
            pass

    def _as_claude(self, say, body):
        def event(kind, **fields):
            return kind, json.dumps({"type": kind, **fields})

        def block(index, start, deltas):
            yield event("content_block_start", index=index, content_block=start)
            yield from (event("content_block_delta", index=index, delta=delta) for delta in deltas)
            yield event("content_block_stop", index=index)

        tokens_in, tokens_out, cut = _usage(say, body)
        usage = {"input_tokens": tokens_in, "output_tokens": 1}
        message = {"id": "msg", "type": "message", "role": "assistant", "model": body["model"], "content": []}
        yield event("message_start", message={**message, "usage": usage})
        index = itertools.count()
        if say.thinking:
            deltas = ({"type": "thinking_delta", "thinking": word} for word in self._words(say, say.thinking))
            seal = {"type": "signature_delta", "signature": api_rules.signature(body, body["messages"], say.thinking)}
            start = {"type": "thinking", "thinking": "", "signature": ""}
            yield from block(next(index), start, itertools.chain(deltas, [seal]))
        deltas = ({"type": "text_delta", "text": word} for word in self._words(say, say.text))
        yield from block(next(index), {"type": "text", "text": ""}, deltas)
        self._pause(say)
        if say.overloaded:
            yield event("error", error={"type": "overloaded_error", "message": "Overloaded"})
        if say.break_off or say.overloaded:
            return
        for name, arguments in say.calls:
            start = {"type": "tool_use", "id": f"toolu_{next(_call_numbers)}", "name": name, "input": {}}
            yield from block(next(index), start, [{"type": "input_json_delta", "partial_json": _written(arguments)}])
        stop = "max_tokens" if cut else say.stop or ("tool_use" if say.calls else "end_turn")
        yield event("message_delta", delta={"stop_reason": stop}, usage={"output_tokens": tokens_out})
        yield event("message_stop")

    def _as_openai(self, say, body):
        def chunk(finish=None, **delta):
            return None, json.dumps({"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]})

        yield from (chunk(reasoning=word) for word in self._words(say, say.thinking))
        yield from (chunk(content=word) for word in self._words(say, say.text))
        self._pause(say)
        if say.overloaded:
            yield None, json.dumps({"error": {"message": "Overloaded", "code": 503}})
        if say.break_off or say.overloaded:
            return
        for index, (name, arguments) in enumerate(say.calls):
            function = {"name": name, "arguments": _written(arguments)}
            yield chunk(tool_calls=[{"index": index, "id": f"call_{next(_call_numbers)}", "function": function}])
        tokens_in, tokens_out, cut = _usage(say, body)
        stop = {"max_tokens": "length", "refusal": "content_filter"}.get("max_tokens" if cut else say.stop)
        yield chunk(stop or ("tool_calls" if say.calls else "stop"))
        yield None, json.dumps({"choices": [], "usage": {"prompt_tokens": tokens_in, "completion_tokens": tokens_out}})
        yield None, "[DONE]"


class _KeptAlive(_Handler):
    """As the real services do. For benchmarks, which script only replies that succeed."""

    protocol_version = "HTTP/1.1"

    def _stream(self, pieces):
        self._head(200, "text/event-stream", {"transfer-encoding": "chunked"})
        for piece in itertools.chain(pieces, [b""]):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))

    def _send(self, raw):
        super()._send(Raw(raw.body, raw.status, {**raw.headers, "content-length": str(len(raw.body))}))


def _whole_message(pieces):
    """What Claude's stream adds up to."""
    first, *events = map(json.loads, pieces)
    message = first["message"]
    for event in events:
        delta = event.get("delta", {})
        if event["type"] == "content_block_start":
            message["content"].append(event["content_block"])
        elif event["type"] == "message_delta":
            message |= {**delta, "usage": message["usage"] | event["usage"]}
        elif "partial_json" in delta:
            message["content"][-1]["input"] = json.loads(delta["partial_json"])
        elif delta:
            name = delta["type"].removesuffix("_delta")
            message["content"][-1][name] += delta[name]
    return message


def _whole_completion(pieces):
    *chunks, usage = map(json.loads, pieces[:-1])
    deltas = [chunk["choices"][0]["delta"] for chunk in chunks]
    message = {name: "".join(delta.get(name, "") for delta in deltas) or None for name in ("content", "reasoning")}
    calls = [one for delta in deltas for one in delta.get("tool_calls", [])]
    calls = [{"id": one["id"], "type": "function", "function": one["function"]} for one in calls]
    choice = {**chunks[-1]["choices"][0], "message": {"role": "assistant", **message, "tool_calls": calls or None}}
    return {**usage, "choices": [choice]}


def _written(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _usage(say, body):
    """Tokens in, tokens out, and whether the reply ran into its cap."""
    sent = json.dumps([body.get(part) for part in ("system", "tools", "messages")], ensure_ascii=False)
    tokens_in, tokens_out = say.tokens or (len(sent) // 5, len(say.thinking + say.text) // 4 + 10 * len(say.calls) + 1)
    cap = body.get("max_tokens") or body["max_completion_tokens"]
    return tokens_in, min(tokens_out, cap), tokens_out > cap
