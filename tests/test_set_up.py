"""What `scripts/start.py` says when the packages cannot be installed."""

import runpy
import subprocess
import sysconfig
import tomllib
import venv

import pytest
from packaging.requirements import Requirement

from tests.support.app_server import PROJECT

NO_WHEEL = "ERROR: No matching distribution found for xllamacpp==1.0\n"
OFFLINE = "WARNING: Retrying (Retry(total=0)) after connection broken by 'NewConnectionError'\n"


@pytest.mark.parametrize(
    ("pip_says", "platform", "words"),
    [
        (NO_WHEEL, "win-arm64", "xllamacpp has no build for Python .* install the x64 Python"),
        (NO_WHEEL, "linux-armv7l", "xllamacpp has no build for Python .* on linux-armv7l"),
        (OFFLINE + NO_WHEEL, "linux-x86_64", "Check your internet connection"),
        ("OSError: [Errno 28] No space left on device", "linux-x86_64", "disk is full"),
    ],
)
def test_a_failed_set_up_names_its_cause(tmp_path, monkeypatch, pip_says, platform, words):
    for name in ("scripts/environment.py", "pyproject.toml", "constraints.txt", "cli/launcher.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes((PROJECT / name).read_bytes())
    prepare = runpy.run_path(str(tmp_path / "scripts/environment.py"))["prepare"]

    def pip(command, **options):
        assert "--only-binary" in command
        return subprocess.CompletedProcess(command, 1, stderr=pip_says)

    monkeypatch.setattr(venv, "create", lambda *given, **options: None)
    monkeypatch.setattr(subprocess, "run", pip)
    monkeypatch.setattr(sysconfig, "get_platform", lambda: platform)
    with pytest.raises(SystemExit, match=words):
        prepare()


@pytest.mark.parametrize(("machine", "gets_the_old_one"), [("x86_64", True), ("arm64", False)])
def test_an_intel_mac_gets_the_last_cryptography_that_was_built_for_it(machine, gets_the_old_one):
    pins = (PROJECT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    needs = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    mac = {"sys_platform": "darwin", "platform_machine": machine}
    rules = [Requirement(line) for line in (*pins, *needs) if line.startswith("cryptography")]
    assert all("48.0.1" in rule.specifier for rule in rules if rule.marker.evaluate(mac)) == gets_the_old_one
