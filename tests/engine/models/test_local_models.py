"""Choosing and downloading weights, against a hub of the tests' own."""

import errno
import shutil
import threading
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from engine.errors import UserError
from engine.models.local import weights
from engine.models.local.hub import pick_gguf
from engine.models.local.install import Installation, offer
from engine.settings.model_directory import NeedsDownload
from engine.support.folders import models_folder
from tests.support.app_server import wait_until
from tests.support.hub import QWEN, SMOL, WEIGHTS
from tests.support.service import answer


@pytest.fixture(autouse=True)
def memory(monkeypatch):
    size = SimpleNamespace(total=16 * 2**30)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: size)
    return size


def install(name=None):
    installation = Installation(offer(name and weights.find(name)))
    assert installation.wait(30)
    return installation


def test_the_offer_is_the_best_that_fits_and_is_served(hub, memory):
    hub.files = {SMOL: WEIGHTS}
    assert (offer(None).weights.id, offer(None).size) == ("smollm2-1.7b", len(WEIGHTS))
    hub.files[QWEN] = WEIGHTS
    assert offer(None).weights.id == "qwen3-4b"
    memory.total = 4 * 2**30
    assert offer(None).weights.id == "smollm2-1.7b"


def test_a_hub_that_is_down_or_refuses_says_so(silent_address, request):
    with pytest.raises(UserError, match="cannot be reached"):
        offer(None)
    request.getfixturevalue("hub")
    with pytest.raises(UserError, match="will not serve"):
        offer(weights.find("qwen3-4b"))


def test_an_interrupted_download_resumes(hub):
    hub.files, hub.half_way = {QWEN: WEIGHTS}, "drop"
    assert "carries on where it stopped" in install().text
    assert weights.installed() == []
    hub.half_way = None
    assert install().state == "done"
    assert hub.ranges == [0, len(WEIGHTS) // 2]
    assert weights.best_installed().path.read_bytes() == WEIGHTS


def test_cancel_keeps_what_has_arrived(hub):
    hub.files, hub.half_way = {QWEN: WEIGHTS}, threading.Event()
    installation = Installation(offer(None))
    wait_until(lambda: installation.share > 0.4)
    installation.cancel()
    hub.half_way.set()
    assert installation.wait(30)
    assert (installation.state, weights.installed()) == ("cancelled", [])
    assert 0 < offer(None).already_fetched < len(WEIGHTS)


def test_a_damaged_download_is_never_installed(hub):
    hub.files, hub.half_way = {QWEN: WEIGHTS}, "damage"
    assert "damaged" in install().text
    assert (weights.installed(), offer(None).already_fetched) == ([], 0)


def test_too_little_room_is_refused_at_once(hub, monkeypatch):
    hub.files = {QWEN: WEIGHTS}
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=50_000_000))
    assert "only 50 MB free" in install().text
    assert hub.ranges == []


def test_a_disk_that_fills_up_is_left_as_it_was(hub, monkeypatch):
    def fills_up(path, mode):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    hub.files = {QWEN: WEIGHTS}
    with monkeypatch.context() as full:
        full.setattr(Path, "open", fills_up)
        assert "disk filled up" in install().text
    assert [path for path in models_folder().iterdir() if path.suffix != ".lock"] == []
    assert install().state == "done"


@pytest.mark.parametrize(("name", "size"), [("me/tiny", 1), ("me/tiny:Q8_0", 2), ("me/tiny/tiny-Q8_0.gguf", 2)])
def test_any_gguf_on_the_hub_can_be_the_default(hub, workspace, name, size):
    hub.files = {"me/tiny/tiny-Q8_0.gguf": b"GGUF22", "me/tiny/tiny-Q4_K_M.gguf": b"GGUF1", "me/tiny/README.md": b""}
    assert install(name).state == "done"
    workspace.models.set_default_local(weights.find(name))
    assert len(workspace.models.weights("local").path.read_bytes()) == 4 + size
    assert [found.id for found in weights.installed()] == [name]


def test_a_quantization_is_found_by_its_exact_name_on_any_page(service, monkeypatch):
    first = answer([{"path": "tiny-BF16.gguf"}], link=f'<{service.url}/elsewhere?cursor=2>; rel="next"')
    service.routes["/api/models/me/tiny/tree/main"] = lambda asked: (
        [{"path": "tiny-F16.gguf"}] if asked.query else first
    )
    monkeypatch.setenv("HF_ENDPOINT", service.url)
    assert pick_gguf("me/tiny", "F16") == "tiny-F16.gguf"


def test_a_download_that_is_refused_is_not_blamed_on_the_connection(hub):
    hub.files = {QWEN: WEIGHTS}
    offered, hub.files = offer(None), {}
    installation = Installation(offered)
    assert installation.wait(30)
    assert "will not serve" in installation.text


def test_a_file_of_ones_own_is_checked_and_never_deleted(workspace, tmp_path):
    own = tmp_path / "мой файл.gguf"
    with pytest.raises(UserError, match="cannot be read"):
        weights.find(str(own))
    own.write_text("<html>")
    with pytest.raises(UserError, match="not a GGUF"):
        weights.find(str(own))
    own.write_bytes(WEIGHTS)
    workspace.models.set_default_local(weights.find(str(own)))
    assert workspace.models.weights("local").path == own
    workspace.models.remove_local(weights.find(str(own)))
    assert (own.exists(), workspace.settings.preferences.local_model) == (True, "")


def test_a_model_that_will_not_load_gives_way_to_the_next(hub, run):
    hub.files = {QWEN: WEIGHTS, SMOL: WEIGHTS}
    install()
    assert "Qwen3 4B would not load" in run(model="local").end.why
    with pytest.raises(NeedsDownload):
        run(model="local")
    assert offer(None).weights.id == "smollm2-1.7b"
