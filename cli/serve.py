"""`loopglass` with no command: serve the Studio, to this computer or to a class."""

import os
import socket
import threading
import time
import tomllib
import webbrowser
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from engine.errors import UserError

_SETTINGS = Path(__file__).resolve().parent.parent / ".streamlit" / "config.toml"
_LOOPBACK = "127.0.0.1"
_EVERYWHERE = {"0.0.0.0": _LOOPBACK, "::": "::1"}
_USUAL_PORTS = range(8501, 8600)


def serve(options: Namespace) -> int:
    if (options.host or options.url) and not options.shared:
        raise UserError(
            "--host and --url need --shared. Without it there is no sign-in, so only this computer may come in."
        )
    host = options.host or ("0.0.0.0" if options.shared else _LOOPBACK)
    if options.host and not _is_free(host, 0):
        raise UserError(f"{host} is not an address of this computer. Leave --host out to listen on all of them.")
    if options.port and not _is_free(host, options.port):
        raise UserError(f"Port {options.port} is in use or not allowed. Choose another with --port, or leave it out.")
    port = options.port or next(filter(partial(_is_free, host), _USUAL_PORTS), None)
    if port is None:
        raise UserError("No port from 8501 to 8599 is free. Choose one with --port.")

    from app import app

    address, news = f"http://localhost:{port}", ""
    if options.shared:
        address, news = _share(options.url or f"http://{_name_on_network(host)}:{port}")
    threading.Thread(target=_announce, args=(host, port, address, news, not options.no_browser), daemon=True).start()
    settings = dict(_flattened(tomllib.loads(_SETTINGS.read_text(encoding="utf-8"))))
    quiet = {"server.headless": True, "logger.hideWelcomeMessage": True, "logger.level": "warning"}
    # Members come by any name. What lets them in is their sign-in, which a browser sends to that name alone.
    reach: dict[str, Any] = {"server.address": host, "server.allowedHosts": []} if options.shared else {}
    app.run(config={**settings, **quiet, **reach, "server.port": port})
    return 0


def _share(url: str) -> tuple[str, str]:
    """Returns the address to open, and what to say of it."""
    from ui import server

    server.hosting.is_shared, server.hosting.url = True, url
    owner = server.owners_workspace()
    news = f"Members join at {url}/join with the class code {owner.teaching.classroom.code}\n"
    if owner.door.owner_can_enter():
        return url, f"{news}If you are signed out, “loopglass owner-link --url {url}” prints a new link.\n"
    link = f"{url}/enter/{owner.door.owner_link()}"
    return link, f"{news}Sign in as the owner with this link. It works once, within a day:\n{link}\n"


def _name_on_network(host: str) -> str:
    if host not in _EVERYWHERE:
        return f"[{host}]" if ":" in host else host
    import psutil

    up = {name for name, card in psutil.net_if_stats().items() if card.isup}
    found = (one for name, its in psutil.net_if_addrs().items() if name in up for one in its)
    usable = [
        one.address
        for one in found
        if one.family == socket.AF_INET and not one.address.startswith(("127.", "169.254."))
    ]
    return min(usable, key=lambda address: address.startswith("172."), default="localhost")  # 172 is often Docker's.


def _is_free(host: str, port: int) -> bool:
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        if os.name == "posix":  # As the server does, so that a port just closed counts as free.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((host, port))
        except OSError:
            return False
    return True


def _announce(host: str, port: int, address: str, news: str, open_browser: bool) -> None:
    while True:
        try:
            socket.create_connection((_EVERYWHERE.get(host, host), port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.05)
    print(f"Loopglass is at {address.partition('/enter/')[0]}\n{news}Press Ctrl+C to close it.", flush=True)
    if open_browser:
        webbrowser.open(address)


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
