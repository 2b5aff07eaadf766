"""The owner's connections and preferences. Keys come from the environment or an owner-only file."""

import copy
import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar
from urllib.parse import SplitResult, urlsplit

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from engine.errors import NotAllowed, StorageError, UserError
from engine.models.prices import Price
from engine.spec import ProtocolName
from engine.support.disk_errors import cannot_write
from engine.support.model_id import ProviderId
from engine.support.open_files import patiently
from engine.values.supplies import Secret, Services

if TYPE_CHECKING:
    from engine.store.settings import StoredSettings

PREFERENCES = "preferences"
"""Their key in the database."""
Stored = TypeVar("Stored", bound=BaseModel)


@dataclass(frozen=True)
class Provider:
    title: str
    default_url: str
    key_variable: str
    url_variable: str


PROVIDERS: dict[ProviderId, Provider] = {
    "anthropic": Provider("Claude", "https://api.anthropic.com", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
    "openai": Provider("OpenAI-compatible server", "https://api.openai.com/v1", "OPENAI_API_KEY", "OPENAI_BASE_URL"),
}


class Preferences(BaseModel, extra="allow"):
    base_urls: dict[str, str] = {}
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
        self._trial_keys: dict[ProviderId, str] = {}
        self._trial_urls: dict[ProviderId, str] = {}

    @property
    def preferences(self) -> Preferences:
        if self._stored:
            return self._stored.read()
        stamp, latest = _stamp(self._preferences_file), self._latest
        if latest is None or latest[0] != stamp:
            latest = self._latest = stamp, _read(self._preferences_file, Preferences)
        return latest[1]

    def changing(self) -> AbstractContextManager[Preferences]:
        self._check_may_change()
        return self._stored.changing() if self._stored else _changing(self._preferences_file, Preferences)

    def key(self, provider: ProviderId) -> str:
        variable = PROVIDERS[provider].key_variable
        if key := _environment(variable):
            return _clean_key(key, variable)
        if provider in self._trial_keys:
            return self._trial_keys[provider]
        return _read(self.secrets_file, _Secrets).keys.get(provider, "")

    def key_source(self, provider: ProviderId) -> Literal["environment", "file"] | None:
        if _environment(PROVIDERS[provider].key_variable):
            return "environment"
        return "file" if self.key(provider) else None

    def set_key(self, provider: ProviderId, key: str) -> None:
        """A blank key removes the saved one."""
        self._check_may_change()
        key = _clean_key(key, "That key")
        with _changing(self.secrets_file, _Secrets) as secrets:
            secrets.keys = {name: value for name, value in {**secrets.keys, provider: key}.items() if value}

    def named_secrets(self) -> dict[str, Secret]:
        return _read(self.secrets_file, _Secrets).named

    def set_named_secret(self, name: str, secret: Secret | None) -> None:
        self._check_may_change()
        with _changing(self.secrets_file, _Secrets) as secrets:
            secrets.named = {key: value for key, value in {**secrets.named, name: secret}.items() if value}

    def url_from_environment(self, provider: ProviderId) -> bool:
        return bool(_environment(PROVIDERS[provider].url_variable))

    def base_url(self, provider: ProviderId) -> str:
        given = self._own_url(provider)
        return _clean_url(provider, given) if given else PROVIDERS[provider].default_url

    def set_base_url(self, provider: ProviderId, url: str) -> None:
        cleaned = _clean_url(provider, url) if url.strip() else ""
        with self.changing() as preferences:
            preferences.base_urls[provider] = cleaned

    def set_connection(self, provider: ProviderId, url: str | None, key: str) -> None:
        """None keeps the address, and a blank key keeps the key. If either cannot be used, neither is saved."""
        self.trying(provider, url, key)
        if key.strip():
            self.set_key(provider, key)
        if url is not None:
            self.set_base_url(provider, url)

    def trying(self, provider: ProviderId, url: str | None, key: str) -> "Settings":
        """These settings as `set_connection` would leave them, with nothing saved."""
        self._check_may_change()
        trial = copy.copy(self)
        if key.strip():
            trial._trial_keys = {provider: _clean_key(key, "That key")}
        if url is not None:
            trial._trial_urls = {provider: _clean_url(provider, url) if url.strip() else ""}
        return trial

    def _own_url(self, provider: ProviderId) -> str:
        fixed = _environment(PROVIDERS[provider].url_variable)
        return fixed or self._trial_urls.get(provider, self.preferences.base_urls.get(provider, ""))

    def is_set_up(self, provider: ProviderId) -> bool:
        """A server of the person's own may need no key."""
        return bool(self.key_source(provider) or (provider == "openai" and self._own_url(provider)))

    def _check_may_change(self) -> None:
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


def _clean_url(provider: ProviderId, url: str) -> str:
    parts = web_address(url, "http://localhost:11434/v1")
    if parts.username or parts.query:
        raise UserError("Leave keys, passwords and anything after “?” out of the address. The key has its own field.")
    path = re.sub(r"/(chat/completions|messages|models)$", "", parts.path.rstrip("/"))
    if provider == "anthropic":
        path = path.removesuffix("/v1")  # The SDK adds it.
    elif not re.search(r"/v\d", path):
        path += "/v1"
    return f"{parts.scheme}://{parts.netloc}{path}"


def _stamp(file: Path) -> object:
    """It changes whenever the file does. The time alone is too coarse, so a file that is new gets no lasting stamp."""
    try:
        found = file.stat()
    except FileNotFoundError:
        return None
    except OSError:
        return object()
    return (found.st_ino, found.st_mtime_ns, found.st_size) if time.time() - found.st_mtime > 2 else object()


def _read(file: Path, shape: type[Stored]) -> Stored:
    try:
        return shape.model_validate_json(patiently(lambda: file.read_text(encoding="utf-8-sig")))
    except FileNotFoundError:
        return shape()
    except PermissionError:
        raise StorageError(f"{file} cannot be read. Make it readable for your user, then try again.") from None
    except (OSError, ValidationError, UnicodeError):  # Not chained: the error would quote the keys.
        raise StorageError(f"{file} cannot be read. Mend it, or delete it and enter its settings again.") from None


@contextmanager
def _changing(file: Path, shape: type[Stored]) -> Iterator[Stored]:
    try:
        with FileLock(file.with_suffix(".lock")):
            value = _read(file, shape)
            yield value
            # A new temporary file can be read by its owner alone, and the swap is all or nothing.
            handle, name = tempfile.mkstemp(dir=file.parent)
            try:
                with os.fdopen(handle, "w", encoding="utf-8") as output:
                    output.write(value.model_dump_json(indent=2))
                    output.flush()
                    os.fsync(handle)  # Some disks say only now that they are full.
                patiently(lambda: Path(name).replace(file))
            finally:
                Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(file, error) from error
