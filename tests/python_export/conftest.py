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

from engine.spec import AgentSpec
from python_export.script import Script
from tests.conftest import MODELS
from tests.support.stand_in import KEY

HOSTILE = "Be brief. ''' \"\"\" {agent} \\\n# ---- The tools\nraise SystemExit(9)\u2028\u202e"

collect_ignore_glob = ["*"] * (os.name == "nt")  # The clean environment is made of symbolic links.


@pytest.fixture(scope="module")
def python_with(tmp_path_factory):
    """An environment that holds links to the named libraries and to what they require, and nothing else."""
    made = {}

    def link(name, packages, extras=()):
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
                if not needed.marker or any(needed.marker.evaluate({"extra": one}) for one in ("", *extras)):
                    link(needed.name, packages, needed.extras)

    def environment(libraries):
        if (key := tuple(libraries)) not in made:
            venv.create(folder := tmp_path_factory.mktemp("clean"), symlinks=True)
            places = {"base": str(folder), "platbase": str(folder)}
            for name in libraries:
                link(name, Path(sysconfig.get_path("purelib", "venv", places)))
            made[key] = Path(sysconfig.get_path("scripts", "venv", places)) / "python"
        return made[key]

    return environment


class Exported:
    def __init__(self, script, python, folder):
        self.script, self.text, self._command = script, script.text(), [python, "-I", folder / "my-agent.py"]
        self._command[-1].write_text(self.text, encoding="utf-8")
        assert KEY not in self.text

    def run(self, *arguments, environment=(), stdin=subprocess.DEVNULL):
        options = {"cwd": self._command[-1].parent, "stdin": stdin, "env": {**os.environ, **dict(environment)}}
        done = subprocess.run(
            [*self._command, *arguments], capture_output=True, encoding="utf-8", timeout=90, **options
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def events(self, *arguments, **options):
        return list(map(json.loads, self.run(*arguments, "--json", **options).stdout.splitlines()))

    def results(self, *arguments, **options):
        return [event["text"] for event in self.events(*arguments, **options) if event["type"] == "observation"]


@pytest.fixture
def export(workspace, stand_in, python_with, tmp_path):
    def exported(**settings):
        agent = {"name": HOSTILE[:30], "instructions": HOSTILE, "model": MODELS["claude"], **settings}
        script = Script(workspace, agent := AgentSpec.model_validate(agent))
        made = Exported(script, python_with(script.libraries()), tmp_path)
        made.agent = agent
        return made

    return exported


@pytest.fixture
def both_ways(workspace, stand_in, finish, export):
    """Runs an agent in Loopglass and as a script, and holds the two to the same requests and the same answer."""

    def run_both(replies, *flags, task="Add it up", environment=(), **settings):
        exported = export(**settings)
        stand_in.script(*replies())
        here, asked_here = finish(workspace.runs.start(exported.agent, task)).end, _requests_made(stand_in)
        stand_in.script(*replies())
        there = exported.events(task, *flags, environment=environment)[-1]
        assert _requests_made(stand_in) == asked_here
        assert [there[name] for name in ("reason", "answer", "output", "steps")] == [
            getattr(here, name) for name in ("reason", "answer", "output", "steps")
        ]
        exported.end = here
        return exported

    return run_both


def _requests_made(stand_in):
    """Branches may go in any order, and calls are numbered anew. Only Loopglass streams, and it estimates closer."""
    differs = ("stream", "stream_options", "max_tokens")
    bodies = ({name: value for name, value in body.items() if name not in differs} for body in stand_in.requests)
    made = sorted(re.sub(r"(toolu|call)_\d+", "id", json.dumps(body, sort_keys=True)) for body in bodies)
    stand_in.requests.clear()
    return list(map(json.loads, made))
