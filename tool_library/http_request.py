"""A tool that calls one operation of a web service."""

import json
import re
from typing import TYPE_CHECKING, Annotated, Any, Literal
from urllib.parse import parse_qsl, urlsplit

from pydantic import AfterValidator, Field, StringConstraints, field_validator, model_validator

from engine.tool import Json, Reach, Result, Supplies, Tool, ToolAccess, ToolError, ToolKind, one_line
from tool_library.support import http_parts
from tool_library.support.http_parts import SLOT, Body, Parameter, Values
from tool_library.support.schemas import Argument, object_of, plain
from tool_library.support.secrets import HEADER_NAME, WithSecret, struck_out

if TYPE_CHECKING:
    from tool_library.support.web import WebReply

Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"]
MOST_SECRETS = 5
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


class HttpOperation(WithSecret):
    method: Method = "GET"
    url: Address
    parameters: tuple[Parameter, ...] = Field(default=(), max_length=200)
    headers: dict[Annotated[str, StringConstraints(pattern=HEADER_NAME)], str] = Field(default_factory=dict)
    body: Body = "json"
    more_secrets: tuple[WithSecret, ...] = Field(default=(), max_length=MOST_SECRETS - 1)
    """For a service that wants several keys at once."""
    keep: str = Field(default="", max_length=500)
    """A JMESPath expression, such as `data.items[].name`."""

    @property
    def secrets(self) -> list[WithSecret]:
        return [one for one in (self, *self.more_secrets) if one.secret]

    @field_validator("method", mode="before")
    @classmethod
    def _in_capitals(cls, method: Any) -> Any:
        return method.upper() if isinstance(method, str) else method

    @model_validator(mode="after")
    def _fits_together(self) -> "HttpOperation":
        filled = {parameter.name for parameter in self.parameters if parameter.where == "address"}
        for slot in set(SLOT.findall(self.url)) - filled:
            raise ValueError(f"the address has {{{slot}}}, so add a parameter called {slot} that goes in the address")
        for name in filter(_SECRET_NAME.fullmatch, self.headers):
            raise ValueError(f"the header {name} {_USE_A_SECRET}")
        for name in [*self.headers, *(parameter.name for parameter in self.parameters if parameter.where == "header")]:
            if name.lower() in ("host", "content-length", "transfer-encoding") or not re.match(HEADER_NAME, name):
                raise ValueError(f"“{name}” cannot be set as a header")
        if len({one.place for one in self.secrets}) < len(self.secrets):
            raise ValueError("two secrets are sent in the same place. Send one in another way, or under another name")
        return self


def secrets_in(settings: Json) -> list[Json]:
    """Each secret in a tool's settings, with how it is sent."""
    holders = [settings, *(settings.get("more_secrets") or ())]
    return [
        {name: one[name] for name in WithSecret.model_fields if one.get(name)} for one in holders if one.get("secret")
    ]


def holding(secrets: list[Json]) -> Json:
    """The settings that send these secrets."""
    return {**secrets[0], **({"more_secrets": secrets[1:]} if secrets[1:] else {})} if secrets else {}


def _build(request: HttpOperation, supplies: Supplies) -> Tool:
    slots = SLOT.findall(request.url)
    schema, names = object_of(
        Argument(p.name, _schema(p), p.required or (p.where == "address" and p.name in slots))
        for p in request.parameters
    )
    keep = _compiled(request.keep)

    async def call(given: Json) -> Result:
        values = [
            (parameter, parameter.written(given[name]))
            for parameter, name in zip(request.parameters, names, strict=True)
            if name in given
        ]
        try:
            reply = await _send(request, values, supplies.connections)
            return _result(reply, keep, supplies.connections)
        except ToolError as error:
            raise ToolError(struck_out(str(error), supplies.connections)) from None

    description = f"Calls {request.method} {request.url.partition('?')[0]}"
    changes_world, reach = request.method not in ("GET", "HEAD"), Reach(private="results", is_service=True)
    return Tool(description, schema, call, seconds=45, changes_world=changes_world, reach=reach)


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


async def _send(request: HttpOperation, values: Values, connections: ToolAccess) -> "WebReply":
    import httpx2

    from tool_library.support import guard, web

    url = httpx2.URL(http_parts.filled(request.url, values))
    private, secret_query = _credentials(request, values, connections)
    in_query = http_parts.after_the_mark(request.url, values)
    pairs = http_parts.styled(in_query, taken={*url.params, *secret_query})
    if query := {**http_parts.unstyled(in_query), **secret_query}:
        url = url.copy_merge_params(query)
    if pairs:
        url = url.copy_with(query="&".join(filter(None, [url.query.decode(), *pairs])).encode())
    has_body = any(parameter.where in ("body", "whole_body") for parameter in request.parameters)
    body, usual = http_parts.body(request.body, values) if has_body else ({}, {})
    given = {**request.headers, **http_parts.headers(values)}
    if not all(re.fullmatch(r"[ -~]*", value) for value in given.values()):
        raise ToolError("A header can hold only Latin letters, digits and punctuation, on one line.")
    headers = httpx2.Headers(usual)
    headers.update(given)
    # A public service may not lead on to the owner's network, which nobody agreed that this tool could reach.
    hosts = connections.services.allowed_hosts
    allowed = hosts if guard.is_allowed(url, hosts) else []
    return await web.send(request.method, url, allowed, private, headers=headers, **body)


def _credentials(
    request: HttpOperation, values: Values, connections: ToolAccess
) -> tuple[dict[str, str], dict[str, str]]:
    """Headers and query parameters. All cookies share one header, so the model's come along."""
    private: dict[str, str] = {}
    query: dict[str, str] = {}
    cookies = http_parts.cookies(values, taken=[str(one.secret_field) for one in request.secrets])
    for one in request.secrets:
        headers, parameters = one.credentials(request.url, connections)
        cookies += [headers.pop("Cookie")] if "Cookie" in headers else []
        private, query = private | headers, query | parameters
    return private | ({"Cookie": "; ".join(cookies)} if cookies else {}), query


def _result(reply: "WebReply", keep: Any, connections: ToolAccess) -> Result:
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
    options=HttpOperation,
    touches="network",
    shelf="own",
)
