import gc
import os
import shutil
import socket
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from engine.runtime import attempt
from engine.spec import AgentSpec
from engine.store.database import Database
from engine.support.folders import home_folder
from engine.workspace import Workspace
from tests.support import chromium, postgres
from tests.support.app_server import PROJECT
from tests.support.bench import Bench
from tests.support.hub import Hub
from tests.support.service import Service
from tests.support.stand_in import KEY, StandIn
from tests.support.tools import TEST_TOOLS
from tool_library import TOOLS

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

_OWN_SETTINGS = ("LOOPGLASS_DATABASE_URL", "LOOPGLASS_ALLOWED_HOSTS", "LOOPGLASS_API_TOKEN")
MODELS = {"claude": "anthropic:claude-sonnet-5-6", "openai": "openai:gpt-4o-mini"}


def pytest_addoption(parser):
    parser.addoption(
        "--everything", action="store_true", help="fail, not skip, without a browser, a model or a database"
    )
    parser.addoption("--on-postgres", action="store_true", help="use PostgreSQL for every test that has a workspace")


def pytest_collection_finish():
    gc.freeze()  # Every test module is loaded by now, and walking them all at each collection is slow.


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_stores"):
        metafunc.parametrize("store", ["sqlite", "postgres"], indirect=True)


@pytest.fixture(scope="session")
def postgres_server(unavailable):
    if not postgres.programs():
        unavailable("PostgreSQL is not installed")
    server = postgres.Postgres()
    yield server
    server.close()


@pytest.fixture
def on_postgres(postgres_server, isolated, monkeypatch):
    monkeypatch.setenv("LOOPGLASS_DATABASE_URL", url := postgres_server.new_database())
    yield url
    postgres_server.drop(url)


@pytest.fixture(autouse=True)
def store(request, isolated):
    is_asked = request.config.getoption("--on-postgres") and "workspace" in request.fixturenames
    if is_asked or getattr(request, "param", "") == "postgres":
        request.getfixturevalue("on_postgres")


@pytest.fixture(scope="session")
def unavailable(pytestconfig):
    return pytest.fail if pytestconfig.getoption("--everything") else pytest.skip


@pytest.fixture(scope="session")
def outside_data():
    folder = Path(os.environ.get("LOOPGLASS_TEST_DATA", PROJECT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the outside test data is not here; set LOOPGLASS_TEST_DATA to its folder")
    return folder


@pytest.fixture(scope="session")
def browser(unavailable):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = chromium.launch(playwright)
        if launched is None:
            unavailable("no Chromium was found and none could be installed; set LOOPGLASS_TEST_CHROMIUM to one")
        yield launched
        launched.close()


@pytest.fixture(autouse=True)
def isolated(request, tmp_path, monkeypatch):
    """No test sees the person's own home or keys, and only one marked `real_model` sees their models or the hub."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "OPENAI_", "OTEL_")) or name in _OWN_SETTINGS:
            monkeypatch.delenv(name)
    monkeypatch.setenv("LOOPGLASS_HOME", str(tmp_path / "Мой дом"))
    monkeypatch.setattr(attempt, "BACK_OFF_SECONDS", (0.01, 0.01, 0.01))
    if not request.node.get_closest_marker("real_model"):
        monkeypatch.setenv("LOOPGLASS_MODELS", str(tmp_path / "models"))
        monkeypatch.setenv("HF_ENDPOINT", request.getfixturevalue("silent_address"))
        monkeypatch.delenv("HF_TOKEN", raising=False)
        monkeypatch.setattr(socket, "getaddrinfo", partial(_only_loopback, socket.getaddrinfo))


def _only_loopback(look_up, host, *arguments, **options):
    assert host in ("127.0.0.1", b"127.0.0.1"), f"a test was about to contact {host}"
    return look_up(host, *arguments, **options)


@pytest.fixture(scope="session")
def silent_address():
    """A port that the tests hold and do not listen on: a server that is down."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def stand_in(monkeypatch):
    server = StandIn()
    for provider in ("ANTHROPIC", "OPENAI"):
        monkeypatch.setenv(f"{provider}_API_KEY", KEY)
        monkeypatch.setenv(f"{provider}_BASE_URL", server.url)
    yield server
    server.close()
    assert server.complaints == []


@pytest.fixture
def hub(monkeypatch):
    server = Hub()
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    yield server
    server.close()


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    database = Database(tmp_path_factory.mktemp("empty"), own_file=True)
    database.engine.dispose()
    return database.file


@pytest.fixture
def workspace(empty_database, store, request):
    """Copying a database is much quicker than migrating one for every test."""
    home_folder().mkdir(mode=0o700, exist_ok=True)
    if not (home_folder() / empty_database.name).exists() and "app" not in request.fixturenames:
        shutil.copy(empty_database, home_folder())
    return Workspace({**TOOLS, **TEST_TOOLS})


@pytest.fixture
def bench(workspace):
    return Bench(workspace)


@pytest.fixture
def service(workspace):
    """It stands in for every web service, and tools are allowed to reach it."""
    server, connections = Service(), workspace.inventory.connections
    connections.change(**dict.fromkeys(["wikipedia_url", "weather_url", "places_url", "brave_url"], server.url))
    connections.allow(server.url)
    yield server
    server.close()


@pytest.fixture(params=MODELS.values(), ids=MODELS)
def either_model(request):
    return request.param


class Finished:
    def __init__(self, events):
        self.events, self.end, self.id = events, events[-1], events[0].run

    def of(self, kind):
        return [event for event in self.events if event.type == kind]

    @property
    def notices(self):
        return [notice.kind for notice in self.of("notice")]


@pytest.fixture
def start(workspace, stand_in):
    def start_run(*replies, task="A task", **settings):
        if replies:
            stand_in.script(*replies)
        agent = {"name": "Test", "model": MODELS["claude"], "tools": ["calculator"], **settings}
        return workspace.runs.start(AgentSpec.model_validate(agent), task)

    return start_run


@pytest.fixture
def finish(workspace):
    def finished(live):
        live.finished.result(30)
        return Finished(Workspace(workspace.tools).runs.events(live.log.run_id))

    return finished


@pytest.fixture
def run(start, finish):
    """Run an agent against scripted replies, and read its log back from the database."""
    return lambda *replies, **settings: finish(start(*replies, **settings))
