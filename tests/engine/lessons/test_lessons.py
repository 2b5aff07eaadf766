"""Lesson files, run files, and the recordings that the course stands on."""

import json
import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.agents.examples import RECORDINGS, recording
from engine.analysis.grading import holds
from engine.errors import UserError
from engine.events import Observation
from engine.lessons.format import read_lesson, write_lesson
from engine.lessons.lessons import course_ids
from engine.records import RECORDED
from engine.runs.forks import Edit
from engine.runs.json_file import read_run, write_run
from engine.workspace import Workspace
from scripts.record import outcome
from tests.conftest import MODELS
from ui.run_view.drawing import check_drawable
from ui.sharing.markdown import run_markdown
from ui.sharing.page import run_page

RECIPES = yaml.safe_load((RECORDINGS / "recipes.yaml").read_bytes())
RUN = write_run(recording("recorded-replan"))
LESSON = """\
title: Mine
screens:
  - say: Look.
    run: cook
    at: step 1 action
    question: Why?
    choices:
      - {text: A, why: So., right: true}
      - {text: B, why: No.}
"""


def test_every_recording_has_a_recipe_and_shows_what_it_should():
    assert {path.stem for path in RECORDINGS.glob("*.jsonl")} == {RECORDED + name for name in RECIPES}
    for name, recipe in RECIPES.items():
        events = recording(RECORDED + name)
        assert re.search(recipe["expect"], outcome(events)), name
        assert any(model.scripted for model in events[0].models.values()) == ("replies" in recipe), name
        assert read_run(write_run(events).encode()) == events
        assert "## Result" in run_markdown(events)


def test_the_course_stands_on_real_runs_with_no_stray_notice(workspace):
    lessons = workspace.lessons.course().values()
    runs = {name: lesson.events(name) for lesson in lessons for screen in lesson.screens for name in screen.runs}

    assert runs.keys() <= RECIPES.keys()
    assert sum("replies" not in RECIPES[name] for name in runs) >= 30
    assert not {getattr(event, "kind", "") for events in runs.values() for event in events} & {"retry", "reply_cut"}


def test_a_stored_lesson_still_gets_the_recording_that_it_was_written_for():
    lesson = read_lesson(LESSON.replace("cook", "long-order").replace("step 1", "step 6").encode())

    assert lesson.plays_to(0).args == {"expression": "2.40 + 3.10 + 2.85 + 6.50 + 4.75"}


@pytest.mark.parametrize("id", course_ids())
def test_each_screen_has_something_to_do_and_each_free_edit_runs(workspace, stand_in, finish, id):
    lesson = workspace.lessons.get(id)
    assert read_lesson(write_lesson(lesson).encode()).screens == lesson.screens
    for screen in lesson.screens:
        assert not screen.is_only_to_read
        if screen.edit == "observation":
            seen = next(event for event in lesson.events(screen.run) if isinstance(event, Observation))
            fork = finish(workspace.runs.fork(seen.run, Edit(seen.seq, "Changed.", model=MODELS["claude"])))
            assert (fork.end.answer, "Changed." in str(stand_in.requests[-1])) == ("Done.", True)


@pytest.mark.both_stores
def test_progress_is_kept_and_starts_again_for_a_question_that_changes(workspace):
    id = workspace.lessons.save(read_lesson(LESSON.encode()))
    for is_right in (False, True, False):
        workspace.lessons.note_answer(id, 0, is_right)
    assert Workspace(workspace.tools).lessons.passed() == {id: {0}}

    workspace.lessons.save(read_lesson(LESSON.replace("Why?", "How?").encode()), id)
    assert workspace.lessons.passed() == {}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("run: cook", "run: ../cook", "“screens.1” is wrong: there is no run called"),
        ("step 1 action", "step one", "“screens.1.at” is wrong"),
        ("step 1 action", "step 7 action", "its run has no step 7 action"),
        ("question:", "questoin:", "“screens.1.questoin” is not a known setting"),
        (", right: true", "", "none of its choices is marked as right"),
        (", why: No.", "", "“screens.1.choices.2.why” is missing"),
        ("    at:", "\tat:", "Line 5 is not valid YAML"),
        ("title:", "format: 2\ntitle:", "needs a newer Loopglass"),
        ("title:", "runs: {mine: '{}'}\ntitle:", "“runs.mine” is wrong"),
    ],
)
def test_a_broken_lesson_names_its_line_or_field(old, new, words):
    with pytest.raises(UserError, match=words):
        read_lesson(LESSON.replace(old, new).encode())


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"seq":3,', '"seq":3', "Line 4 of the run file"),
        ('"seq":3,', '"seq":4,', "Event 3 .* has “seq” 4"),
        ('"ok":true', '"ok":"perhaps"', "“observation.ok” is wrong"),
        ('"after":null', '"after":"plan/step/1"', "names an earlier request"),
        ('"format": 1', '"format": 2', "update this one"),
        ('"human"', '"local:/tmp/mine.gguf"', "names a file on a computer"),
    ],
)
def test_a_broken_run_file_names_its_line_or_field(old, new, words):
    with pytest.raises(UserError, match=words):
        read_run(RUN.replace(old, new).encode())


@settings(max_examples=150)
@given(st.data())
def test_a_damaged_run_file_is_refused_or_can_be_shown_whole(data):
    file = json.loads(RUN)
    holder = file["events"][data.draw(st.integers(0, len(file["events"]) - 1))]
    name = data.draw(st.sampled_from(sorted(holder)))
    while isinstance(holder[name], dict) and holder[name] and data.draw(st.booleans()):
        holder, name = holder[name], data.draw(st.sampled_from(sorted(holder[name])))
    holder[name] = data.draw(st.sampled_from([None, "", "x", 0, -1, 1e308, 10**30, [], {}, [{}], "step/1", True]))
    try:
        check_drawable(events := read_run(json.dumps(file).encode()))
    except UserError as error:
        assert "run file" in str(error)
    else:
        assert run_page(events).startswith("<!doctype") and run_markdown(events)


def test_a_run_that_was_saved_part_way_is_imported_as_stopped(workspace):
    run_id = workspace.runs.adopt(read_run(write_run(recording("recorded-cook")[:5]).encode()))

    assert (workspace.runs.summary(run_id).status, workspace.runs.events(run_id)[0].imported) == ("stopped", True)


@pytest.mark.parametrize(
    ("expected", "passing", "failing"),
    [
        ("18", ["It is $18.00.", "**18**", "答案是18个"], ["180", "18.5", "3.18", "is -18", "1,018"]),
        ("1763302", ["It is 1,763,302."], ["17633020"]),
        ("6.50", ["6.5 euros", "€6.50", "6,50 €"], ["6.55", "16.50"]),
        ("Ada Lovelace", ["by ADA  LOVELACE,"], ["Nada Lovelace"]),
        ("no", ["No, it is not."], ["I know nothing"]),
        ("北京", ["首都是北京。"], ["南京"]),
    ],
)
def test_an_answer_holds_what_is_expected_as_whole_words(expected, passing, failing):
    assert [answer for answer in [*passing, *failing] if holds(answer, expected)] == passing
