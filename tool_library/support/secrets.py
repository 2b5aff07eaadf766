"""Named secrets: each goes only to its own address, and is struck out of whatever comes back."""

import base64
import json
from collections.abc import Iterable
from typing import Literal
from urllib.parse import quote, quote_plus, urlsplit

from pydantic import Field, model_validator

from engine.tool import Options, ToolAccess, ToolError

HEADER_NAME = r"^[A-Za-z0-9_.-]{1,100}$"


class WithSecret(Options):
    secret: str | None = Field(default=None, max_length=80)
    """Its name. The value is the owner's, and is in no agent."""
    secret_as: Literal["bearer", "header", "query", "basic", "cookie"] = "bearer"
    secret_field: str | None = Field(default=None, pattern=HEADER_NAME)

    @model_validator(mode="after")
    def _has_field(self) -> "WithSecret":
        if self.secret and self.secret_as in ("header", "query", "cookie") and not self.secret_field:
            raise ValueError("give the name of the header, parameter or cookie that the secret goes in")
        return self

    @property
    def place(self) -> tuple[str, str]:
        """Where in a request it goes. Two secrets cannot share one."""
        if self.secret_as in ("bearer", "basic"):
            return "header", "authorization"
        return self.secret_as, str(self.secret_field).lower() if self.secret_as == "header" else str(self.secret_field)

    def credentials(self, url: str, connections: ToolAccess) -> tuple[dict[str, str], dict[str, str]]:
        """Headers, and query parameters."""
        if not self.secret:
            return {}, {}
        value = secret_for(self.secret, url, connections)
        if self.secret_as in ("bearer", "basic"):
            return {"Authorization": f"Bearer {value}" if self.secret_as == "bearer" else f"Basic {_base64(value)}"}, {}
        if self.secret_as == "cookie":
            return {"Cookie": f"{self.secret_field}={value}"}, {}
        named = {str(self.secret_field): value}
        return (named, {}) if self.secret_as == "header" else ({}, named)


def secret_for(name: str, url: str, connections: ToolAccess) -> str:
    secret, parts = connections.secrets.get(name), urlsplit(url)
    if secret is None:
        raise ToolError(f"The secret “{name}” is not set. The owner can add it in the Library, under Connections.")
    origin = f"{parts.scheme}://{parts.netloc.lower().removesuffix(':443' if parts.scheme == 'https' else ':80')}"
    if origin != secret.origin:
        raise ToolError(f"The secret “{name}” is only for {secret.origin}, so it was not sent to {origin}.")
    return secret.value


def struck_out(text: str, connections: ToolAccess, others: Iterable[str] = ()) -> str:
    """Services often echo a key in their errors."""
    for value in (*(secret.value for secret in connections.secrets.values()), *others):
        escaped = json.dumps(value)[1:-1]
        for form in (
            _base64(value),
            value,
            quote(value, safe=""),
            quote_plus(value),
            escaped,
            escaped.replace("/", "\\/"),
        ):
            text = text.replace(form, "[secret]")
    return text


def _base64(value: str) -> str:
    return base64.b64encode(value.encode()).decode()
