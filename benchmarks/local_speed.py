"""How soon and how fast the local model writes: python -m benchmarks.local_speed [--model local:NAME]

The model runs the Stock analyst. It has read the instructions beforehand, as it does while a person types.
Time to the first token runs from Run for a first step, and from the request for a later one.

The wheel has no llama-bench. In its place, the same llama.cpp writes 64 tokens after the same packet with no schema
and no streaming, and reports its own speed. That is also timed beside programs that each fill a core.

Then the model's process is ended before each of some tasks, so that only the disk has the agent's prefix. Step 1 is set
against the later steps of the same run, each from its request to its reply, with and without the loading of the model.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict

import httpx2

from benchmarks.measuring import logged_at
from engine.models.base import request_body
from engine.models.local import weights
from engine.models.local.server import SERVER
from engine.spec import AgentSpec
from engine.support import background
from engine.workspace import Workspace
from tests.support.app_server import wait_until
from tool_library import TOOLS

TASKS = [
    "What is 48 times 17?",
    "By what percent did AAPL change over the last month?",
    "What is 15% of 240?",
    "What is the MSFT share price now?",
    "Divide 1024 by 16.",
]
FOUR_TOOLS = ["calculator", "dates", "search_docs", "run_sql"]


def own_speed(request, tokens=64):
    service = background.submit(SERVER.service(weights.find(request.model.removeprefix("local:")))).result()
    body = request_body(request.opening.body, [entry.message for entry in request.added], 64)
    plain = {"messages": body["messages"], "max_tokens": tokens, "ignore_eos": True, "temperature": 0}
    key = {"Authorization": f"Bearer {service.key}"}
    reply = httpx2.post(f"{service.url}/chat/completions", json=plain, headers=key, timeout=600, trust_env=False)
    return reply.json()["timings"]["predicted_per_second"]


def speed_beside(programs, request):
    busy = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(programs)]
    try:
        return own_speed(request, tokens=16)
    finally:
        for program in busy:
            program.kill()
            program.wait()


def one_run(workspace, agent, task, figures):
    began, first_text = time.time(), {}
    live = workspace.runs.start(agent, task)

    def heard():
        for path, draft in live.log.drafts.items():
            if draft.text:
                first_text.setdefault(path, time.time())

    with live.log.watched_by(heard):
        live.finished.result()
    requests, replies = ([event for event in live.log.events if event.type == kind] for kind in ("request", "reply"))
    figures["First token, first step (s)"].append(first_text[requests[0].path] - began)
    for request in requests[1:]:
        figures["First token, later steps (s)"].append(first_text[request.path] - logged_at(request) / 1000)
    seconds = sum(logged_at(reply) / 1000 - first_text[reply.path] for reply in replies)
    figures["Tokens a second, ours"].append(sum(reply.output_tokens - 1 for reply in replies) / seconds)
    figures["Tokens a second, llama.cpp's own"].append(own_speed(requests[0]))
    if task == TASKS[-1]:
        for programs in (1, 2):
            figures[f"Tokens a second, beside {programs} busy"].append(speed_beside(programs, requests[0]))


def after_a_restart(workspace, agent, task, figures):
    async def unload():
        SERVER.unload()

    background.submit(unload()).result()
    live, loading = workspace.runs.start(agent, task), []

    def heard():
        is_loading = any(draft.read.startswith("Loading") for draft in live.log.drafts.values())
        if is_loading != bool(len(loading) % 2):
            loading.append(time.time())

    with live.log.watched_by(heard):
        live.finished.result()
    requests, replies = ([event for event in live.log.events if event.type == kind] for kind in ("request", "reply"))
    first, *later = ((logged_at(b) - logged_at(a)) / 1000 for a, b in zip(requests, replies, strict=False))
    loaded = loading[1] - loading[0]
    figures["After a restart, loading (s)"].append(loaded)
    figures["After a restart, step 1 once loaded (s)"].append(first - loaded)
    figures["After a restart, tokens read in step 1"].append(replies[0].input_tokens - replies[0].cached_tokens)
    if later:
        usual = statistics.median(later)
        figures["After a restart, step 1 over a later step (target: at most 2)"].append(first / usual)
        figures["The same, without loading"].append((first - loaded) / usual)


def first_packet(workspace, model):
    agent = AgentSpec.model_validate({"name": "New", "model": model, "tools": FOUR_TOOLS, "limits": {"steps": 1}})
    live = workspace.runs.start(agent, TASKS[0])
    live.finished.result()
    return next(event.input_tokens for event in live.log.events if event.type == "reply")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local:smollm3-3b")
    model = parser.parse_args().model
    with tempfile.TemporaryDirectory() as home:
        os.environ["LOOPGLASS_HOME"] = home
        workspace, figures = Workspace(TOOLS), defaultdict(list)
        workspace.models.weights(model)  # Says so if it has not been downloaded.
        agent = workspace.agents.find("Stock analyst")[0].model_copy(update={"model": model})
        workspace.runs.warm_up(agent)
        wait_until(lambda: SERVER.busy)
        began = time.monotonic()
        wait_until(lambda: not SERVER.busy, 600)
        print(f"Loading, and reading the instructions: {time.monotonic() - began:.0f} s")
        for task in TASKS:
            one_run(workspace, agent, task, figures)
        for task in TASKS[:3]:
            after_a_restart(workspace, agent, task, figures)
        print(
            f"A new agent's first packet, with four tools (target: under 900): {first_packet(workspace, model)} tokens"
        )
    for name, each in figures.items():
        print(f"{name}: median {statistics.median(each):.2f}, from {min(each):.2f} to {max(each):.2f}")


if __name__ == "__main__":
    main()
