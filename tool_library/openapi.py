"""Reading an OpenAPI 3.0 or 3.1 description into the settings of HTTP tools."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import yaml

from engine.tool import Json, ToolError
from tool_library.http_request import holding
from tool_library.support.encodings import decoded
from tool_library.support.http_parts import SLOT
from tool_library.support.openapi_inputs import accept_of, body_of, parameters_of
from tool_library.support.schemas import followed, listed, mapping, words

LARGEST_JSON, LARGEST_YAML = 20_000_000, 4_000_000
MOST_OPERATIONS = 2_000
_METHODS = ("get", "post", "put", "patch", "delete", "head")


@dataclass(frozen=True)
class Key:
    """One of the description's security schemes."""

    name: str
    sent_as: str
    field: str = ""

    @property
    def place(self) -> tuple[str, str]:
        if not self.field:
            return "header", "authorization"
        return self.sent_as, self.field.lower() if self.sent_as == "header" else self.field

    def settings(self, secret: str) -> Json:
        return {"secret": secret, "secret_as": self.sent_as, **({"secret_field": self.field} if self.field else {})}


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    details: Json
    document: Json

    @property
    def name(self) -> str:
        made_up = re.sub(r"\W+", "_", f"{self.method.lower()} {self.path}").strip("_")
        return (words(self.details.get("operationId"), 200) or made_up)[:70]

    @property
    def summary(self) -> str:
        return words(self.details.get("summary") or self.details.get("description"), 120)

    def tool(self, base_url: str, secret: str | Mapping[str, str] | None = None) -> Json:
        """As it stands in an agent file. `secret` names the secret for its first key, or one for each key by name."""
        texts = dict.fromkeys(words(self.details.get(key), 600).rstrip(".") for key in ("summary", "description"))
        form, body, headers = body_of(self.details, self.document)
        places = {key.place for keys in self.sign_ins for key in keys}
        settings = {
            "use": "http",
            "name": self.name,
            "description": ". ".join(filter(None, texts)),
            "method": self.method,
            "url": base_url.strip().rstrip("/") + self.path.replace(" ", "%20"),
            "parameters": [*parameters_of(self.path, self.details, self.document, places), *body],
            "headers": headers | accept_of(self.details, self.document),
            "body": "" if form == "json" else form,
            **holding(self._secrets(secret or {})),
        }
        return {key: value for key, value in settings.items() if value}

    @property
    def sign_ins(self) -> list[list[Key]]:
        """The ways to sign in, of which any one will do. Each needs all of its keys."""
        schemes = mapping(mapping(self.document.get("components")).get("securitySchemes"))
        found = []
        for way in listed(self.details.get("security", self.document.get("security")))[:20]:
            keys = (_key(str(name), followed(schemes.get(name), self.document)) for name in mapping(way))
            found.append(list({key.place: key for key in keys if key}.values()))
        return [keys for keys in found if keys]

    def _secrets(self, given: str | Mapping[str, str]) -> list[Json]:
        if isinstance(given, str):
            return [self.sign_ins[0][0].settings(given) if self.sign_ins else {"secret": given}]

        def fit(keys: list[Key]) -> tuple[bool, int]:
            return all(key.name in given for key in keys), sum(key.name in given for key in keys)

        return [key.settings(given[key.name]) for key in max(self.sign_ins, key=fit, default=[]) if key.name in given]


@dataclass(frozen=True)
class Api:
    title: str
    base_url: str
    operations: list[Operation]

    @property
    def keys(self) -> list[Key]:
        return list(dict.fromkeys(key for one in self.operations for keys in one.sign_ins for key in keys))


def read_openapi(content: bytes) -> Api:
    document = _parsed(content)
    if "swagger" in document:
        raise ToolError("This is Swagger 2.0. Convert it to OpenAPI 3 first, as the Swagger Editor can.")
    if not (isinstance(version := document.get("openapi"), str | float) and str(version).startswith("3.")):
        raise ToolError("This is not an OpenAPI 3 description: it has no “openapi: 3…” line. Is it the right file?")
    operations = []
    for path, item in mapping(document.get("paths")).items():
        item = followed(item, document)
        for method in (method for method in _METHODS if isinstance(item.get(method), dict)):
            parameters = [*listed(item.get("parameters")), *listed(item[method].get("parameters"))]
            path = "/" + words(path, 1_000).removeprefix("/")
            operations.append(Operation(method.upper(), path, {**item[method], "parameters": parameters}, document))
    if not 0 < len(operations) <= MOST_OPERATIONS:
        raise ToolError(f"This description has {len(operations):,} operations. It needs from 1 to {MOST_OPERATIONS:,}.")
    server = mapping(next(iter(listed(document.get("servers"))), None))
    variables = mapping(server.get("variables"))

    def default(slot: re.Match[str]) -> str:
        value = mapping(variables.get(slot[1])).get("default")
        return str(value) if isinstance(value, str | int) else slot[0]

    title = words(mapping(document.get("info")).get("title"), 60) or "API"
    return Api(title, SLOT.sub(default, words(server.get("url"), 1_000)), operations)


def _key(name: str, scheme: Json) -> Key | None:
    """A token that was got through OAuth is a bearer token too. A client certificate cannot be sent."""
    if scheme.get("type") == "apiKey":
        field = words(scheme.get("name"), 100)
        return Key(name, scheme["in"], field) if field and scheme.get("in") in ("header", "query", "cookie") else None
    if scheme.get("type") == "mutualTLS":
        return None
    return Key(name, "basic" if str(scheme.get("scheme")).lower() == "basic" else "bearer")


def _parsed(content: bytes) -> Json:
    text = decoded(content[: LARGEST_JSON + 1], None)
    is_json = text.lstrip().startswith("{")
    if len(content) > (LARGEST_JSON if is_json else LARGEST_YAML):
        raise ToolError("An OpenAPI file can be 20 MB as JSON, or 4 MB as YAML. Cut out the operations that you need.")
    try:
        return mapping(json.loads(text) if is_json else yaml.load(text, Loader=_Loader))
    except json.JSONDecodeError as error:
        raise ToolError(f"Line {error.lineno} is not valid JSON: {error.msg}. Mend it, and try again.") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"Line {mark.line + 1}" if mark else "The file"
        raise ToolError(f"{where} is not valid YAML or JSON. Mend it, and try again.") from None


class _Loader(yaml.SafeLoader):
    """OpenAPI's YAML is 1.2, in which `no`, `on` and dates are text."""

    def flatten_mapping(self, node: Any) -> None:
        super().flatten_mapping(node)
        node.value = list({id(key): (key, value) for key, value in node.value}.values())  # Merges can double for ever.


_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)
_Loader.add_constructor(
    "tag:yaml.org,2002:bool", lambda loader, node: {"true": True, "false": False}.get(node.value.lower(), node.value)
)
