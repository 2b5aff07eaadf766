"""An imported operation sends what its description asks for."""

import email
import json
from urllib.parse import unquote

import pytest

from engine.errors import UserError
from tests.support.service import Service, answer
from tests.support.stand_in import Raw
from tool_library.openapi import read_openapi

TEXT = {"type": "string"}
LIST = {"type": "array", "items": TEXT}
SIZE = {"type": "object", "properties": {"w": {"type": "integer"}, "h": {"type": "integer"}}}
VALUES = [(TEXT, "oak"), (LIST, ["oak", "ash"]), (SIZE, {"w": 2, "h": 3})]
SCHEMES = {
    "token": {"type": "http", "scheme": "bearer"},
    "app": {"type": "apiKey", "in": "header", "name": "X-App"},
    "key": {"type": "apiKey", "in": "query", "name": "key"},
    "visit": {"type": "apiKey", "in": "cookie", "name": "visit"},
}


@pytest.fixture
def imported(service):
    def tool(path="/planks", secret=None, **operation):
        document = {
            "openapi": "3.1.0",
            "paths": {path: {"post": operation}},
            "components": {"securitySchemes": SCHEMES},
        }
        return read_openapi(json.dumps(document).encode()).operations[0].tool(service.url, secret)

    return tool


@pytest.fixture
def sent(bench, service):
    def request(use, /, **args):
        before, observation = len(service.requests), bench.call(use, **args)
        assert len(service.requests) > before, observation.text
        return service.requests[-1]

    return request


def body(media_type, schema, **more):
    return {"content": {media_type: {"schema": schema, **more}}}


@pytest.mark.parametrize(
    ("place", "style", "explode", "written"),
    [
        ("query", None, None, ["v=oak", "v=oak&v=ash", "w=2&h=3"]),
        ("query", "form", False, ["v=oak", "v=oak,ash", "v=w,2,h,3"]),
        ("query", "spaceDelimited", None, ["v=oak", "v=oak%20ash", "v=w%202%20h%203"]),
        ("query", "pipeDelimited", False, ["v=oak", "v=oak%7Cash", "v=w%7C2%7Ch%7C3"]),
        ("query", "deepObject", True, ["v=oak", "v%5B0%5D=oak&v%5B1%5D=ash", "v%5Bw%5D=2&v%5Bh%5D=3"]),
        ("path", None, None, ["oak", "oak,ash", "w,2,h,3"]),
        ("path", "simple", True, ["oak", "oak,ash", "w=2,h=3"]),
        ("path", "label", False, [".oak", ".oak,ash", ".w,2,h,3"]),
        ("path", "label", True, [".oak", ".oak.ash", ".w=2.h=3"]),
        ("path", "matrix", False, [";v=oak", ";v=oak,ash", ";v=w,2,h,3"]),
        ("path", "matrix", True, [";v=oak", ";v=oak;v=ash", ";w=2;h=3"]),
        ("header", None, None, ["oak", "oak,ash", "w,2,h,3"]),
        ("header", "simple", True, ["oak", "oak,ash", "w=2,h=3"]),
        ("cookie", "form", False, ["v=oak", "v=oak,ash", "v=w,2,h,3"]),
    ],
)
def test_each_style_is_written_as_the_specification_shows(imported, sent, place, style, explode, written):
    for (schema, value), wanted in zip(VALUES, written, strict=True):
        parameter = {"name": "v", "in": place, "style": style, "explode": explode, "schema": schema}

        asked = sent(imported("/{v}" if place == "path" else "/planks", parameters=[parameter]), v=value)

        found = {"query": asked.raw_query, "path": asked.path[1:], "header": asked.headers.get("v")}
        assert found.get(place, asked.headers.get("cookie")) == wanted


def test_a_value_cannot_pass_for_a_delimiter_or_another_parameter(imported, sent, bench, service):
    bench.inventory.connections.set_secret("Key", "key-value", service.url)
    parameters = [
        {"name": "woods", "in": "query", "explode": False, "schema": LIST},
        {"name": "size", "in": "query", "schema": SIZE},
    ]
    use = imported(parameters=parameters, security=[{"key": []}], secret="Key")
    use["url"] += "?yard=north"

    assert sent(use, woods=["a,b", "c&d=é"]).raw_query == "yard=north&key=key-value&woods=a%2Cb,c%26d%3D%C3%A9"
    assert all("cannot be set through size" in bench.call(use, size={name: "x"}).text for name in ("yard", "key"))
    dotted = imported("/{v}", parameters=[{"name": "v", "in": "path", "style": "label", "schema": TEXT}])
    assert "cannot be part of an address" in bench.call(dotted, v=".").text


def test_a_parameter_can_be_json_or_share_its_name_with_one_in_the_path(imported, sent):
    parameters = [
        {"name": "id", "in": "path", "schema": TEXT},
        {"name": "id", "in": "query", "content": {"application/json": {"schema": LIST}}},
    ]

    asked = sent(imported("/planks/{id}", parameters=parameters), id="7", id_2=["oak"])

    assert (asked.path, asked.query) == ("/planks/7", {"id": '["oak"]'})


@pytest.mark.parametrize(
    ("offered", "args", "media_type", "content"),
    [
        (["application/merge-patch+json"], {"w": 2}, "application/merge-patch+json", '{"w":2}'),
        (["application/xml", "text/json", "application/json"], {"w": 2}, "application/json", '{"w":2}'),
        (["application/*+json"], {"w": 2}, "application/json", '{"w":2}'),
        (["*/*"], {"w": 2}, "application/json", '{"w":2}'),
        (["application/xml"], {"body": "<w>2</w>"}, "application/xml", "<w>2</w>"),
        (["application/x-ndjson"], {"body": "{}\n{}\n"}, "application/x-ndjson", "{}\n{}\n"),
        (["text/csv; charset=utf-8"], {"body": "é,2"}, "text/csv; charset=utf-8", "é,2"),
        (["application/x-www-form-urlencoded"], {"w": 2, "h": 3}, "application/x-www-form-urlencoded", "w=2&h=3"),
    ],
)
def test_a_body_goes_in_a_media_type_that_the_service_takes(imported, sent, offered, args, media_type, content):
    asked = sent(imported(requestBody={"content": {name: {"schema": SIZE} for name in offered}}), **args)

    assert (asked.headers["content-type"], asked.body.decode()) == (media_type, content)


def test_a_form_follows_its_encoding(imported, sent):
    schema = {"properties": {"size": {"type": "object"}, "woods": LIST, "note": SIZE}}
    encoding = {"size": {"style": "deepObject"}, "woods": {"explode": False}}
    use = imported(requestBody=body("application/x-www-form-urlencoded", schema, encoding=encoding))

    asked = sent(use, size={"cuts": [{"w": 2}]}, woods=["oak", "ash"], note={"w": 1})

    assert unquote(asked.body.decode()) == 'note={"w":+1}&size[cuts][0][w]=2&woods=oak,ash'


def test_a_multipart_form_has_a_part_for_each_item_and_names_its_files(imported, sent):
    schema = {"properties": {"woods": LIST, "size": SIZE, "plan": {"type": "string", "format": "binary"}}}
    use = imported(requestBody=body("multipart/form-data", schema, encoding={"plan": {"contentType": "text/csv"}}))

    asked = sent(use, woods=["oak", "ash"], size={"w": 2}, plan="a,b")

    parts = email.message_from_bytes(f"Content-Type: {asked.headers['content-type']}\n\n".encode() + asked.body)
    assert [(part.get_filename(), part["content-type"], part.get_payload()) for part in parts.get_payload()] == [
        (None, None, "oak"),
        (None, None, "ash"),
        (None, "application/json", '{"w": 2}'),
        ("plan", "text/csv", "a,b"),
    ]


def test_json_is_asked_for_where_there_is_a_choice(imported, sent):
    responses = {"200": {"content": {"application/xml": {}, "application/vnd.yard+json": {}}}}

    assert sent(imported(responses=responses)).headers["accept"] == "application/vnd.yard+json"


def test_every_key_that_is_required_is_sent_and_struck_out(imported, sent, bench, service):
    secrets = {name: name.title() for name in SCHEMES}
    for name in secrets.values():
        bench.inventory.connections.set_secret(name, f"{name}-value", service.url)
    parameters = [{"name": "x-app", "in": "header", "required": True}, {"name": "shop", "in": "cookie"}]
    security = [{"token": []}, {"app": [], "key": [], "visit": []}]
    use = imported(parameters=parameters, security=security, secret={**secrets})
    service.routes["/planks"] = lambda asked: answer([asked.headers, asked.query])

    asked = sent(use, shop="a; visit=b")

    assert (asked.headers["x-app"], asked.query) == ("App-value", {"key": "Key-value"})
    assert (asked.headers["cookie"], "authorization" in asked.headers) == (
        "shop=a%3B%20visit%3Db; visit=Visit-value",
        False,
    )
    assert "-value" not in bench.call(use).text
    only_token = imported(security=security[::-1], secret={"token": "Token", "app": "App"})
    assert (only_token["secret"], "more_secrets" in only_token) == ("Token", False)

    service.routes["/planks"] = Raw(b"", 307, {"location": "/moved"})
    assert sent(use).headers["cookie"] == "visit=Visit-value"
    with Service() as other:
        bench.inventory.connections.allow(other.url)
        service.routes["/planks"] = Raw(b"", 307, {"location": f"{other.url}/moved"})
        bench.call(use)
    assert ["-value" in str(asked) for asked in other.requests] == [False]

    bench.inventory.connections.set_secret("Visit", "Visit-value", "https://shop.example")
    assert "only for https://shop.example" in bench.call(use).text
    with pytest.raises(UserError, match="Two secrets are sent in the same place"):
        bench.tools({**use, "more_secrets": [{"secret": "Key", "secret_as": "header", "secret_field": "x-app"}]})


@pytest.mark.parametrize(
    ("form", "content"),
    [("json", b'{"cuts":["a","b"]}'), ("form", b"cuts=a&cuts=b"), ("multipart", b'name="cuts"\r\n\r\na,b\r\n')],
)
def test_a_tool_with_no_styles_sends_lists_by_commas_and_objects_as_json(sent, service, form, content):
    parameters = [
        {"name": "at", "type": LIST},
        {"name": "size", "type": SIZE},
        {"name": "woods", "type": LIST, "joined": True},
        {"name": "cuts", "type": LIST, "where": "body"},
    ]
    use = {"use": "http", "method": "POST", "url": f"{service.url}/{{at}}", "parameters": parameters, "body": form}

    asked = sent(use, at=["a", "b"], size={"w": 2}, woods=["oak", "ash"], cuts=["a", "b"])

    assert (asked.path, asked.raw_query) == ("/a%2Cb", "size=%7B%22w%22%3A+2%7D&woods=oak%2Cash")
    assert content in asked.body
