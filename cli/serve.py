"""`loopglass` with no command: serve the Studio on this computer."""

import gc
import os
import socket
import sys
import threading
import time
import tomllib
import webbrowser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from engine.errors import UserError

_SETTINGS = Path(__file__).resolve().parent.parent / ".streamlit" / "config.toml"
_HOST = "127.0.0.1"
_USUAL_PORTS = range(8501, 8600)


def serve(port: int | None, open_browser: bool) -> int:
    if port and not _is_free(port):
        raise UserError(f"Port {port} is in use or not allowed. Choose another with --port, or leave it out.")
    port = port or next(filter(_is_free, _USUAL_PORTS), None)
    if port is None:
        raise UserError("No port from 8501 to 8599 is free. Choose one with --port.")
    gc.disable()  # Starting makes little garbage, and looking for it is slow. `services.prepare` turns it on again.
    from app import app

    threading.Thread(target=_announce, args=(port, open_browser), daemon=True).start()
    settings = dict(_flattened(tomllib.loads(_SETTINGS.read_text(encoding="utf-8"))))
    quiet = {"server.headless": True, "logger.hideWelcomeMessage": True, "logger.level": "warning"}
    sys.setswitchinterval(0.001)  # An event passes through several threads on its way to the page.
    app.run(config={**settings, **quiet, "server.port": port})
    return 0


def _is_free(port: int) -> bool:
    with socket.socket() as probe:
        if os.name == "posix":  # As the server does, so that a port just closed counts as free.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((_HOST, port))
        except OSError:
            return False
    return True


def _announce(port: int, open_browser: bool) -> None:
    while True:
        try:
            socket.create_connection((_HOST, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.05)
    address = f"http://localhost:{port}"
    print(f"Loopglass is at {address}\nPress Ctrl+C to close it.", flush=True)
    if open_browser:
        webbrowser.open(address)


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
