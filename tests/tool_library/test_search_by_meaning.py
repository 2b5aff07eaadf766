import os
import threading
from dataclasses import replace

import psutil
import pytest

from engine.errors import UserError
from engine.models import embeddings
from engine.models.embeddings import EMBEDDER, WEIGHTS
from engine.models.local import weights
from tests.support.app_server import wait_until
from tests.support.hub import serve_unloadable_embedding_model
from tool_library.search import meaning, vectors
from tool_library.search.index import Index

HANDBOOK = "Park behind the shop.\n\nStaff get 27 days of annual leave.\n\nWear goggles at the grinder."


@pytest.fixture(autouse=True)
def leaves_nothing_running():
    yield
    wait_until(lambda: not vectors.backlog())
    EMBEDDER.unload()
    EMBEDDER.installation = None


@pytest.fixture
def by_meaning(bench, unavailable, monkeypatch):
    monkeypatch.setattr(meaning, "SECONDS_WAITED", 300)
    try:
        if not WEIGHTS.installed:
            EMBEDDER.download().wait()
    except UserError as error:
        unavailable(str(error))
    assert WEIGHTS.installed, EMBEDDER.installation.text
    bench.inventory.connections.change(by_meaning=True)


def found(bench, query):
    result = bench.call("search_docs", query=query)
    assert result.ok, result.text
    return result.text.split("\n\n") if result.sources else []


def index_of(bench):
    files = [bench.inventory.blobs.file(upload.pinned()) for upload in bench.collection.files]
    return Index(replace(bench.inventory.supplies(), files=files))


def model_processes():
    seen = psutil.process_iter(["ppid", "cmdline"])
    return [p for p in seen if p.info["ppid"] == os.getpid() and "child.py" in " ".join(p.info["cmdline"] or ())]


@pytest.mark.real_model
class TestWithTheModel:
    def test_other_words_and_languages_find_a_passage_and_nonsense_does_not(self, bench, by_meaning):
        bench.upload("a.txt", HANDBOOK)

        for query in ("holiday allowance", "Urlaubsanspruch", "días de vacaciones", "сколько дней отпуска", "年假"):
            assert ["annual leave" in passage for passage in found(bench, query)][:1] == [True], query
        assert "goggles" in found(bench, "eye protection")[0]
        for query in ("zebra", "xqzt blorf", "qwerty", "the", '"', "capital of Peru", "жираф"):
            assert found(bench, query) == [], query

    def test_odd_text_is_embedded(self, by_meaning):
        assert len(EMBEDDER.embed(["", "\0\ud800", "<|return|>", "漢" * 5_000])) == 4

    def test_a_crash_is_got_over_and_an_idle_model_is_unloaded(self, bench, by_meaning, monkeypatch):
        before = model_processes()
        bench.upload("a.txt", HANDBOOK)
        [process] = set(model_processes()) - set(before)
        process.kill()
        monkeypatch.setattr(embeddings, "IDLE_SECONDS", 0.2)

        assert "annual leave" in found(bench, "holiday allowance")[0]
        wait_until(lambda: model_processes() == before)
        assert "annual leave" in found(bench, "holiday allowance")[0]


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "lacks its model"), (b"GGUF" + bytes(999), "would not load")], ids=["gone", "damaged"]
)
def test_without_a_working_model_keywords_are_searched_and_the_reason_is_given(bench, content, cause):
    if content:
        WEIGHTS.path.parent.mkdir()
        WEIGHTS.path.write_bytes(content)
    bench.inventory.connections.change(by_meaning=True)
    bench.upload("a.txt", HANDBOOK)
    index = index_of(bench)

    assert "27 days" in index.search("leave", 5, 0.3)[0].passage.text
    assert (cause in index.note, "Library" in index.note) == (True, True)


@pytest.fixture
def slow_model(bench, monkeypatch):
    """Vectors by word length. Passages about goggles wait for the event."""
    go_on = threading.Event()

    def embed(texts):
        if any("goggles" in text for text in texts):
            go_on.wait(30)
        return [[len(text), 1] for text in texts]

    monkeypatch.setattr(EMBEDDER, "embed", embed)
    monkeypatch.setattr(meaning, "SECONDS_WAITED", 0)
    bench.inventory.connections.change(by_meaning=True)
    yield go_on
    go_on.set()


def test_a_long_document_is_searched_by_keywords_while_its_vectors_are_made(bench, slow_model):
    bench.upload("a.txt", HANDBOOK)
    index = index_of(bench)

    assert (len(index.search("leave", 5, 0.3)), "still preparing a.txt" in index.note) == (1, True)
    slow_model.set()
    wait_until(lambda: index.search("leave", 5, 0.3) and not index.note)


def test_a_model_that_hangs_does_not_fail_a_search(bench, slow_model, monkeypatch):
    monkeypatch.setattr(meaning, "SECONDS_FOR_QUERY", 0.1)
    bench.upload("a.txt", HANDBOOK)
    index = index_of(bench)

    assert (len(index.search("goggles", 5, 0.3)), "too slow" in index.note) == (1, True)


def test_a_document_that_is_removed_meanwhile_leaves_no_vectors(bench, slow_model, workspace):
    upload = bench.upload("a.txt", HANDBOOK)

    bench.inventory.collections.remove(bench.collection, upload)
    slow_model.set()

    wait_until(lambda: not vectors.backlog())
    assert list(workspace.home.rglob("*.npy")) == []


def test_a_download_that_cannot_begin_says_why(request):
    with pytest.raises(UserError, match="internet connection and try again"):
        EMBEDDER.download()
    request.getfixturevalue("hub")
    with pytest.raises(UserError, match="will not serve"):
        EMBEDDER.download()


def test_a_model_that_would_not_load_is_replaced_and_is_never_offered_for_chat(hub):
    serve_unloadable_embedding_model(hub, WEIGHTS.convert.repo)
    WEIGHTS.path.parent.mkdir()
    WEIGHTS.path.write_bytes(b"GGUF")
    WEIGHTS.record_load(succeeded=False)

    EMBEDDER.download().wait()

    assert (WEIGHTS.path.stat().st_size > 1_000, WEIGHTS.failed_to_load) == (True, False)
    assert weights.installed() == []
