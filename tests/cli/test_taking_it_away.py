"""`eval`, `backup` and tracing."""

import json

import pytest

from engine.runs import opentelemetry_export
from engine.spec import AgentSpec
from tests.support.app_server import loopglass
from tests.support.stand_in import KEY, call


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
