"""Which model a fork of a recording goes on with."""

import pytest

from engine.agents.examples import FIRST_RECORDING
from engine.runs.forks import Edit
from engine.settings.model_directory import NeedsDownload
from tests.support.app_server import loopglass

SEARCH, SUM = 6, 11


def test_a_fork_of_a_recording_and_its_own_forks_use_the_persons_model(workspace, stand_in, finish):
    run_id = FIRST_RECORDING
    for at, text in ((SUM, "12.5"), (SEARCH, "It closed at 200."), (SEARCH, "It closed at 300.")):
        stand_in.script("Mine.")

        fork = finish(workspace.runs.fork(run_id, Edit(at, text)))

        assert fork.end.answer == "Mine." and text in str(stand_in.requests[-1])
        run_id = fork.id
    assert [request["model"] for request in stand_in.requests] == ["claude-sonnet-5-6"] * 3


def test_the_command_line_does_the_same(stand_in):
    stand_in.script("Mine.")

    done = loopglass("fork", FIRST_RECORDING, "--at", SUM, "--text", "12.5")

    assert (done.returncode, "Mine." in done.stdout) == (0, True), done.stderr


def test_without_a_key_any_local_model_will_do(workspace):
    with pytest.raises(NeedsDownload) as needed:
        workspace.runs.fork(FIRST_RECORDING, Edit(SUM, "12.5"))

    assert needed.value.weights is None
