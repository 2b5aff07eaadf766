"""Each way of installing or starting Loopglass runs the main job, from another folder."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.app_server import PROJECT, AppServer
from tests.support.stand_in import call


def install(folder, requirement):
    """The dependencies are borrowed from this environment; the project itself is not."""
    venv.create(folder)
    places = {"base": str(folder), "platbase": str(folder)}
    programs, packages = (Path(sysconfig.get_path(name, "venv", places)) for name in ("scripts", "purelib"))
    pip("--python", shutil.which("python", path=programs), "install", "--no-deps", requirement)
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert {path.name.partition("-")[0] for path in packages.iterdir()} == {"loopglass", "borrowed.pth"}
    return lambda port: [shutil.which("loopglass", path=programs), "--no-browser", "--port", port]


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *map(str, arguments)], check=True)


def main_job(app, new_tab, stand_in):
    stand_in.script(call("search_docs", "Look it up.", query="AAPL"), "Up 9.3%.")
    try:
        studio = new_tab(app)
        expect(studio.button("Run")).to_have_css("background-color", "rgb(106, 75, 214)")
        expect(studio.page.locator(".editor")).to_have_css("color", "rgb(28, 35, 51)")
        studio.press("Run")
        expect(studio.rows("observation")).to_contain_text("178.32")
        expect(studio.ending).to_contain_text("Up 9.3%.")
        assert studio.graph("nodes.length") == 6
        studio.page.close()
    finally:
        app.stop()


@pytest.mark.packaging
@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy(way, tmp_path, new_tab, stand_in, unavailable):
    if way == "wheel":
        pip("wheel", "--no-deps", "--wheel-dir", tmp_path, PROJECT)
        requirement = next(tmp_path.glob("*.whl"))
    elif shutil.which("git") and (PROJECT / ".git").exists():
        requirement = f"git+{PROJECT.as_uri()}"
    else:
        unavailable("this is not a git checkout")
    (tmp_path / "engine").mkdir()
    (tmp_path / "engine" / "__init__.py").write_text("raise SystemExit('the decoy was imported')")
    main_job(AppServer(install(tmp_path / "env", requirement), cwd=tmp_path), new_tab, stand_in)


def test_streamlit_run_on_an_awkward_machine(tmp_path, new_tab, stand_in):
    (tmp_path / "sitecustomize.py").write_text("import mimetypes; mimetypes.add_type('text/plain', '.js')")
    awkward = {"PYTHONPATH": str(tmp_path), "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    streamlit = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless", "true", "--server.port"]
    assert not os.environ["LOOPGLASS_HOME"].isascii()
    main_job(AppServer(lambda port: [*streamlit, port], **awkward), new_tab, stand_in)
