"""An OpenAPI operation's parameters, body and media types, as the settings of an HTTP tool."""

import re
from collections.abc import Collection
from typing import Any, get_args

from engine.tool import Json
from tool_library.support.http_parts import MEDIA_TYPE, SLOT, is_json
from tool_library.support.schemas import Argument, arguments_in, fields_of, followed, listed, mapping, plain, words
from tool_library.support.styles import Style

_JSON = "application/json"
_SET_ELSEWHERE = ("accept", "content-type", "authorization", "host", "content-length")
_USUAL_STYLES = {"path": "simple", "query": "form", "header": "simple", "cookie": "form"}
_SCALARS = ("string", "integer", "number", "boolean")


def parameters_of(path: str, details: Json, document: Json, keys: Collection[tuple[str, str]]) -> list[Json]:
    """`keys` are the places that secrets go in, which are not the model's to fill."""
    given = (followed(parameter, document) for parameter in listed(details.get("parameters")))
    by_place = {(words(parameter.get("name"), 100), words(parameter.get("in"), 10)): parameter for parameter in given}
    for slot in SLOT.findall(path):
        by_place.setdefault((slot, "path"), {"schema": {"type": "string"}})
    found = []
    for (name, place), parameter in by_place.items():
        key = name.lower() if place == "header" else name
        is_ours = (place, key) in keys or (place == "header" and key in _SET_ELSEWHERE)
        if name and place in _USUAL_STYLES and not is_ours:
            media_type, media = next(iter(mapping(parameter.get("content")).items()), (None, parameter))
            schema = plain(mapping(media).get("schema") or {"type": "string"}, document)
            required = place == "path" or parameter.get("required") is True
            is_plain = place == "path" or (place == "query" and (name, "path") not in by_place)
            entry = _parameter(Argument(name, schema, required), "address" if is_plain else place)
            entry |= {"description": text} if (text := words(parameter.get("description"), 400)) else {}
            found.append(entry | (_labelled(media_type) if media_type else _style(parameter, schema, place)))
    return found


def body_of(details: Json, document: Json) -> tuple[str, list[Json], Json]:
    """Its form, its parameters, and the header that names its media type where the form does not."""
    body = followed(details.get("requestBody"), document)
    offered = {words(name, 200): mapping(media) for name, media in mapping(body.get("content")).items()}
    if not offered:
        return "json", [], {}
    forms = {name: _form_of(_bare(name), plain(media.get("schema"), document)) for name, media in offered.items()}
    order = ["json", "form", "multipart", "text"]
    name = min(offered, key=lambda name: (order.index(forms[name]), _bare(name) != _JSON, "*" in name))
    form, media = forms[name], offered[name]
    schema = plain(media.get("schema"), document)
    if form == "text":
        name = name if _is_definite(name) else "text/plain" if name.startswith("text/") else "application/octet-stream"
        fields = ", ".join(field.name for field in arguments_in(schema))
        about = f"{schema.get('description', '')} Written as {_bare(name)}{f', with: {fields}' if fields else ''}."
        whole = Argument("body", {"type": "string", "description": words(about, 1_000)}, required=True)
        return form, [_parameter(whole, "whole_body")], {"Content-Type": name}
    headers = {"Content-Type": name} if form == "json" and name != _JSON and _is_definite(name) else {}
    if "properties" not in schema:
        return form, [_parameter(Argument("body", schema, body.get("required") is True), "whole_body")], headers
    encodings, raw = mapping(media.get("encoding")), fields_of(media.get("schema"), document)
    parameters = [
        _parameter(field, "body")
        | _encoding(form, field.schema, mapping(encodings.get(field.name)))
        | ({"file": True} if form == "multipart" and _is_file(raw.get(field.name), document) else {})
        for field in arguments_in(schema)
    ]
    return form, parameters, headers


def accept_of(details: Json, document: Json) -> Json:
    """Asks for JSON where there is a choice, or where it has a name of the service's own."""
    responses = (one for status, one in mapping(details.get("responses")).items() if str(status).startswith("2"))
    offered = {words(name, 200): None for one in responses for name in mapping(followed(one, document).get("content"))}
    usable = [name for name in offered if is_json(_bare(name)) and _is_definite(name)]
    if not usable or list(map(_bare, offered)) == [_JSON]:
        return {}
    return {"Accept": min(usable, key=lambda name: _bare(name) != _JSON)}


def _parameter(argument: Argument, where: str) -> Json:
    shape = {key: value for key, value in argument.schema.items() if key != "description"}
    entry = {
        "name": argument.name[:100] or "value",
        "type": shape["type"] if shape.keys() == {"type"} and shape["type"] in _SCALARS else shape,
        "required": argument.required,
        "where": where,
    }
    return entry | ({"description": argument.schema["description"]} if "description" in argument.schema else {})


def _style(given: Json, schema: Json, place: str) -> Json:
    style = given["style"] if given.get("style") in get_args(Style) else _USUAL_STYLES[place]
    if schema.get("type") in _SCALARS and style not in ("label", "matrix"):  # Every other style writes these alike.
        return {}
    explode = given["explode"] if isinstance(given.get("explode"), bool) else style == "form"
    return {"style": style, **({"explode": True} if explode else {})}


def _encoding(form: str, schema: Json, given: Json) -> Json:
    """How one field of a form is written."""
    media_type = _labelled(words(given.get("contentType"), 200).partition(",")[0])
    if form == "form":
        return _style(given, schema, "query") if given.keys() & {"style", "explode"} else media_type
    if form != "multipart":
        return {}
    repeats = schema.get("type") in ("array", "object") and given.get("explode") is not False
    return media_type | ({"explode": True} if repeats else {})


def _is_file(schema: Any, document: Json) -> bool:
    schema = followed(schema, document)
    shapes = [schema, *(followed(one, document) for one in listed(schema.get("anyOf") or schema.get("oneOf")))]
    items = (followed(shape.get("items", shape), document) for shape in shapes)
    return any(item.get("format") == "binary" or "contentMediaType" in item for item in items)


def _form_of(media_type: str, schema: Json) -> str:
    if is_json(media_type) or (media_type in ("*/*", "application/*") and schema.get("type") in ("object", "array")):
        return "json"
    if media_type == "application/x-www-form-urlencoded":
        return "form"
    return "multipart" if media_type.startswith("multipart/") else "text"


def _labelled(media_type: Any) -> Json:
    return {"media_type": _bare(str(media_type))} if _is_definite(str(media_type)) else {}


def _bare(media_type: str) -> str:
    return media_type.partition(";")[0].strip().lower()


def _is_definite(media_type: str) -> bool:
    return media_type.isascii() and bool(re.match(MEDIA_TYPE, _bare(media_type)))
