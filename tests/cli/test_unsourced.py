"""An answer whose figure has no source is marked, by whichever door it leaves."""

import json
import subprocess
import sys

import httpx2
import pytest

from engine.analysis.diagnosis import diagnose
from engine.log import narration
from engine.log.figures import missing_from, values_in
from engine.runs.json_file import read_run, write_run
from engine.spec import AgentSpec
from python_export.script import Script
from tests.engine.strategies.test_tree import GAME, best_move, best_score
from tests.support.app_server import AppServer, loopglass
from tests.support.roles import cast
from tests.support.stand_in import call
from ui.run_view.drawing import Drawing
from ui.sharing.markdown import run_markdown

ADD = call("calculator", expression="20+22")
GUESS = "It is 42, out of 1,000."
CAUTION = "No source: 1,000 is in neither the task nor any result. Check it before you rely on it."


def diagnosed(events):
    return any(finding.kind == "unsourced" for finding in diagnose(events).values())


@pytest.mark.parametrize(
    ("script", "settings", "figures"),
    [
        ([ADD, GUESS], {}, ["1,000"]),
        ([ADD, GUESS], {"guidance": False}, ["1,000"]),
        ([ADD, GUESS], {"task": "Out of 1000?"}, []),
        ([GUESS], {"tools": []}, ["42", "1,000"]),
        ([GUESS], {"strategy": "direct"}, ["42", "1,000"]),
        (["Roses are red."], {"tools": []}, []),
        ([cast(proposer=best_move, scorer=best_score)], {"strategy": GAME, "task": "4 9 10 13"}, []),
    ],
)
def test_the_end_lists_the_figures_that_diagnosis_finds(run, script, settings, figures):
    finished = run(*script, **settings)

    assert (finished.end.reason, finished.end.unsourced) == ("answered", figures)
    assert diagnosed(finished.events) == bool(figures)


def test_the_sentence_names_a_few_figures():
    assert narration.no_source([]) == ""
    assert narration.no_source(["7", "8"]).startswith("No source: 7 and 8 are in neither")
    assert "1, 2, 3, 4, 5 and 3 other figures are" in narration.no_source(list("12345678"))


def test_a_run_that_does_not_list_them_is_marked_all_the_same(run):
    events = run(ADD, GUESS).events
    older = read_run(write_run([*events[:-1], events[-1].model_copy(update={"unsourced": []})]).encode())

    for log in (events, older):
        last = Drawing(log).patches[-1]
        assert last["state"]["ending"]["caution"] == last["state"]["beat"]["caution"] == CAUTION
        assert last["nodes"]["ending"]["label"].endswith("No source: 1,000")
        assert run_markdown(log).replace("\\", "").count(CAUTION) == 1


def test_an_earlier_answer_keeps_its_mark_in_a_follow_up(run, workspace, finish, stand_in):
    first = run(ADD, GUESS)
    stand_in.script("Yes, 1,000.")

    second = finish(workspace.runs.start(first.events[0].agent, "Sure?", None, first.id))

    assert Drawing(second.events).patches[0]["rows"]["earlier:1/answer"]["caution"] == CAUTION
    assert second.end.unsourced == ["1,000"]


def test_the_command_line_marks_it(stand_in, tmp_path):
    def given(*arguments, answer=GUESS):
        stand_in.script(ADD, answer)
        return loopglass(*arguments)

    plain = given("run", "Maths helper", "Add")
    assert (plain.returncode, CAUTION in plain.stderr, CAUTION in plain.stdout) == (0, True, False)
    for answer, figures in ((GUESS, ["1,000"]), ("42", [])):
        lines = given("run", "Maths helper", "Add", "--json", answer=answer).stdout.splitlines()
        assert json.loads(lines[-1])["unsourced"] == figures
    (cases := tmp_path / "cases.csv").write_text("task,expected\nAdd,42\n")
    assert CAUTION in given("eval", "Maths helper", cases).stdout
    assert json.loads(given("eval", "Maths helper", cases, "--json").stdout.splitlines()[0])["unsourced"] == ["1,000"]


def test_an_exported_script_marks_it(workspace, stand_in, tmp_path):
    script = Script(workspace, AgentSpec(name="Mine", tools=["calculator"]), None)
    (file := tmp_path / "mine.py").write_text(script.text(), encoding="utf-8")
    stand_in.script(ADD, GUESS)

    done = subprocess.run([sys.executable, "-I", file, "Add"], capture_output=True, text=True, timeout=90, cwd=tmp_path)

    assert (done.returncode, done.stdout.strip(), done.stderr[:20]) == (0, GUESS, "No source for 1,000 ")


@pytest.mark.parametrize("with_content", [False, True])
def test_spans_count_the_figures_and_name_them_only_with_content(stand_in, service, with_content):
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

    sent = []
    service.routes["/v1/traces"] = lambda asked: sent.append(ExportTraceServiceRequest.FromString(asked.body)) or {}
    stand_in.script(ADD, GUESS)
    content = {"OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": str(with_content)}

    loopglass("run", "Maths helper", "Add", OTEL_EXPORTER_OTLP_ENDPOINT=service.url, **content)

    about = {each.key: each.value for each in sent[-1].resource_spans[0].scope_spans[0].spans[-1].attributes}
    assert about["loopglass.unsourced.count"].int_value == 1
    assert ("1,000" in str(about.get("loopglass.unsourced.figures")), "1,000" in str(sent)) == (with_content,) * 2


def test_the_api_always_gives_the_list(stand_in):
    app, headers = AppServer(LOOPGLASS_API_TOKEN="token"), {"Authorization": "Bearer token"}
    try:
        with httpx2.Client(base_url=f"{app.url}/api", headers=headers, trust_env=False, timeout=30) as client:
            for answer, figures, caution in ((GUESS, ["1,000"], CAUTION), ("42", [], None)):
                stand_in.script(ADD, answer)
                begun = client.post("/runs", json={"agent": "Maths helper", "task": "Add"}).json()
                end = json.loads(client.get(f"/runs/{begun['id']}/events").text.rpartition("data: ")[2])
                ended = client.get(f"/runs/{begun['id']}").json()
                assert isinstance(begun["unsourced"], list)
                assert (end["unsourced"], ended["unsourced"], ended["caution"]) == (figures, figures, caution)
    finally:
        app.stop()


def test_a_time_of_day_is_one_figure():
    assert missing_from("At 8:00, or 7:30.", values_in("It opens at 07:30.")) == ["8:00"]
