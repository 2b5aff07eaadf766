"""Follows docs/extending.md, in a copy of the source, and runs what comes of it."""

import importlib
import re
import runpy
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from pydantic import BaseModel

from engine.agents.yaml_file import read_agent
from engine.conversation.structured import Form
from engine.spec import AgentSpec
from engine.strategies import STRATEGIES
from engine.strategies.diagram import AGENT_LOOP
from engine.tool import Reach
from python_export import modules
from python_export.script import Script
from tests.conftest import MODELS
from tests.support.app_server import PROJECT
from tests.support.interrupt import interrupt
from tests.support.roles import Asked
from tests.support.stand_in import call
from ui.editor.catalogue import catalogue
from ui.run_view.drawing import Drawing
from ui.run_view.strategy_source import source_of

GUIDE = (PROJECT / "docs" / "extending.md").read_text(encoding="utf-8")


def carry_out(guide, folder):
    """Each code block is for the file that was last named after "as" or "in"."""
    for named, language, block in re.findall(r"(?:as|in) `(\S+\.(?:py|yaml))`|```(\w+)\n(.*?)```", guide, re.DOTALL):
        if named:
            file = folder / named
        elif language == "diff":
            lines, text = block.splitlines(keepends=True), file.read_text(encoding="utf-8")
            old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
            assert text.count(old) == 1, f"{file} no longer holds {old}"
            file.write_text(text.replace(old, new), encoding="utf-8")
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(block, encoding="utf-8")


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    for package in ("engine", "python_export", "tool_library"):
        shutil.copytree(PROJECT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__"))
    carry_out(GUIDE, folder)
    return folder


@pytest.fixture(autouse=True)
def restarted(extended, workspace, monkeypatch):
    """As near as one process comes to it: the edited catalogues are run, and what they add joins the live ones."""
    added = []
    for name, entries, live in (
        ("tool_library", "TOOLS", workspace.tools),
        ("engine.strategies", "STRATEGIES", STRATEGIES),
    ):
        package, folder, listed = importlib.import_module(name), extended.joinpath(*name.split(".")), {}
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(folder)])
        exec((folder / "__init__.py").read_text(encoding="utf-8"), listed)
        for id in listed[entries].keys() - live.keys():
            monkeypatch.setitem(live, id, listed[entries][id])
            added.append(f"{name}.{id}")
    monkeypatch.setattr(modules, "ROOT", extended)
    yield
    modules.module.cache_clear()
    for module in added:
        del sys.modules[module]


@pytest.fixture
def agent(extended):
    def from_file(name):
        return read_agent(next(extended.rglob(name)).read_bytes()).model_copy(update={"model": MODELS["openai"]})

    return from_file


def test_the_tool_counts_and_says_what_is_wrong(agent, workspace, stand_in, finish, bench):
    counting = [call("count_letters", text="Raspberry", letter=letter) for letter in ("rr", "r")]
    stand_in.script(*counting, "Three times.")

    finished = finish(workspace.runs.start(agent("speller.yaml"), "How many times is r in Raspberry?"))

    refused, counted = finished.of("observation")
    assert (refused.ok, "exactly one letter" in refused.text) == (False, True)
    assert (counted.text, finished.end.answer) == ("3", "Three times.")
    assert bench.call({"use": "count_letters", "match_case": True}, text="Raspberry", letter="r").text == "2"
    assert "Count letters" in [kind.title for kind in workspace.inventory.allowed("built_in")]


def test_the_strategy_runs_is_drawn_and_resumes(agent, workspace, stand_in, finish):
    shopper, answer = agent("*-careful-shopper.yaml"), "42 euros, and 8 in change."
    stand_in.script("The cost. The change.", call("calculator", expression="6*7"), answer)

    finished = finish(workspace.runs.start(shopper, shopper.example_task))

    listing, working, _ = map(Asked, stand_in.requests)
    assert "at most 2 points" in listing.system and "tools" not in listing.body
    assert working.task.endswith("A good answer needs:\nThe cost. The change.")
    assert (finished.end.answer, finished.end.steps) == (answer, 3)
    drawn = str(Drawing(finished.events).patches)
    assert "'Checklist'" in drawn and "► Calculator" in drawn and "async def checklist" in drawn

    interrupt(workspace, finished.id, after=finished.of("observation")[0].seq)
    assert (finish(workspace.runs.resume(finished.id)).end.answer, len(stand_in.requests)) == (answer, 4)


def test_a_strategy_s_own_form_needs_no_descriptions(run, stand_in, monkeypatch):
    class Points(BaseModel):
        points: list[str]

    async def loop(run, task):
        return (await run.consult(Form("lister", Points, "List them."), task)).points[0]

    monkeypatch.setitem(STRATEGIES, "checklist", replace(STRATEGIES["checklist"], loop=loop))

    end = run('{"points": ["The cost."]}', strategy="checklist", model=MODELS["openai"]).end

    assert end.answer == "The cost."
    assert '{"points": ["<string>"]}' in Asked(stand_in.requests[0]).system


def test_the_editor_has_the_strategy_s_options_and_a_run_lights_its_picture(agent, workspace, stand_in, finish):
    [offered] = (one for one in catalogue(workspace)["strategies"] if one["id"] == "checklist")
    stand_in.script("The cost.", "42 euros.")

    finished = finish(workspace.runs.start(agent("*-careful-shopper.yaml"), "What do 6 pens cost?"))

    assert [(one["path"], one["type"]) for one in offered["fields"]] == [
        ("points", "whole"),
        ("prompts.lister", "text"),
    ]
    assert [box["label"] for box in offered["diagram"]["boxes"]] == ["Checklist", "Work"]
    lit = [patch["state"]["lit"] for patch in Drawing(finished.events).patches if "lit" in patch["state"]]
    assert lit == [["task"], ["box:0"], ["box:1"], ["answer"]]


def test_the_code_view_lights_the_lines_that_the_strategy_declares(agent, workspace, stand_in, finish):
    stand_in.script("The cost.", "42 euros.")

    finished = finish(workspace.runs.start(agent("*-careful-shopper.yaml"), "What do 6 pens cost?"))

    lines = source_of("checklist")[1].splitlines()
    lit = [lines[patch["state"]["line"] - 1] for patch in Drawing(finished.events).patches if "line" in patch["state"]]
    assert [line.split()[0] for line in lit] == ["async", "points", "return"]


def test_the_strategy_is_complete_before_it_declares_its_pictures(tmp_path):
    for listing in ("engine/strategies/__init__.py", "tool_library/__init__.py"):
        (tmp_path / listing).parent.mkdir(parents=True)
        shutil.copy(PROJECT / listing, tmp_path / listing)
    carry_out(GUIDE.partition("### Its diagram")[0], tmp_path)

    plain = runpy.run_path(str(tmp_path / "engine/strategies/checklist.py"))["CHECKLIST"]

    assert (plain.diagram, plain.lit_lines, plain.warms_up) == (AGENT_LOOP, {}, False)


def test_each_addition_is_one_new_file_and_an_entry_in_its_catalogue(extended):
    files = {file.relative_to(extended).as_posix(): file.read_bytes() for file in extended.rglob("*.py")}
    edited = {path for path in files if re.search(rb"checklist|count_letters", files[path], re.IGNORECASE)}

    assert edited == {
        "engine/strategies/checklist.py",
        "engine/strategies/__init__.py",
        "python_export/parts/strategies/checklist.py",
        "tool_library/count_letters.py",
        "tool_library/__init__.py",
    }


def test_an_exported_script_guards_any_tool_that_declares_addresses(workspace, stand_in, monkeypatch):
    kind = workspace.tools["count_letters"]
    reach, build = Reach(addresses=lambda call: [call["text"]]), kind.build
    monkeypatch.setitem(vars(kind), "build", lambda *given: replace(build(*given), reach=reach))

    script = Script(workspace, AgentSpec(name="A", tools=["search_docs", "count_letters"]))

    assert '"search_docs": private(' in script.text()


def test_an_exported_script_carries_both(agent, workspace, stand_in, tmp_path):
    both = agent("*-careful-shopper.yaml").model_copy(update={"tools": agent("speller.yaml").tools})
    (script := tmp_path / "agent.py").write_text(Script(workspace, both).text(), encoding="utf-8")
    stand_in.script("A number.", call("count_letters", text="Raspberry", letter="r"), "Three times.")

    ran = subprocess.run([sys.executable, "-I", script, "Count"], capture_output=True, encoding="utf-8", timeout=60)

    assert (ran.returncode, ran.stdout.strip()) == (0, "Three times."), ran.stderr
    assert Asked(stand_in.requests[-1]).last == "3"
