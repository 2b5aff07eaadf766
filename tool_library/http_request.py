"""A tool that calls one operation of a web service."""

import json
import re
from typing import TYPE_CHECKING, Annotated, Any, Literal
from urllib.parse import parse_qsl, quote, urlsplit

from pydantic import AfterValidator, Field, StringConstraints, field_validator, model_validator

from engine.tool import Connections, Json, Options, Result, Supplies, Tool, ToolError, ToolKind, one_line
from tool_library.support.schemas import Argument, object_of, plain
from tool_library.support.secrets import HEADER_NAME, WithSecret, struck_out

if TYPE_CHECKING:
    from tool_library.support.web import Reply

Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"]
SLOT = re.compile(r"\{([^{}]+)\}")
_SECRET_NAME = re.compile(
    r"(x[-_])?(api[-_]?key|(access[-_]?|auth[-_]?)?token|authorization|password|secret|cookie)", re.I
)
_USE_A_SECRET = "looks like a key, and would be shown in logs and exports. Take it out, and use a secret"


def _checked_url(url: str) -> str:
    parts = urlsplit(url := url.strip())
    if re.search(r"[\s\0-\x1f]", url):
        raise ValueError("an address cannot hold a space. Write {order_id} for a parameter, and %20 elsewhere")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("it should be a whole web address, such as https://api.example.com/orders/{id}")
    if re.search(r"[{}\\]", parts.netloc):
        raise ValueError("a parameter cannot be part of the host's name")
    for name, value in [*parse_qsl(parts.query), ("password", parts.username or parts.password or "")]:
        if value and _SECRET_NAME.fullmatch(name) and not SLOT.fullmatch(value):
            raise ValueError(f"its {name} {_USE_A_SECRET}")
    return url


Address = Annotated[str, StringConstraints(max_length=2_000), AfterValidator(_checked_url)]


class Parameter(Options):
    name: str = Field(min_length=1, max_length=100)
    type: Literal["string", "integer", "number", "boolean"] | Json = "string"
    """A word, or a JSON schema."""
    description: str = Field(default="", max_length=2_000)
    required: bool = True
    where: Literal["address", "header", "body", "whole_body"] = "address"
    """In the address, it fills `{name}` if that is there, and is otherwise added after the `?`."""
    joined: bool = False
    """A list is sent as a,b,c, rather than as one parameter for each item."""


class Request(WithSecret):
    method: Method = "GET"
    url: Address
    parameters: tuple[Parameter, ...] = Field(default=(), max_length=200)
    headers: dict[Annotated[str, StringConstraints(pattern=HEADER_NAME)], str] = Field(default_factory=dict)
    body: Literal["json", "form", "multipart", "text"] = "json"
    keep: str = Field(default="", max_length=500)
    """A JMESPath expression, such as `data.items[].name`."""

    @field_validator("method", mode="before")
    @classmethod
    def _in_capitals(cls, method: Any) -> Any:
        return method.upper() if isinstance(method, str) else method

    @model_validator(mode="after")
    def _fits_together(self) -> "Request":
        filled = {parameter.name for parameter in self.parameters if parameter.where == "address"}
        for slot in set(SLOT.findall(self.url)) - filled:
            raise ValueError(f"the address has {{{slot}}}, so add a parameter called {slot} that goes in the address")
        for name in filter(_SECRET_NAME.fullmatch, self.headers):
            raise ValueError(f"the header {name} {_USE_A_SECRET}")
        for name in [*self.headers, *(parameter.name for parameter in self.parameters if parameter.where == "header")]:
            if name.lower() in ("host", "content-length", "transfer-encoding") or not re.match(HEADER_NAME, name):
                raise ValueError(f"“{name}” cannot be set as a header")
        return self


def _build(request: Request, supplies: Supplies) -> Tool:
    slots = SLOT.findall(request.url)
    schema, names = object_of(
        Argument(p.name, _schema(p), p.required or (p.where == "address" and p.name in slots))
        for p in request.parameters
    )
    keep = _compiled(request.keep)

    async def call(given: Json) -> Result:
        values = [
            (parameter, given[name]) for parameter, name in zip(request.parameters, names, strict=True) if name in given
        ]
        try:
            reply = await _send(request, values, supplies.connections)
            return _result(reply, keep, supplies.connections)
        except ToolError as error:
            raise ToolError(struck_out(str(error), supplies.connections)) from None

    description = f"Calls {request.method} {request.url.partition('?')[0]}"
    return Tool(description, schema, call, seconds=45, changes_world=request.method not in ("GET", "HEAD"))


def _schema(parameter: Parameter) -> Json:
    shape = parameter.type if isinstance(parameter.type, dict) else {"type": parameter.type}
    return plain({**shape, **({"description": parameter.description} if parameter.description else {})})


def _compiled(keep: str) -> Any:
    if not keep.strip():
        return None
    import jmespath

    try:
        return jmespath.compile(
            re.sub(r"^\$\.?|\.(\d+)\b(?![^`]*`)", lambda found: f"[{found[1]}]" if found[1] else "", keep.strip())
        )
    except (jmespath.exceptions.JMESPathError, RecursionError):
        raise ToolError(
            f"“{keep}” is not a path into a reply. Write it like data.price or items[0].name, "
            "with double quotes round a name that is not plain English letters."
        ) from None


async def _send(request: Request, values: list[tuple[Parameter, Any]], connections: Connections) -> "Reply":
    import httpx2

    from tool_library.support import web

    def at(where: str) -> Json:
        return {p.name: _as_text(value) if p.joined else value for p, value in values if p.where == where}

    in_address = at("address")
    url = httpx2.URL(SLOT.sub(lambda slot: _in_slot(in_address[slot[1]]), request.url))
    private, secret_query = request.credentials(request.url, connections)
    query = {name: _flat(value) for name, value in in_address.items() if name not in SLOT.findall(request.url)}
    headers = {**request.headers, **{name: _as_text(value) for name, value in at("header").items()}}
    if not all(re.fullmatch(r"[ -~]*", value) for value in headers.values()):
        raise ToolError("A header can hold only Latin letters, digits and punctuation, on one line.")
    has_body = any(parameter.where in ("body", "whole_body") for parameter in request.parameters)
    body = _body(request.body, next(iter(at("whole_body").values()), at("body"))) if has_body else {}
    url = url.copy_merge_params({**query, **secret_query}) if query or secret_query else url
    return await web.send(request.method, url, connections.services.allowed_hosts, private, headers=headers, **body)


def _body(form: str, value: Any) -> Json:
    if form == "json":
        return {"json": value}
    if form == "text" or not isinstance(value, dict):
        return {"content": _as_text(value)}
    if form == "form":
        return {"data": {name: _flat(item) for name, item in value.items()}}
    return {"files": {name: (None, _as_text(item)) for name, item in value.items()}}


def _in_slot(value: Any) -> str:
    if _as_text(value) in ("", ".", ".."):  # These would lead to another operation.
        raise ToolError(f"“{value}” cannot be part of an address. Give a real value.")
    return quote(_as_text(value), safe="")


def _flat(value: Any) -> str | list[str]:
    return list(map(_as_text, value)) if isinstance(value, list) else _as_text(value)


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_as_text, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _result(reply: "Reply", keep: Any, connections: Connections) -> Result:
    data = reply.data
    text = struck_out(reply.text if data is None else json.dumps(data, ensure_ascii=False), connections)
    if data is None and "html" in reply.media_type:
        from tool_library.documents.web.page import read_html
        from tool_library.documents.writer import as_text

        text = as_text(read_html(text)[1].blocks)
    if not reply.ok:
        raise reply.failure(reply.url.netloc.decode(), text)
    if not text.strip():
        return Result(f"Done. The service answered {reply.status}, with no content.", is_empty=True)
    if "\0" in text:
        return Result(f"The service answered with {reply.media_type or 'a file'}, which is not text.")
    if keep is None:
        return Result(text)
    kept = None if data is None else keep.search(data)
    if kept is None:
        raise ToolError(f"The call was made, but its reply has nothing at {keep.expression}: {one_line(text, 1000)}")
    return Result(struck_out(kept if isinstance(kept, str) else json.dumps(kept, ensure_ascii=False), connections))


HTTP = ToolKind(
    id="http",
    title="Web service (HTTP)",
    summary="Calls one address of your own service, with parameters that the model fills in.",
    build=_build,
    options=Request,
    touches="network",
    shelf="own",
)
