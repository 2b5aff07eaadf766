"""An HTTP tool's parameters, and how their values become a request's address, headers and body."""

import json
import re
from collections.abc import Collection, Sequence
from typing import Any, Literal
from urllib.parse import unquote, urlencode

from pydantic import Field

from engine.tool import Json, Options, ToolError
from tool_library.support.styles import Style, as_pairs, as_text, as_word, escaped

SLOT = re.compile(r"\{([^{}]+)\}")
MEDIA_TYPE = r"^[\w.+-]{1,100}/[\w.+-]{1,100}$"
Body = Literal["json", "form", "multipart", "text"]


class Parameter(Options):
    name: str = Field(min_length=1, max_length=100)
    type: Literal["string", "integer", "number", "boolean"] | Json = "string"
    """A word, or a JSON schema."""
    description: str = Field(default="", max_length=2_000)
    required: bool = True
    where: Literal["address", "query", "header", "cookie", "body", "whole_body"] = "address"
    """In the address, it fills `{name}` if that is there, and otherwise goes after the `?`, as `query` always does."""
    joined: bool = False
    """A list is sent as a,b,c, rather than as one parameter for each item."""
    style: Style | None = None
    """As in OpenAPI. Without one, an object is sent as JSON."""
    explode: bool = False
    """With a style: each item of a list, or field of an object, is written by itself."""
    media_type: str | None = Field(default=None, pattern=MEDIA_TYPE)
    """The value is written whole, as this. A part of a multipart form is also labelled with it."""
    file: bool = False
    """In a multipart form, the value is the content of a file."""

    def written(self, value: Any) -> Any:
        if self.media_type and is_json(self.media_type) and not (self.file and isinstance(value, str)):
            return json.dumps(value, ensure_ascii=False)
        return as_text(value) if self.joined else value


Values = Sequence[tuple[Parameter, Any]]


def is_json(media_type: str) -> bool:
    return bool(re.search(r"[/+](x-)?json$|/x-amz-json", media_type))


def at(values: Values, *places: str) -> Values:
    return [(parameter, value) for parameter, value in values if parameter.where in places]


def filled(url: str, values: Values) -> str:
    slots = {parameter.name: (parameter, value) for parameter, value in at(values, "address")}

    def fill(slot: re.Match[str]) -> str:
        parameter, value = slots[slot[1]]
        text = as_word(slot[1], value, parameter.style, parameter.explode) if parameter.style else escaped(value)
        if text in ("", ".", ".."):  # These would lead to another operation.
            raise ToolError(f"“{value}” cannot be part of an address. Give a real value.")
        return text

    return SLOT.sub(fill, url)


def after_the_mark(url: str, values: Values) -> Values:
    slots = SLOT.findall(url)
    return [(p, value) for p, value in at(values, "address", "query") if p.where == "query" or p.name not in slots]


def unstyled(values: Values) -> Json:
    return {
        parameter.name: list(map(as_text, value)) if isinstance(value, list) else as_text(value)
        for parameter, value in values
        if not parameter.style
    }


def styled(values: Values, taken: Collection[str] = ()) -> list[str]:
    """Each as `name=value`. The model names an object's fields, so none may pass for one of `taken`."""
    pairs = []
    for parameter, value in values:
        for key, item in as_pairs(parameter.name, value, parameter.style, parameter.explode) if parameter.style else ():
            if unquote(key) != parameter.name and unquote(key) in taken:
                raise ToolError(f"“{unquote(key)}” cannot be set through {parameter.name}. Leave it out.")
            pairs.append(f"{key}={item}")
    return pairs


def headers(values: Values) -> dict[str, str]:
    return {
        p.name: as_word(p.name, value, p.style, p.explode, as_text) if p.style else as_text(value)
        for p, value in at(values, "header")
    }


def cookies(values: Values, taken: Collection[str]) -> list[str]:
    values = at(values, "cookie")
    return [*(f"{escaped(p.name)}={escaped(value)}" for p, value in values if not p.style), *styled(values, taken)]


def body(form: Body, values: Values) -> tuple[Json, dict[str, str]]:
    """The HTTP client's arguments, and any header that it would not add by itself."""
    fields, wholes = at(values, "body"), at(values, "whole_body")
    whole = wholes[0][1] if wholes else {parameter.name: value for parameter, value in fields}
    if form == "json":
        return {"json": whole}, {}
    if form == "text" or not isinstance(whole, dict):
        return {"content": as_text(whole)}, {}
    if wholes:
        fields = [(wholes[0][0].model_copy(update={"name": name}), value) for name, value in whole.items()]
    if form == "multipart":
        return {"files": [(p.name, part) for p, value in fields for part in _parts(p, value)]}, {}
    content = "&".join(filter(None, [urlencode(unstyled(fields), doseq=True), *styled(fields)]))
    return ({"content": content}, {"Content-Type": "application/x-www-form-urlencoded"}) if content else ({}, {})


def _parts(parameter: Parameter, value: Any) -> list[tuple[str | None, str, str | None]]:
    """Each with its file's name, its content and its media type."""
    items = value if parameter.explode and isinstance(value, list) else [value]
    return [
        (
            parameter.name if parameter.file else None,
            as_text(item),
            parameter.media_type or ("application/json" if parameter.explode and isinstance(item, dict) else None),
        )
        for item in items
    ]
