"""Loopglass beside the bare SDK, LangGraph and Langflow, each in an environment of its own, in one go.

python -m benchmarks.peers FOLDER [--only steps|start]

What is missing from FOLDER is installed first: some 3 GB. Samples take turns, so that drift falls on all alike.

- Steps: a fresh process warms up, then makes 100 tool calls against a streaming stand-in. Every result is checked.
  The figure is that process's CPU time over 101 requests. Loopglass commits each event to SQLite before it goes on.
- Start: from the command to a page that can be used, in a browser that is already open. For Loopglass that is the
  Studio, and for Langflow only its sign-in form. One start of each is thrown away, and each keeps its data.
- Memory is resident, with child processes, ten seconds later. Size is the environment's, without bytecode.
"""

import argparse
import json
import os
import re
import socket
import statistics
import subprocess
import tempfile
import time
import venv
from contextlib import suppress
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.counting_model import ANSWER, counting_model, task
from benchmarks.measuring import megabytes
from benchmarks.start_up import USABLE
from tests.support import chromium
from tests.support.app_server import PROJECT, free_port

CALLS, SAMPLES, STARTS, IDLE_SECONDS = 100, 9, 7, 10
PACKAGES = {
    "loopglass": ["-c", PROJECT / "constraints.txt", PROJECT],
    "sdk": ["-c", PROJECT / "constraints.txt", "anthropic"],
    "langgraph": ["-c", PROJECT / "constraints.txt", "langchain", "langchain-anthropic", "langgraph-checkpoint-sqlite"],
    "langflow": ["langflow==1.13.0"],
    "uv": ["uv"],
}
NO_CALLING_HOME = {"DO_NOT_TRACK": "true", "LANGSMITH_TRACING": "false", "LANGFLOW_MODELS_DEV_REFRESH": "false"}


def installed(folder, name):
    """The folder of its programs."""
    if not (folder / name).exists():
        venv.create(folder / name, with_pip=True)
        install = [folder / name / "bin" / "pip", "install"]
        if name == "langflow":  # pip was still choosing its versions after 20 minutes.
            install = [installed(folder, "uv") / "uv", "pip", "install", "--python", folder / name]
        subprocess.run([*install, "--quiet", *PACKAGES[name]], check=True)
    return folder / name / "bin"


def cpu_per_step(programs, engine):
    with tempfile.TemporaryDirectory() as place:
        ours = {"LOOPGLASS_HOME": place, "PYTHONPATH": str(PROJECT)} if engine == "loopglass" else {}
        command = [programs / "python", "-P", PROJECT / "benchmarks" / "one_loop.py", engine, task(2), task(CALLS)]
        found = json.loads(subprocess.check_output(command, cwd=place, env=os.environ | ours))
    assert (found["answer"], found["sums"]) == (ANSWER, [str(step + 2) for step in range(CALLS)]), found
    return found["seconds"] * 1000 / (CALLS + 1)


def compare_steps(folder):
    engines = {name: installed(folder, name) for name in ("loopglass", "sdk", "langgraph")}
    with counting_model():
        rounds = [[cpu_per_step(programs, name) for name, programs in engines.items()] for _ in range(SAMPLES)]
    ours = statistics.median(samples[0] for samples in rounds)
    for name, samples in zip(engines, zip(*rounds, strict=True), strict=True):
        cpu = statistics.median(samples)
        print(
            f"{name}: {cpu:.1f} ms of CPU a step ({min(samples):.1f} to {max(samples):.1f}); ours is {ours / cpu:.2f}"
        )


def one_start(browser, programs, name, home):
    port, page = free_port(), browser.new_page(viewport={"width": 1440, "height": 900})
    if name == "langflow":  # Its page asks other hosts for fonts and news.
        page.route(re.compile(r"https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
    arguments, usable = {
        "loopglass": (["--no-browser"], USABLE),
        "langflow": (["run", "--no-open-browser", "--host", "127.0.0.1"], "document.querySelector('[type=password]')"),
    }[name]
    own = {"LOOPGLASS_HOME": home, "LANGFLOW_CONFIG_DIR": home, "LANGFLOW_SAVE_DB_IN_CONFIG_DIR": "true"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    environment = os.environ | own | {"LANGFLOW_SUPERUSER_PASSWORD": "only-for-this-benchmark"}
    began = time.perf_counter()
    server = psutil.Popen([programs / name, *arguments, "--port", str(port)], cwd=home, env=environment, **quiet)
    try:
        while not _is_listening(port):
            assert server.poll() is None, f"{name} did not start"
            time.sleep(0.02)
        page.goto(f"http://127.0.0.1:{port}/", wait_until="commit", timeout=300_000)
        page.wait_for_function(usable, timeout=300_000)
        seconds = time.perf_counter() - began
        page.wait_for_timeout(IDLE_SECONDS * 1000)
        return seconds, megabytes(server.pid)
    finally:
        page.close()
        for process in (*server.children(recursive=True), server):
            with suppress(psutil.NoSuchProcess):
                process.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def size_of(programs):
    files = (path for path in programs.parent.rglob("*") if path.suffix != ".pyc" and not path.is_symlink())
    return sum(path.stat().st_size for path in files if path.is_file()) / 1e6


def compare_starts(folder):
    apps, figures = {name: installed(folder, name) for name in ("loopglass", "langflow")}, {}
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as home:
        browser = chromium.launch(playwright)
        rounds = [[one_start(browser, apps[name], name, home) for name in apps] for _ in range(1 + STARTS)][1:]
    for name, starts in zip(apps, zip(*rounds, strict=True), strict=True):
        figures[name] = (*map(statistics.median, zip(*starts, strict=True)), size_of(apps[name]))
        print("{}: usable in {:.1f} s, {:.0f} MB idle, {:.0f} MB installed".format(name, *figures[name]))
        print("  each start:", ", ".join(f"{seconds:.1f}" for seconds, _ in starts))
    seconds, memory, size = (ours / theirs for ours, theirs in zip(*figures.values(), strict=True))
    print(f"Ours starts {1 / seconds:.1f} times as fast, in {memory:.0%} of the memory and {size:.1%} of the size")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=lambda given: Path(given).resolve())
    parser.add_argument("--only", choices=["steps", "start"])
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "OPENAI_", "OTEL_", "PYTHON"))]:
        del os.environ[name]
    os.environ.update(NO_CALLING_HOME)
    if options.only != "steps":
        compare_starts(options.folder)
    if options.only != "start":
        compare_steps(options.folder)


if __name__ == "__main__":
    main()
