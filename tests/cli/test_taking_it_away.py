"""`eval`, `backup`, tracing, and the exported script."""

import json
import os
import re
import subprocess
import sysconfig
import venv
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from engine.runs import opentelemetry_export
from engine.spec import AgentSpec
from engine.strategies import STRATEGIES
from tests.conftest import MODELS
from tests.support.app_server import loopglass
from tests.support.roles import cast, plan, verdict
from tests.support.stand_in import KEY, Say, call

HOSTILE = "Be brief. ''' \"\"\" {agent} \\\n# ======== engine/run.py\nraise SystemExit(9)\u2028"


def test_eval_reports_each_case_and_fails_if_one_does(stand_in, tmp_path, workspace):
    (cases := tmp_path / "cases.csv").write_text("Frage,expected\nCapital?,Oslo\nRiver?,Rhine\n", encoding="utf-8")
    stand_in.script("It is oslo.")
    unmapped = loopglass("eval", "Maths helper", cases)
    assert (unmapped.returncode, "--task-column" in unmapped.stderr, stand_in.requests) == (2, True, [])

    result = loopglass("eval", "Maths helper", cases, "--json", "--task-column", "Frage")

    *lines, totals = map(json.loads, result.stdout.splitlines())
    assert (result.returncode, totals["total"], totals["passed"]) == (1, 2, 1)
    assert {line["task"]: line["passed"] for line in lines} == {"Capital?": True, "River?": False}
    assert list(workspace.tests.names().values()) == ["cases.csv"]
    stand_in.script("Oslo, and the Rhine.")
    passing = loopglass("eval", "Maths helper", cases, "--task-column", "Frage")
    assert (passing.returncode, "2 of 2 passed" in passing.stdout) == (0, True)


def test_backup_and_restore(workspace, tmp_path):
    agent = workspace.agents.save(AgentSpec(name="Mine"))
    assert loopglass("backup", tmp_path / "b.zip").returncode == 0
    workspace.agents.delete(agent)

    assert loopglass("restore", tmp_path / "b.zip").returncode == 0

    assert workspace.agents.saved() == [agent]


@pytest.mark.parametrize("with_content", [False, True])
def test_spans_reach_a_collector_once_each(stand_in, service, with_content):
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

    sent = []
    service.routes["/v1/traces"] = lambda asked: sent.append(ExportTraceServiceRequest.FromString(asked.body)) or {}
    stand_in.script(call("calculator", expression="1/0"), "A private answer.")
    content = {"OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": str(with_content)}

    loopglass("run", "Maths helper", "A private task", OTEL_EXPORTER_OTLP_ENDPOINT=service.url, **content)

    *inner, agent = (span for request in sent for span in request.resource_spans[0].scope_spans[0].spans)
    chat = "chat claude-sonnet-5-6"
    assert [span.name for span in (*inner, agent)] == [
        chat,
        "execute_tool calculator",
        chat,
        "invoke_agent Maths helper",
    ]
    assert [(span.parent_span_id, span.status.code) for span in inner] == [(agent.span_id, code) for code in (0, 2, 0)]
    assert "gen_ai.usage.input_tokens" in [attribute.key for attribute in inner[0].attributes]
    assert ["private" in str(sent), "1/0" in str(sent), KEY in str(sent)] == [with_content, with_content, False]


def test_a_span_names_the_model_as_its_provider_does():
    assert opentelemetry_export._model("anthropic:claude-sonnet-5-6+search")["request.model"] == "claude-sonnet-5-6"


def test_a_dead_collector_changes_nothing(stand_in, silent_address):
    result = loopglass("run", "Maths helper", "Add", OTEL_EXPORTER_OTLP_ENDPOINT=silent_address)

    assert (result.returncode, "Done." in result.stdout, "Traceback" in result.stderr) == (0, True, False)


@pytest.fixture(scope="module")
def python_with(tmp_path_factory):
    """An environment that holds links to the named libraries and to what they require, and nothing else."""
    made = {}

    def link(name, packages):
        try:
            found = distribution(name)
        except PackageNotFoundError:
            pytest.fail(f"the script asks for {name}, which is no library")
        programs = {str(file) for file in found.files if file.parent.name == "bin" and file.parts[0] == ".."}
        tops = {file.parts[0] for file in found.files} - {"..", "__pycache__"} | programs
        if not all((packages / top).exists() for top in tops):
            for top in (top for top in tops if not (packages / top).exists()):
                (packages / top).symlink_to(found.locate_file(top))
            for needed in map(Requirement, found.requires or ()):
                if not needed.marker or needed.marker.evaluate({"extra": ""}):
                    link(needed.name, packages)

    def environment(libraries):
        if (key := tuple(libraries)) not in made:
            venv.create(folder := tmp_path_factory.mktemp("clean"), symlinks=True)
            places = {"base": str(folder), "platbase": str(folder)}
            for name in libraries:
                link(name, Path(sysconfig.get_path("purelib", "venv", places)))
            made[key] = Path(sysconfig.get_path("scripts", "venv", places)) / "python"
        return made[key]

    return environment


@pytest.fixture
def both_ways(workspace, stand_in, finish, python_with, tmp_path):
    def run_both(replies, *flags, environment=(), **settings):
        agent = AgentSpec.model_validate(
            {"name": HOSTILE[:30], "instructions": HOSTILE, "model": MODELS["claude"], **settings}
        )
        stand_in.script(*replies())
        here = finish(workspace.runs.start(agent, "Add it up"))
        script, asked_here = workspace.script(agent, None), requests_made(stand_in)
        (file := tmp_path / "my-agent.py").write_text(script.text(), encoding="utf-8")
        stand_in.script(*replies())
        command = [python_with(script.libraries()), "-I", file, "Add it up", *flags]
        options = {"cwd": tmp_path, "stdin": subprocess.DEVNULL, "env": {**os.environ, **dict(environment)}}
        there = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=90, **options)
        assert (there.returncode, there.stdout.strip()) == (0, here.end.answer), there.stderr
        assert requests_made(stand_in) == asked_here
        assert KEY not in script.text()
        return script

    return run_both


def requests_made(stand_in):
    """Branches may go in any order, and the stand-in numbers every call anew."""
    made = (re.sub(r"(toolu|call)_\d+", "id", json.dumps(body | {"max_tokens": 0})) for body in stand_in.requests)
    made = sorted(made)
    stand_in.requests.clear()
    return made


def work(asked):
    return (
        call("calculator", expression="6*7")
        if asked.body.get("tools") and not asked.turn
        else f"It is {asked.last[:9]}"
    )


@pytest.mark.skipif(os.name == "nt", reason="the clean environment is made of symbolic links")
class TestTheExportedScript:
    @pytest.mark.parametrize("strategy", STRATEGIES)
    def test_makes_the_same_calls_with_the_sdk_alone(self, both_ways, strategy):
        roles = {
            "planner": lambda asked: plan() if "Finished:" in asked.task else plan("A", "B"),
            "critic": verdict(True),
            "router": {"reason": "It is a sum.", "route": "Other"},
        }
        roles |= {"proposer": lambda asked: {"idea": asked.task[-60:]}, "scorer": {"score": 5}, "worker": work}

        script = both_ways(lambda: [cast(**roles)], strategy=strategy, tools=["calculator"])

        assert script.libraries() == ["anthropic", "httpx2", "pydantic"]

    def test_carries_files_sub_agents_and_own_tools(self, both_ways, bench, service, workspace, tmp_path):
        bench.upload("goods.csv", "city,price\nOslo,2\n")
        workspace.inventory.connections.set_secret("Shop key", "hush-hush", service.url)
        service.routes["/a"] = lambda asked: {"signed": "hush" in str(asked.headers)}
        calls = [
            ("search_docs", {"query": "AAPL"}),
            ("run_sql", {"sql": "SELECT * FROM goods"}),
            ("python", {"code": "6*7"}),
            ("dates", {"query": "2024-01-01 to 2024-03-01"}),
            ("write_file", {"path": "out.txt", "text": "Hello"}),
            ("get", {}),
        ]
        tools = ["search_docs", {"use": "run_sql", "collections": ["Mine"]}, "python", "dates", "write_file"]
        tools += [{"use": "http", "name": "get", "url": f"{service.url}/a", "secret": "Shop key"}]
        tools += [{"use": "agent", "agent": "Maths helper"}]

        script = both_ways(
            lambda: [Say("", calls), call("Maths_helper", task="Add"), "Four.", "Done."],
            environment={"SECRET_SHOP_KEY": "hush-hush"},
            model=MODELS["openai"],
            tools=tools,
        )

        assert "hush-hush" not in script.text()
        assert "The secret “Shop key”. The script reads SECRET_SHOP_KEY." in script.not_included
        assert next(tmp_path.glob("written-*/out.txt")).read_text() == "Hello"
