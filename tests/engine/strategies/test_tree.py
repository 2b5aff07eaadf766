import json
import re

import pytest

from engine.errors import UserError
from engine.strategies import game24
from tests.support.roles import asked_of, cast

GAME = {"use": "tree_of_thoughts", "puzzle": "game24"}


def propose(asked):
    number = int(re.search(r"proposal (\d)", asked.task)[1])
    return {
        "idea": ["Go by train.", "go by TRAIN", "Fly"][number - 1]
        if "Ideas so far" not in asked.task
        else f"Plan {number}"
    }


def test_equal_ideas_merge_and_the_best_path_wins(run, stand_in, either_model):
    script = cast(
        proposer=propose, scorer=lambda asked: {"score": 5 * ("Fly" in asked.task) + 4 * ("Plan 2" in asked.task)}
    )
    finished = run(script, strategy={"use": "tree_of_thoughts", "beam": 1}, model=either_model)
    assert [(merge.path, merge.into) for merge in finished.of("merge")] == [("level/1/idea/2", "level/1/idea/1")]
    assert finished.of("pruning")[0].scores == {"level/1/idea/1": 0, "level/1/idea/3": 5}
    assert finished.of("winner")[0].ideas == ["level/1/idea/3", "level/2/idea/2"]
    assert "- Fly\n- Plan 2" in asked_of(stand_in, "writer")[0].task
    assert len({asked.task for asked in asked_of(stand_in, "proposer")}) == 6
    assert not any("temperature" in request for request in stand_in.requests)


def test_ideas_can_be_voted_on(run):
    script = cast(proposer=propose, voter=lambda asked: {"best": int(re.search(r"(\d)\. Fly", asked.task)[1])})
    pruning = run(script, strategy={"use": "tree_of_thoughts", "depth": 1, "evaluate": "vote"}).of("pruning")[0]
    assert (pruning.scores, pruning.out_of) == ({"level/1/idea/1": 0, "level/1/idea/3": 3}, 3)


def test_a_score_out_of_range_ends_the_run_after_two_returns(run):
    end = run(cast(proposer={"idea": "Go"}, scorer={"score": 11}), strategy="tree_of_thoughts").end
    assert (end.reason, end.steps) == ("stuck", 6)
    assert "scorer" in end.why


def best_move(asked):
    moves = re.findall(r"- (.*) \(leaves", asked.task)
    return {"idea": next((m for m in moves if m in ("13 - 9 = 4", "10 - 4 = 6", "4 * 6 = 24")), moves[0])}


def best_score(asked):
    return {"score": 9 * asked.task.endswith((": 4 4 10", ": 4 6"))}


def test_the_game_of_24_is_solved_and_checked(run):
    end = run(cast(proposer=best_move, scorer=best_score), strategy=GAME, task="Make 24 from 4 9 10 13").end
    assert end.answer == "(13 - 9) * (10 - 4) = 24"


def test_a_wrong_solution_is_never_an_answer(run):
    end = run(cast(proposer=best_move, scorer={"score": 10}), strategy=GAME, task="1 1 1 1").end
    assert (end.reason, end.answer) == ("rejected", None)


def test_a_task_without_four_numbers_is_refused_before_it_starts(start):
    with pytest.raises(UserError, match="four whole numbers"):
        start(strategy=GAME, task="Make 24 from 1 2 3")


@pytest.mark.parametrize(
    ("answer", "right"),
    [
        ("8 / (3 - 8 / 3) = 24", True),
        ("8 * 3 = 24", False),
        ("8 * 3 + 8 / (3 - 3)", False),
        ("8 * 3 ** (8 - 3)", False),
    ],
)
def test_the_checker_is_exact(answer, right):
    assert game24.is_solution([3, 3, 8, 8], answer) is right


def test_the_checker_agrees_with_the_published_verdicts(outside_data):
    rows = [json.loads(line) for line in (outside_data / "game24_gpt4_answers.jsonl").read_text().splitlines()]
    cases = [(game24.numbers_in(row["puzzle"]), answer) for row in rows for answer in row["candidates"]]
    assert len(cases) == 500
    assert [
        answer for numbers, answer in cases if game24.is_solution(numbers, answer["text"]) != answer["correct"]
    ] == []
