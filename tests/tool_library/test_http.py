"""HTTP tools, made in the form or imported from OpenAPI."""

import json

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import UserError
from engine.tool import ToolError
from tests.support.api_rules import check_tool
from tests.support.service import answer
from tests.support.stand_in import Raw, call
from tool_library.openapi import read_openapi

SECRET = "s3cr3t/value+1"


def http(service, path="/orders", **settings):
    return {"use": "http", "url": service.url + path, **settings}


def test_parameters_go_where_they_belong_and_stay_text(bench, service):
    parameters = [
        {"name": "number"},
        {"name": "page size", "type": "integer"},
        {"name": "X-Trace", "where": "header"},
        {"name": "rush", "type": "boolean", "where": "body"},
        {"name": "note", "where": "body", "required": False},
    ]
    use = http(service, "/orders/{number}?fixed=1", method="post", parameters=parameters)

    bench.call(use, number="../a?b#c", page_size="5", rush="true", **{"X-Trace": "t"})

    [asked] = service.requests
    assert (asked.method, asked.path) == ("POST", "/orders/..%2Fa%3Fb%23c")
    assert (asked.query, asked.headers["x-trace"]) == ({"fixed": "1", "page size": "5"}, "t")
    assert json.loads(asked.body) == {"rush": True}
    assert not bench.call(use, number="..", page_size=1, rush=True, **{"X-Trace": "t"}).ok
    assert not bench.call(use, number="1", page_size=1, rush=True, **{"X-Trace": "t\r\nEvil: 1"}).ok
    assert len(service.requests) == 1


@pytest.mark.parametrize(
    ("reply", "keep", "words"),
    [
        ({"data": {"items": [{"name": "北京"}, {"name": "b"}]}}, "data.items[].name", '["北京", "b"]'),
        ({"data": [{"name": "a"}]}, "$.data.0.name", "a"),
        ({"other": 1}, "data", 'The call was made, but its reply has nothing at data: {"other": 1}'),
        (Raw(b"", 204), "", "Done. The service answered 204, with no content."),
        (answer({"error": "No such order"}, 404), "", '404 Not Found. {"error": "No such order"}'),
    ],
)
def test_the_chosen_part_of_the_reply_is_kept(bench, service, reply, keep, words):
    service.routes["/orders"] = reply

    assert bench.call(http(service, keep=keep)).text.endswith(words)


@pytest.mark.parametrize("how", ["bearer", "basic", "header", "query"])
@pytest.mark.parametrize("status", [200, 401])
def test_a_secret_is_sent_but_never_logged(run, workspace, service, stand_in, how, status):
    service.routes["/orders"] = lambda asked: answer([asked.headers, asked.query], status)
    workspace.inventory.connections.set_secret("Shop", SECRET, service.url)
    use = http(service, name="orders", secret="Shop", secret_as=how, secret_field="key")

    finished = run(call("orders"), "Done.", tools=[use])

    assert "[secret]" in finished.of("observation")[0].text
    assert "s3cr3t" not in f"{finished.events} {stand_in.requests}"


def test_a_secret_goes_only_to_its_own_address(bench, service):
    bench.inventory.connections.set_secret("Shop", SECRET, "https://shop.example")

    assert "only for https://shop.example" in bench.call(http(service, secret="Shop")).text
    assert "is not set" in bench.call(http(service, secret="Other")).text
    assert service.requests == []


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"url": "shop"}, "whole web address"),
        ({"url": "https://{host}/a", "parameters": [{"name": "host"}]}, "part of the host"),
        ({"url": "https://shop.example/{id}"}, "add a parameter called id"),
        ({"url": "https://shop.example/?api_key=abc"}, "use a secret"),
        ({"url": "https://shop.example/", "headers": {"Authorization": "Bearer abc"}}, "use a secret"),
        ({"url": "https://shop.example/", "keep": "a..b"}, "not a path"),
    ],
)
def test_a_wrong_form_is_explained(bench, settings, message):
    with pytest.raises(UserError, match=message):
        bench.tools({"use": "http", **settings})


def test_every_sample_description_imports_with_schemas_that_claude_accepts(run, outside_data, service, stand_in):
    paths = list((outside_data / "openapi").iterdir())
    for path in paths:
        tools = [operation.tool(service.url) for operation in read_openapi(path.read_bytes()).operations]

        assert run("Done.", tools=tools).end.reason == "answered"
        for tool in stand_in.requests[-1]["tools"]:
            jsonschema.Draft202012Validator.check_schema(tool["input_schema"])
        assert '"$ref"' not in json.dumps(stand_in.requests[-1]["tools"])
    assert len(paths) == 4


def test_an_imported_operation_makes_the_call_that_was_described(bench, outside_data, service):
    api = read_openapi((outside_data / "openapi" / "petstore_3.0.json").read_bytes())
    tools = {operation.name: operation.tool(service.url, "Pets") for operation in api.operations}
    bench.inventory.connections.set_secret("Pets", SECRET, service.url)

    bench.call(tools["getPetById"], petId=7)
    bench.call(tools["addPet"], name="Rex", photoUrls=[], category={"name": "Dogs"})

    got, added = service.requests
    assert (got.path, got.headers["api_key"]) == ("/pet/7", SECRET)
    assert json.loads(added.body) == {"name": "Rex", "photoUrls": [], "category": {"name": "Dogs"}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"swagger": "2.0"}', "Swagger 2.0"),
        (b"name: An agent", "not an OpenAPI 3"),
        (b'{"openapi": "3.0.0",\n', "Line 2 is not valid JSON"),
        (b"openapi: 3.1.0\npaths: {}", "0 operations"),
    ],
)
def test_other_files_are_refused(content, message):
    with pytest.raises(ToolError, match=message):
        read_openapi(content)


_KEYS = st.sampled_from(["type", "properties", "items", "allOf", "oneOf", "enum", "required", "$ref", "a b", "const"])
_LEAVES = st.sampled_from(["object", "array", "string", "null", "#/s", "#/none", "a b", 1, True, None])
_SCHEMAS = st.recursive(
    _LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner), max_leaves=15
)


@settings(max_examples=150)
@given(schema=_SCHEMAS)
def test_any_schema_however_wrong_gives_a_valid_tool(bench, schema):
    body = {"content": {"application/json": {"schema": {"$ref": "#/s"}}}}
    document = {"openapi": "3.1.0", "s": schema, "paths": {"/a": {"post": {"requestBody": body}}}}

    [operation] = read_openapi(json.dumps(document).encode()).operations
    [tool] = bench.tools(operation.tool("https://shop.example"))

    jsonschema.Draft202012Validator.check_schema(tool.info.parameters)
    assert check_tool({"input_schema": tool.info.parameters}) is None
