"""What the owner lets tools reach: services, private hosts, secrets, and programs on this computer."""

import ipaddress
import json
import os
import re
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from engine.errors import UserError
from engine.models.embeddings import EMBEDDER
from engine.settings.settings import Settings, web_address
from engine.support.validation import explain
from engine.values.supplies import Embed, Program, Secret, Services


class Connections:
    def __init__(self, home: Path, settings: Settings) -> None:
        self.home, self._settings = home, settings
        self.programs_file = home / "mcp.json"
        """Only ever read. That no page can write it is what keeps pages from starting programs."""

    @property
    def saved_services(self) -> Services:
        return self._settings.preferences.services

    @property
    def services(self) -> Services:
        services = self.saved_services
        also = os.environ.get("LOOPGLASS_ALLOWED_HOSTS", "").replace(",", " ").split()
        return services.model_copy(update={"allowed_hosts": [*services.allowed_hosts, *map(host_of, also)]})

    def change(self, **changes: Any) -> None:
        """A blank address goes back to the usual one."""
        for name, value in changes.items():
            if name.endswith("_url"):
                changes[name] = _service_url(value) if value.strip() else Services.model_fields[name].default
        if not re.fullmatch(r"[ -~]{0,200}", changes.get("contact", "")):
            raise UserError("The contact should be an email or web address, in Latin letters.")
        with self._settings.changing() as preferences:
            preferences.services = Services.model_validate({**dict(preferences.services), **changes})

    def allow(self, address: str) -> None:
        self.change(allowed_hosts=list(dict.fromkeys([*self.saved_services.allowed_hosts, host_of(address)])))

    def disallow(self, host: str) -> None:
        self.change(allowed_hosts=[other for other in self.saved_services.allowed_hosts if other != host])

    @property
    def secrets(self) -> dict[str, Secret]:
        return self._settings.named_secrets()

    def set_secret(self, name: str, value: str, address: str) -> None:
        """The address is given with the value, so that nothing else can send a saved secret somewhere new."""
        name, value = " ".join(name.split()), re.sub(r"[\r\n\u200b\ufeff]", "", value).strip()
        if not 0 < len(name) <= 80:
            raise UserError("A secret needs a name of 1 to 80 characters, which tools will know it by.")
        if not re.fullmatch(r"[ -~]{4,10000}", value):
            raise UserError("The secret is too short, or holds an unusual character. Copy it again.")
        self._settings.set_named_secret(name, Secret(value=value, origin=origin_of(address)))

    def remove_secret(self, name: str) -> None:
        self._settings.set_named_secret(name, None)

    @property
    def programs(self) -> dict[str, Program]:
        try:
            servers = json.loads(self.programs_file.read_bytes())["mcpServers"]
            return {name: Program.model_validate(server) for name, server in servers.items() if "url" not in server}
        except FileNotFoundError:
            return {}
        except ValidationError as error:
            problem = explain(error, Program)
        except json.JSONDecodeError as error:
            problem = f"Line {error.lineno} is not valid JSON."
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            problem = 'It should start with {"mcpServers": {.'
        raise UserError(f"{self.programs_file} cannot be used. {problem}")

    def host_to_allow(self, address: str) -> str | None:
        """The address's host, if it is plainly private and not allowed yet."""
        try:
            host, name = host_of(address), web_address(address, "").hostname or ""
        except UserError:
            return None
        return host if _looks_private(name) and not {host, name} & set(self.services.allowed_hosts) else None

    @property
    def has_claude(self) -> bool:
        return self._settings.is_set_up("anthropic")

    @property
    def embed(self) -> Embed | None:
        return EMBEDDER.embed if self.saved_services.by_meaning else None


def origin_of(address: str) -> str:
    parts = web_address(address, "https://api.example.com")
    usual_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower().removesuffix(usual_port)}"


def host_of(address: str) -> str:
    """The host, with its port if one is given."""
    return web_address(address, "localhost:8000").netloc.rpartition("@")[2].lower()


def _service_url(address: str) -> str:
    return origin_of(address) + web_address(address, "").path.rstrip("/")


def _looks_private(name: str) -> bool:
    try:
        return not ipaddress.ip_address(name).is_global
    except ValueError:
        return "." not in name or name.endswith((".local", ".internal", ".lan", ".localhost"))
