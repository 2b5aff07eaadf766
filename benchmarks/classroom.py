"""Sixty members run and watch at once, on one shared server with SQLite.

python -m benchmarks.classroom

All join from one address, open the Studio, and press Run within ten seconds. Each run takes 60 steps of a stand-in
model that streams 30 words a second, so all sixty overlap. Three members have a real browser, and the rest a bare tab.
An event is timed from its stamp to its arrival, or in a browser to the end of the frame that shows it.
"""

import asyncio
import json
import os
import re
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import httpx2
from playwright.sync_api import sync_playwright

from benchmarks.bare_tab import bare_tab
from benchmarks.counting_model import counting_model, task
from benchmarks.measuring import RECORD_FRAMES, delays_to_pixel, logged_at, megabytes, spread
from engine.spec import AgentSpec
from engine.workspace import Workspace
from tests.support import chromium
from tests.support.app_server import shared_server
from tests.support.studio import Studio
from tool_library import TOOLS
from ui.server import SIGN_IN_COOKIE

MEMBERS, BROWSERS, CALLS, PRESSING_SECONDS = 60, 3, 59, 10


@dataclass
class Member:
    tag: str
    sign_in: str
    space: Workspace

    def events(self):
        [run] = self.space.history.newest(2)
        assert run.status == "answered", run
        return self.space.runs.events(run.id)


def joined(server, owner, tag):
    form = {"code": owner.teaching.classroom.code, "name": tag}
    sign_in = httpx2.post(f"{server.url}/join", data=form, trust_env=False).cookies[SIGN_IN_COOKIE]
    space = owner.of(owner.door.member_with(sign_in))
    agent = {"example_task": task(CALLS, tag, 30), "tools": ["calculator"], "limits": {"steps": 100, "tokens": 500_000}}
    space.agents.save(AgentSpec(name="Counter", **agent))
    return Member(tag, sign_in, space)


def in_a_browser(server, member, ready):
    with sync_playwright() as playwright:
        studio = Studio(chromium.launch(playwright).new_page(viewport={"width": 1440, "height": 900}))
        studio.page.context.add_cookies([{"name": SIGN_IN_COOKIE, "value": member.sign_in, "url": server.url}])
        studio.page.goto(f"{server.url}/?agent=Counter")
        studio.page.locator(".view").evaluate(RECORD_FRAMES, timeout=90_000)
        ready.wait()
        studio.press("Run")
        while member.space.history.newest(1)[:1] == [] or member.space.history.newest(1)[0].status == "running":
            studio.page.wait_for_timeout(2000)
        studio.ending.wait_for()
        assert set(re.findall(r"Member\d+", studio.timeline.text_content())) == {member.tag}
        return studio.page.evaluate("frames_")


async def in_bare_tabs(server, members, ready):
    all_open = asyncio.Barrier(len(members))

    async def one(number, member):
        async with bare_tab(server.url, "agent=Counter", f"{SIGN_IN_COOKIE}={member.sign_in}") as tab:
            if await all_open.wait() == 0:
                await asyncio.to_thread(ready.wait)
            await all_open.wait()
            await asyncio.sleep(PRESSING_SECONDS * number / len(members))
            await tab.load(press="Run")
            return await tab.follow()

    return await asyncio.gather(*(one(*numbered) for numbered in enumerate(members)))


def report(members, frames, patches):
    to_pixel, to_client, lost, crossed = [], [], 0, 0
    for member, drawn in zip(members[:BROWSERS], frames, strict=True):
        to_pixel += delays_to_pixel(member.events(), drawn)
    for member, heard in zip(members[BROWSERS:], patches, strict=True):
        events = member.events()
        lost += [patch["seq"] for patch, _ in heard] != [event.seq for event in events]
        crossed += set(re.findall(r"Member\d+", json.dumps(heard))) != {member.tag}
        to_client += [came * 1000 - logged_at(event) for event, (_, came) in zip(events, heard, strict=False)]
    spans = [(logged_at(events[0]), logged_at(events[-1])) for events in (member.events() for member in members)]
    overlap = (min(end for _, end in spans) - max(start for start, _ in spans)) / 1000
    print(f"All {len(members)} ran together for {overlap:.0f} s. Tabs that lost an event: {lost}; crossed: {crossed}")
    print(f"The median run took {statistics.median(end - start for start, end in spans) / 1000:.0f} s")
    print(f"To a bare tab: {spread(to_client)}\nTo a browser's pixels: {spread(to_pixel)}")


def main():
    with tempfile.TemporaryDirectory() as home, counting_model(), ThreadPoolExecutor(BROWSERS + 1) as threads:
        os.environ["LOOPGLASS_HOME"] = home
        owner, server, ready, peak = Workspace(TOOLS), shared_server(), threading.Barrier(BROWSERS + 1), 0
        try:
            owner.teaching.set_rules(member_budget=10, class_budget=600)
            began = time.monotonic()
            members = [joined(server, owner, f"Member{number}") for number in range(MEMBERS)]
            print(f"{MEMBERS} joined from one address in {time.monotonic() - began:.0f} s")
            browsers = [threads.submit(in_a_browser, server, member, ready) for member in members[:BROWSERS]]
            tabs = threads.submit(asyncio.run, in_bare_tabs(server, members[BROWSERS:], ready))
            while not tabs.done():
                peak = max(peak, megabytes(server.process.pid))
                time.sleep(1)
            report(members, [browser.result() for browser in browsers], tabs.result())
            print(f"The server's peak memory: {peak:.0f} MB")
        finally:
            server.stop()


if __name__ == "__main__":
    main()
