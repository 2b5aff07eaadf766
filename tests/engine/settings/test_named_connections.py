"""Several model servers at once, each with its own key, models and prices."""

import io
import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from engine.errors import NotAllowed, UserError
from engine.models.prices import Price
from engine.settings.connection_test import check_connection, refresh_models
from engine.settings.discovery import connect_local_servers
from engine.settings.model_directory import ModelDirectory
from engine.settings.servers import KINDS
from engine.settings.settings import Settings
from engine.spec import AgentSpec
from engine.support import background
from python_export.script import Script
from tests.support.app_server import loopglass
from tests.support.model_server import ModelServer
from tests.support.stand_in import KEY, call


def done(work):
    return background.submit(work).result()


@pytest.fixture
def one():
    with ModelServer("small:4b") as server:
        yield server


@pytest.fixture
def two():
    with ModelServer("small:4b", "large") as server:
        yield server


def test_each_connection_has_its_own_key_models_and_prices(workspace, run, one, two, stand_in):
    settings, models = workspace.settings, workspace.models
    for name, server, dollars in (("office", one, 1), ("lab", two, 2)):
        settings.add_server(name, "other", server.url, f"key-of-{name}")
        done(refresh_models(models, name))
        with settings.changing() as preferences:
            preferences.prices[f"{name}:small:4b"] = Price(input=dollars, output=dollars)
    served = [model for model in models.choices() if model.startswith(("office", "lab"))]
    assert list(map(models.label, served)) == ["small:4b on office", "large on lab", "small:4b on lab"]
    runs = [run(model=f"{name}:small:4b") for name in ("office", "lab")]
    assert [each.end.cost_usd for each in runs] == pytest.approx([60e-6, 120e-6])
    assert (one.keys, two.keys, stand_in.requests) == ({"key-of-office"}, {"key-of-lab"}, [])
    assert one.chats[0]["model"] == "small:4b"
    assert run(model="openai:gpt-4o-mini").end.answer == "Done."

    agent = AgentSpec(name="A", model="office:small:4b")
    shown = [Script(workspace, agent).text(), settings.preferences.model_dump_json()]
    assert "key-of" not in "".join([*shown, *(event.model_dump_json() for each in runs for event in each.events)])

    settings.remove_server("office")
    assert "office" not in settings.secrets_file.read_text() + settings.preferences.model_dump_json()
    assert (settings.key("lab"), list(settings.preferences.prices)) == ("key-of-lab", ["lab:small:4b"])


def test_a_key_does_not_follow_its_connection_to_another_address(workspace, run, one, two):
    settings = workspace.settings
    settings.add_server("office", "other", one.url, "first-key")
    done(check_connection(workspace.models, "office", two.url))
    assert run(model="office:large").end.answer == "Done."
    assert (two.keys, settings.key_source("office")) == ({""}, None)
    settings.set_connection("office", one.url, "second-key")
    run(model="office:small:4b")
    assert one.keys == {"second-key"}


def test_a_key_can_come_from_the_environment(workspace, run, one, monkeypatch):
    monkeypatch.setenv("LOOPGLASS_KEY_OPENAI_API", "from-outside")
    workspace.settings.add_server("", "openai", one.url)
    assert run(model="openai-api:gpt-4o-mini").end.cost_usd > 0
    assert one.keys == {"from-outside"}
    monkeypatch.delenv("LOOPGLASS_KEY_OPENAI_API")
    with pytest.raises(UserError, match=r"OpenAI needs an API key.*LOOPGLASS_KEY_OPENAI_API"):
        run(model="openai-api:gpt-4o-mini")


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        (("local", "ollama"), "Loopglass's own"),
        (("my:server", "ollama"), "starts with a letter"),
        (("Office", "ollama"), "already"),
        (("lab", "other"), "not a web address"),
        (("lab", "other", "http://me:secret@example.test"), "Leave keys"),
        (("", "groq"), "Groq needs an API key"),
    ],
)
def test_a_connection_that_cannot_be_used_is_not_added(workspace, one, given, problem):
    workspace.settings.add_server("office", "other", one.url, "kept")
    with pytest.raises(UserError, match=problem):
        workspace.settings.add_server(*given)
    assert (list(workspace.settings.preferences.servers), workspace.settings.key("office")) == (["office"], "kept")


@pytest.mark.parametrize(
    ("kind", "model"),
    [
        ("gemini", "models/gemini-2.5-flash"),
        ("openrouter", "openai/gpt-4o-mini"),
        ("deepseek", "deepseek-chat"),
        ("mistral", "mistral-large-latest"),
        ("groq", "llama-3.3-70b-versatile"),
    ],
)
def test_a_hosted_service_has_its_listed_prices(workspace, kind, model):
    workspace.settings.add_server("", kind, key=KEY)
    assert workspace.settings.base_url(kind) == KINDS[kind].url
    assert workspace.models.sample_cost(f"{kind}:{model}") > 0


def test_a_server_on_this_computer_costs_nothing_unless_it_looks_like_a_proxy(workspace, run, one):
    settings, models = workspace.settings, workspace.models
    for name, kind in (("ollama", "ollama"), ("lmstudio", "lmstudio"), ("Office box", "other")):
        settings.add_server(name, kind, one.url)
    settings.add_server("proxy", "other", one.url, "key")
    settings.add_server("far", "ollama", "http://ollama.example.test:11434")
    with settings.changing() as preferences:
        preferences.daily_cap = 0
    for model in ("ollama:gpt-4o", "lmstudio:small:4b", "office-box:small:4b"):
        free = run(model=model)
        assert (free.end.answer, free.end.cost_usd, free.events[0].models[model].free) == ("Done.", 0, True)
    with settings.changing() as preferences:
        preferences.daily_cap = 5
    for model in ("proxy:small:4b", "office-box:claude-haiku-4-5", "far:small:4b", "ollama:large:120b-cloud"):
        with pytest.raises(UserError, match="no known price"):
            run(model=model)
    assert "leave this computer" in models.what_leaves("ollama:large:120b-cloud")


def test_a_connection_that_is_not_here_is_named_wherever_it_is_needed(workspace, run):
    file = b"name: Theirs\nmodel: ollama:qwen3:4b\nescalate: {to: 'groq:large'}"
    imported = workspace.transfer.imported(io.BytesIO(file))
    assert [f"“{name}”" in "".join(imported.to_do) for name in ("ollama", "groq")] == [True, True]
    assert "“ollama”" in workspace.models.what_leaves("ollama:qwen3:4b")
    for attempt in (lambda: run(model="ollama:qwen3:4b"), lambda: Script(workspace, imported.agent.spec, None)):
        with pytest.raises(UserError, match=r"needs a connection called “ollama”.*Add it in Settings"):
            attempt()


def test_looking_connects_only_what_proves_to_be_ollama_or_lm_studio(workspace, one, two, monkeypatch):
    for kind, server in (("ollama", one), ("lmstudio", two)):
        monkeypatch.setitem(KINDS, kind, replace(KINDS[kind], url=f"{server.url}/v1"))
    assert done(connect_local_servers(workspace.models)) == []
    one.routes["/api/tags"] = {"models": []}
    workspace.settings.add_server("ollama", "other", two.url)
    assert done(connect_local_servers(workspace.models)) == ["Found Ollama, with 1 model."]
    two.routes["/api/v0/models"] = {"data": []}
    assert done(connect_local_servers(workspace.models))[1] == "Found LM Studio, with 2 models."
    assert list(workspace.settings.preferences.servers) == ["ollama", "ollama-2", "lmstudio"]
    with pytest.raises(NotAllowed):
        done(connect_local_servers(ModelDirectory(Settings(workspace.home, read_only=True))))


def test_packets_fit_the_window_that_lm_studio_loaded(workspace, run, one):
    loaded = {"id": "small:4b", "max_context_length": 131_072, "loaded_context_length": 4_096}
    one.routes["/api/v0/models"] = {"data": [{"id": "other", "loaded_context_length": 99_000}, loaded]}
    workspace.settings.add_server("", "lmstudio", one.url)
    end = run(model="lmstudio:small:4b", task="Read this. " * 3_000).end
    assert ("4,096 tokens" in end.why, one.chats) == (True, [])
    assert run(model="lmstudio:small:4b").end.answer == "Done."
    assert one.chats[0]["max_tokens"] < 4_000


def test_the_check_takes_a_named_connection(workspace, stand_in):
    workspace.settings.add_server("office", "other", stand_in.url, KEY)
    stand_in.script(call("calculator", expression="4871*362"), "1763302")
    checked = loopglass("check", "--model", "office:gpt-4o-mini", "--strategy", "react", "--json")
    assert json.loads(checked.stdout.splitlines()[0])["status"] == "pass", checked.stderr


def test_an_exported_script_sends_only_the_connections_own_key(workspace, one, stand_in, tmp_path):
    workspace.settings.add_server("my-lab", "lmstudio", one.url, "saved-key")
    script = Script(workspace, AgentSpec(name="A", model="my-lab:small:4b"), None)
    assert script.not_included[0] == "Your key. The script reads LOOPGLASS_KEY_MY_LAB."
    (tmp_path / "agent.py").write_text(script.text(), encoding="utf-8")
    environment = {**os.environ, "LOOPGLASS_KEY_MY_LAB": "given-key"}
    printed = subprocess.check_output([sys.executable, "-I", "agent.py", "Go"], cwd=tmp_path, env=environment)
    assert (printed.strip(), one.keys, stand_in.requests) == (b"Done.", {"given-key"}, [])


def test_a_class_gets_only_the_models_that_are_allowed_and_can_be_counted(workspace, one):
    workspace.settings.add_server("", "ollama", one.url)
    workspace.settings.add_server("proxy", "other", one.url, "key")
    workspace.teaching.set_rules(models=["ollama:small:4b", "proxy:small:4b"])
    link = workspace.door.join(workspace.teaching.classroom.code, "", "Member", "here")
    member = workspace.of(workspace.door.member_with(workspace.door.enter(link)))
    assert member.runs.start(AgentSpec(name="A"), "Go").finished.result(30).answer == "Done."
    for model, problem in (("ollama:large", "has not allowed"), ("proxy:small:4b", "No budget can count")):
        with pytest.raises(NotAllowed, match=problem):
            member.runs.start(AgentSpec(name="A", model=model), "Go")
    for change in (
        lambda: member.settings.add_server("a", "other", one.url),
        lambda: member.settings.remove_server("proxy"),
    ):
        with pytest.raises(NotAllowed):
            change()


def test_a_tested_protocol_is_remembered_for_that_connection_alone(workspace, one):
    for name in ("office", "lab"):
        workspace.settings.add_server(name, "other", one.url)
    assert "ask it for JSON" in done(check_connection(workspace.models, "office"))
    protocols = [workspace.models.protocol(f"{name}:small:4b", AgentSpec(name="A")) for name in ("office", "lab")]
    assert protocols == ["json", "native"]
