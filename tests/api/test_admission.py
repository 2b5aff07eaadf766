"""Requests that come together keep to the limit on runs at once."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx2

from tests.support.app_server import AppServer
from tests.support.stand_in import Say


def test_of_many_simultaneous_starts_exactly_the_limit_run(stand_in):
    stand_in.script(Say("Hm", hold=threading.Event()))
    server = AppServer(LOOPGLASS_API_TOKEN="token")
    client = httpx2.Client(headers={"Authorization": "Bearer token"}, trust_env=False, timeout=90)

    def start(number):
        return client.post(f"{server.url}/api/runs", json={"agent": "Maths helper", "task": "Wait"}).status_code

    try:
        with client, ThreadPoolExecutor(100) as pool:
            assert Counter(pool.map(start, range(150))) == {201: 64, 429: 86}
    finally:
        server.stop()
