"""Looking for Ollama and LM Studio on this computer, which is done only when the owner asks."""

import itertools

import httpx2

from engine.models import transport
from engine.models.errors import Endpoint
from engine.settings.connection_test import refresh_models
from engine.settings.model_directory import ModelDirectory
from engine.settings.servers import KINDS, KindId
from engine.support.strict_json import read_object
from engine.support.text import count

# A route of each one's own API, and the list that it answers with. Whatever else has the port may not be free to use.
_SIGNS: dict[KindId, tuple[str, str]] = {"ollama": ("api/tags", "models"), "lmstudio": ("api/v0/models", "data")}


async def connect_local_servers(directory: ModelDirectory) -> list[str]:
    """Adds a connection to each one that is running, and says what it found."""
    directory.settings.check_may_change()
    found = []
    for kind in _SIGNS:
        if await _is_running(kind):
            name = _connection_to(directory, kind)
            listed = await refresh_models(directory, name)
            advice = "" if listed else " Download one there, then look again."
            found.append(f"Found {KINDS[kind].title}, with {count(len(listed), 'model')}.{advice}")
    return found


async def _is_running(kind: KindId) -> bool:
    (route, field), service = _SIGNS[kind], Endpoint(KINDS[kind].title, KINDS[kind].url.removesuffix("/v1"))
    try:
        response = await transport.client(service).get(f"{service.url}/{route}", timeout=5)
    except httpx2.HTTPError:
        return False
    return response.is_success and isinstance((read_object(response.text) or {}).get(field), list)


def _connection_to(directory: ModelDirectory, kind: KindId) -> str:
    known, servers = KINDS[kind], directory.settings.preferences.servers
    for name, server in servers.items():
        if server.kind == kind and _by_name(server.url) == _by_name(known.url):
            return name
    names = itertools.chain([known.name], (f"{known.name}-{number}" for number in itertools.count(2)))
    return directory.settings.add_server(next(name for name in names if name not in servers), kind, known.url)


def _by_name(url: str) -> str:
    return url.replace("//127.0.0.1", "//localhost")
