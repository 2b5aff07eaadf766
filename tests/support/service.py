"""A loopback web service that answers from a table of routes, and remembers what it was asked."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.support.stand_in import Raw


@dataclass
class Asked:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes
    raw_query: str = ""


def answer(data, status=200, **headers):
    return Raw(json.dumps(data).encode(), status, {"content-type": "application/json", **headers})


class Service:
    def __init__(self):
        self.routes = {}
        """By path: a `Raw`, data to send as JSON, or a function from an `Asked` to either. A body can be pieces."""
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.service = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        service, url = self.server.service, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        asked = Asked(self.command, url.path, dict(parse_qsl(url.query)), headers, body, url.query)
        service.requests.append(asked)
        reply = service.routes.get(url.path, answer({"error": "Not here"}, 404))
        reply = reply(asked) if callable(reply) else reply
        reply = reply if isinstance(reply, Raw) else answer(reply)
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in reply.headers.items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            for piece in [reply.body] if isinstance(reply.body, bytes) else reply.body:
                self.wfile.write(piece)

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET
