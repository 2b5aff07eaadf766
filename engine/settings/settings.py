"""The owner's connections and preferences. Keys come from the environment or an owner-only file."""

import copy
import os
import re
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal
from urllib.parse import SplitResult, urlsplit

from pydantic import BaseModel

from engine.errors import NotAllowed, UserError
from engine.models.prices import Price
from engine.settings import json_files
from engine.settings.servers import KINDS, KindId, Server, checked_name, key_variable
from engine.spec import ProtocolName
from engine.values.supplies import Secret, Services

if TYPE_CHECKING:
    from engine.store.settings import StoredSettings

PREFERENCES = "preferences"
"""Their key in the database."""


@dataclass(frozen=True)
class Provider:
    title: str
    default_url: str
    key_variable: str
    url_variable: str = ""


PROVIDERS: dict[str, Provider] = {
    "anthropic": Provider("Claude", "https://api.anthropic.com", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
    "openai": Provider("OpenAI-compatible server", "https://api.openai.com/v1", "OPENAI_API_KEY", "OPENAI_BASE_URL"),
}


class Preferences(BaseModel, extra="allow"):
    base_urls: dict[str, str] = {}
    servers: dict[str, Server] = {}
    """The named connections."""
    local_model: str = ""
    """Replaces the default for `model: local`."""
    prices: dict[str, Price] = {}
    protocols: dict[str, ProtocolName] = {}
    """What "Test connection" found, by address and model."""
    listed_models: dict[str, dict[str, str]] = {}
    """The models that each address last listed, with their display names."""
    services: Services = Services()
    daily_cap: float | None = None
    """Dollars, for all runs together."""
    keep_days: int | None = None
    """None keeps runs until they are deleted."""


class _Secrets(BaseModel, extra="allow"):
    keys: dict[str, str] = {}
    server_keys: dict[str, Secret] = {}
    """Each is tied to the address that it was entered for, which an edit or a restored backup could change."""
    named: dict[str, Secret] = {}


class Settings:
    """Read again whenever they change, so that every process and tab sees the same."""

    def __init__(
        self, home: Path, stored: "StoredSettings[Preferences] | None" = None, read_only: bool = False
    ) -> None:
        """With `stored`, the preferences are in the database. Keys never are."""
        self.secrets_file, self._preferences_file = home / "secrets.json", home / "settings.json"
        self._stored, self._read_only = stored, read_only
        self._latest: tuple[object, Preferences] | None = None
        self._trial_keys: dict[str, str] = {}
        self._trial_urls: dict[str, str] = {}

    @property
    def preferences(self) -> Preferences:
        if self._stored:
            return self._stored.read()
        stamp, latest = json_files.stamp(self._preferences_file), self._latest
        if latest is None or latest[0] != stamp:
            latest = self._latest = stamp, json_files.read(self._preferences_file, Preferences)
        return latest[1]

    def changing(self) -> AbstractContextManager[Preferences]:
        self.check_may_change()
        return self._stored.changing() if self._stored else json_files.changing(self._preferences_file, Preferences)

    def connections(self) -> list[str]:
        return [*PROVIDERS, *self.preferences.servers]

    def server(self, connection: str) -> Server | None:
        """None unless it is a named connection, and is here."""
        return None if connection in PROVIDERS else self.preferences.servers.get(connection)

    def about(self, connection: str) -> Provider:
        if connection in PROVIDERS:
            return PROVIDERS[connection]
        kind = KINDS[server.kind if (server := self.server(connection)) else "other"]
        return Provider(kind.title if connection == kind.name else connection, kind.url, key_variable(connection))

    def add_server(self, name: str, kind: KindId, url: str = "", key: str = "") -> str:
        """Returns its name. A blank name or address is the usual one for its kind."""
        name, known = checked_name(name.strip() or KINDS[kind].name), KINDS[kind]
        server, key = Server(kind=kind, url=_clean_url(name, url.strip() or known.url)), _clean_key(key, "That key")
        if known.needs_key and not (key or _environment(key_variable(name))):
            raise UserError(f"{known.title} needs an API key. Paste one, then add it.")
        with self.changing() as preferences:
            if name in preferences.servers:
                raise UserError(f"There is a connection called “{name}” already. Give this one another name.")
            preferences.servers[name] = server
        self.set_key(name, key)
        return name

    def remove_server(self, name: str) -> None:
        """With its key, models and prices, which a later connection of that name must not inherit."""
        self.set_key(name, "")
        with self.changing() as preferences:
            preferences.servers.pop(name, None)
            for kept in (preferences.prices, preferences.protocols, preferences.listed_models):
                for entry in [entry for entry in kept if re.match(rf"{re.escape(name)}( |:(?!//))", entry)]:
                    del kept[entry]

    def key(self, connection: str) -> str:
        variable = self.about(connection).key_variable
        if key := _environment(variable):
            return _clean_key(key, variable)
        if connection in self._trial_keys:
            return self._trial_keys[connection]
        secrets = json_files.read(self.secrets_file, _Secrets)
        if connection in PROVIDERS:
            return secrets.keys.get(connection, "")
        saved = secrets.server_keys.get(connection)
        return saved.value if saved and saved.origin == _origin(self.base_url(connection)) else ""

    def key_source(self, connection: str) -> Literal["environment", "file"] | None:
        if _environment(self.about(connection).key_variable):
            return "environment"
        return "file" if self.key(connection) else None

    def set_key(self, connection: str, key: str) -> None:
        """A blank key removes the saved one."""
        self.check_may_change()
        key = _clean_key(key, "That key")
        with json_files.changing(self.secrets_file, _Secrets) as secrets:
            if connection in PROVIDERS:
                secrets.keys = {name: value for name, value in {**secrets.keys, connection: key}.items() if value}
            elif key:
                secrets.server_keys[connection] = Secret(value=key, origin=_origin(self.base_url(connection)))
            else:
                secrets.server_keys.pop(connection, None)

    def named_secrets(self) -> dict[str, Secret]:
        return json_files.read(self.secrets_file, _Secrets).named

    def set_named_secret(self, name: str, secret: Secret | None) -> None:
        self.check_may_change()
        with json_files.changing(self.secrets_file, _Secrets) as secrets:
            secrets.named = {key: value for key, value in {**secrets.named, name: secret}.items() if value}

    def url_from_environment(self, connection: str) -> bool:
        return bool(_environment(self.about(connection).url_variable))

    def base_url(self, connection: str) -> str:
        """Empty for a named connection that is not here."""
        given = self.own_url(connection)
        return _clean_url(connection, given) if given else self.about(connection).default_url

    def set_base_url(self, connection: str, url: str) -> None:
        cleaned = self._entered_url(connection, url)
        with self.changing() as preferences:
            if connection in PROVIDERS:
                preferences.base_urls[connection] = cleaned
            elif server := preferences.servers.get(connection):
                preferences.servers[connection] = Server(kind=server.kind, url=cleaned)

    def set_connection(self, connection: str, url: str | None, key: str) -> None:
        """None keeps the address, and a blank key keeps the key. If either cannot be used, neither is saved."""
        trial = self.trying(connection, url, key)
        if key.strip():
            trial.set_key(connection, key)  # For the new address.
        if url is not None:
            self.set_base_url(connection, url)

    def trying(self, connection: str, url: str | None, key: str) -> "Settings":
        """These settings as `set_connection` would leave them, with nothing saved."""
        self.check_may_change()
        if connection not in self.connections():
            raise UserError(f"The connection “{connection}” has been removed. Add it again.")
        trial = copy.copy(self)
        if key.strip():
            trial._trial_keys = {connection: _clean_key(key, "That key")}
        if url is not None:
            trial._trial_urls = {connection: self._entered_url(connection, url)}
        return trial

    def _entered_url(self, connection: str, url: str) -> str:
        url = url.strip() or ("" if connection in PROVIDERS else self.about(connection).default_url)
        return _clean_url(connection, url) if url or connection not in PROVIDERS else ""

    def own_url(self, connection: str) -> str:
        server = self.server(connection)
        saved = server.url if server else self.preferences.base_urls.get(connection, "")
        return _environment(self.about(connection).url_variable) or self._trial_urls.get(connection, saved)

    def is_set_up(self, connection: str) -> bool:
        """A server of the person's own may need no key."""
        if connection in PROVIDERS:
            return bool(self.key_source(connection) or (connection == "openai" and self.own_url(connection)))
        server = self.server(connection)
        return server is not None and (not KINDS[server.kind].needs_key or bool(self.key_source(connection)))

    def check_may_change(self) -> None:
        if self._read_only:
            raise NotAllowed("Only the teacher can change connections, secrets and settings.")


def _environment(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def _clean_key(key: str, subject: str) -> str:
    key = re.sub(r"[\r\n\u200b\ufeff]", "", key).strip().strip("\"'")
    if not re.fullmatch(r"[!-~]*", key):
        raise UserError(f"{subject} holds a space or an unusual character, which no API key does. Copy it again.")
    return key


def web_address(url: str, example: str) -> SplitResult:
    url = url.strip()
    if "://" not in url:
        url = f"{'http' if re.match(r'localhost|[0-9.]+(:|/|$)|[^/]*:[0-9]', url) else 'https'}://{url}"
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or re.search(r"[\s\0-\x1f]", url):
        raise UserError(f"That is not a web address. Write it like {example}.")
    return parts


def _clean_url(connection: str, url: str) -> str:
    parts = web_address(url, "http://localhost:11434/v1")
    if parts.username or parts.query:
        raise UserError("Leave keys, passwords and anything after “?” out of the address. The key has its own field.")
    path = re.sub(r"/(chat/completions|messages|models)$", "", parts.path.rstrip("/"))
    if connection == "anthropic":
        path = path.removesuffix("/v1")  # The SDK adds it.
    elif not re.search(r"/v\d", path):
        path += "/v1"
    return f"{parts.scheme}://{parts.netloc}{path}"


def _origin(url: str) -> str:
    return "{}://{}".format(*urlsplit(url))
