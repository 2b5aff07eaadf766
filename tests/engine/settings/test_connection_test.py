import json

import pytest

from engine.errors import NotAllowed, UserError
from engine.settings.connection_test import check_connection
from engine.settings.model_directory import ModelDirectory
from engine.settings.settings import Settings
from engine.support import background
from tests.support.chat_server import replies_in, stream, sum_call
from tests.support.stand_in import KEY, Say, call, fail

ANSWER = "It is 1,763,302."


@pytest.fixture
def check(workspace, stand_in, monkeypatch):
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"):
        monkeypatch.delenv(name)

    def tested(provider="openai", url=stand_in.url, key=KEY, name=None):
        return background.submit(check_connection(workspace.models, provider, url, key, name)).result()

    return tested


def in_json(body):
    action = {"answer": ANSWER} if replies_in(body) else {"tool": "calculator", "args": {"expression": "4871*362"}}
    return Say(json.dumps({"action": action}))


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_it_goes_through_a_call_and_its_result_and_then_saves(check, workspace, stand_in, provider):
    stand_in.script(Say(calls=[("calculator", {"expression": "4871*362"})], thinking="Multiply."), ANSWER)
    assert "answered from its result" in check(provider)
    assert all(words in json.dumps(stand_in.requests[1]["messages"]) for words in ("Multiply.", "1763302"))
    assert workspace.settings.key(provider) == KEY
    assert workspace.settings.base_url(provider).startswith(stand_in.url)


@pytest.mark.parametrize(
    "native",
    [
        lambda body: Say(ANSWER),
        lambda body: fail(400, "gemma does not support tools"),
        lambda body: fail(500, "tools param requires --jinja flag"),
        lambda body: fail(400, "Function tools with reasoning_effort are not supported for it"),
        lambda body: fail(400, "Unknown role: tool") if replies_in(body) else stream(sum_call()),
    ],
)
def test_a_server_that_cannot_finish_a_native_call_gets_json(check, run, stand_in, native):
    stand_in.script(lambda body: native(body) if "tools" in body else in_json(body))
    assert "only through JSON" in check(name="gemma")
    start = run('{"action": {"answer": "x"}}', model="openai:gemma").events[0]
    assert start.models["openai:gemma"].protocol == "json"


def test_a_server_that_fails_at_the_result_does_not_pass(check, stand_in):
    stand_in.script(call("calculator", expression="1"), fail(400, "The second step is broken"))
    with pytest.raises(UserError, match="The second step is broken"):
        check()
    stand_in.script(call("calculator", expression="1"), "It is 12.")
    assert "did not answer from it" in check()


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_a_failed_test_leaves_the_working_connection(check, workspace, stand_in, silent_address, provider):
    settings = workspace.settings
    settings.set_connection(provider, stand_in.url, KEY)
    working = settings.base_url(provider), KEY
    for typed in ({"key": KEY[:-1]}, {"key": KEY[:-1], "name": "test-model"}, {"url": silent_address}):
        with pytest.raises(UserError, match=r"did not accept the API key|cannot be reached"):
            check(provider, **typed)
        assert (settings.base_url(provider), settings.key(provider)) == working
    with pytest.raises(UserError, match="not a web address"):
        settings.set_connection(provider, "http://a b", "sk-another")
    assert (settings.base_url(provider), settings.key(provider)) == working


def test_a_member_cannot_try_the_owners_key_elsewhere(workspace, stand_in):
    models = ModelDirectory(Settings(workspace.home, read_only=True))
    with pytest.raises(NotAllowed):
        background.submit(check_connection(models, "openai", stand_in.url)).result()
    assert stand_in.requests == []
