"""A strategy's declaration is true of its loop, and is all that the pages know about it."""

import ast
import inspect
import re
import sys
from dataclasses import replace

import pytest

from engine.agents.references import names_in, with_teammates
from engine.spec import AgentSpec
from engine.strategies import STRATEGIES
from engine.strategies.base import Strategy, setting
from engine.strategies.diagram import ANSWER, TASK, THOUGHT, Box, Diagram
from engine.strategies.stages import Stage, StagedOptions
from tests.support.app_server import PROJECT
from tests.support.roles import Asked
from ui.editor.fields import describe
from ui.run_view.strategy_source import source_of

KNOW_NO_STRATEGY = ("ui", "pages", "api", "cli", "engine/runs/warm_up.py", "engine/agents/references.py")
LOOP_MODULES = {strategy.loop.__module__ for strategy in STRATEGIES.values()}
CONSTANTS = {
    name for module in LOOP_MODULES for name, value in vars(sys.modules[module]).items() if isinstance(value, Strategy)
}
NAMES = {*STRATEGIES, *(strategy.title for strategy in STRATEGIES.values()), *LOOP_MODULES, *CONSTANTS}

each_strategy = pytest.mark.parametrize("strategy", STRATEGIES.values(), ids=STRATEGIES)


def named_in_python(source):
    found = set()
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Constant(value=str(text)) | ast.Attribute(attr=text) | ast.alias(name=text):
                found.add(text)
            case ast.ImportFrom(module=module, names=names):
                found |= {module, *(f"{module}.{alias.name}" for alias in names)}
    return found & NAMES


def named_in_quotes(source):
    return {name for name in NAMES if re.search(rf"""(["'`]){re.escape(name)}\1""", source)}


def test_no_page_or_command_names_a_strategy():
    readers = {".py": named_in_python, ".js": named_in_quotes, ".html": named_in_quotes, ".css": named_in_quotes}
    places = [PROJECT / place for place in KNOW_NO_STRATEGY]
    files = [file for place in places for file in (place, *place.rglob("*")) if file.suffix in readers]

    named = {file: readers[file.suffix](file.read_text(encoding="utf-8")) for file in files}

    assert all(place.exists() for place in places)
    assert {file: names for file, names in named.items() if names} == {}, "Declare this in the Strategy instead."


@pytest.mark.parametrize(
    ("reader", "source"),
    [
        (named_in_python, "is_usual = strategy.id == 'react'"),
        (named_in_python, "is_usual = strategy.title == 'ReAct'"),
        (named_in_python, "from engine.strategies.pipeline import Station"),
        (named_in_python, "from engine.strategies import pipeline"),
        (named_in_python, "from engine.strategies import REFLEXION"),
        (named_in_python, "import engine.strategies.baselines"),
        (named_in_python, "first = strategies.DIRECT"),
        (named_in_quotes, 'if (data.strategy === "replan") draw();'),
    ],
)
def test_each_way_of_naming_one_is_noticed(reader, source):
    assert reader(source)


@each_strategy
def test_each_lit_line_is_one_line_of_the_loop(strategy):
    _, text, numbers = source_of(strategy.id)

    for name, piece in {"start": "async def", **strategy.lit_lines}.items():
        assert piece in text.splitlines()[numbers[name] - 1]
        assert sum(piece in line for line in inspect.getsourcelines(strategy.loop)[0]) == 1, piece


def test_a_line_that_was_edited_out_of_the_loop_is_not_lit(monkeypatch):
    edited = replace(STRATEGIES["react"], id="edited", lit_lines={"request": "chat.ask(", "action": "no such line"})
    monkeypatch.setitem(STRATEGIES, "edited", edited)

    assert source_of("edited")[2].keys() == {"start", "request"}


@each_strategy
def test_a_strategy_warms_up_if_it_opens_with_the_agent_s_own_instructions_and_tools(run, stand_in, strategy):
    def opening(use):
        stand_in.requests.clear()
        run("Done.", strategy=use, instructions="Be brief.")
        return Asked(stand_in.requests[0]).system, stand_in.requests[0].get("tools")

    assert strategy.warms_up == (opening(strategy.id) == opening("react"))


@each_strategy
def test_a_box_holds_only_settings_that_there_are_and_no_setting_is_in_two(strategy):
    held = [name for box in strategy.diagram.boxes for name in box.holds]
    known = {"instructions", "tools", "memory", *(field["path"] for field in describe(strategy.options))}

    assert set(held) <= known
    assert len(held) == len(set(held))


@pytest.mark.parametrize(
    ("boxes", "back", "words"),
    [
        ((TASK, ANSWER), None, "at least one box"),
        ((Box("Idea", "thought", copies=0),), None, "at least one copy"),
        ((THOUGHT, ANSWER), ("Thought", "Plan"), "names “Plan”"),
        ((THOUGHT, THOUGHT), ("Thought", "Thought"), "names “Thought”"),
    ],
)
def test_a_diagram_that_cannot_be_drawn_is_refused(boxes, back, words):
    with pytest.raises(ValueError, match=words):
        Diagram(boxes, back)


def test_the_agents_in_any_strategy_s_stages_are_its_teammates(monkeypatch):
    class RelayOptions(StagedOptions):
        stages: tuple[Stage, ...] = setting((Stage(agent="Maths helper"), Stage()), "Stages")

    monkeypatch.setitem(STRATEGIES, "relay", replace(STRATEGIES["pipeline"], id="relay", options=RelayOptions))
    agent = AgentSpec.model_validate({"name": "Relay", "strategy": "relay"})

    assert names_in(with_teammates(agent, str.upper), with_teammates) == ["MATHS HELPER"]
