"""A bad file cannot hurt the server, and what an earlier Loopglass built from a file is built again."""

import random

import pytest

from engine.errors import UserError
from engine.events import Observation
from engine.runs.forks import Edit
from tests.support import bad_readers
from tests.support.files import docx, pdf
from tests.support.stand_in import call
from tool_library import run_sql
from tool_library.documents import stored
from tool_library.support import isolation
from ui.run_view.source_page import source_page


@pytest.mark.parametrize(
    ("reader", "limit", "message"),
    [
        (bad_readers.crashes, {}, "made its reader crash"),
        (bad_readers.fails, {}, "made its reader crash"),
        (bad_readers.swells, {"MOST_MEMORY": 400_000_000}, "over 0.4 GB of memory"),
        (bad_readers.hangs, {"MOST_SILENT_SECONDS": 0.5}, "took too long"),
        (bad_readers.crawls, {"MOST_SECONDS": 0.5}, "took too long"),
    ],
)
def test_a_crash_or_an_overrun_is_a_refusal_that_changes_nothing(bench, workspace, monkeypatch, reader, limit, message):
    kept = bench.upload("a.txt", "Leave is 20 days.")
    with monkeypatch.context() as broken:
        broken.setattr(stored, "_store", reader)
        for name, value in limit.items():
            broken.setattr(isolation, name, value)
        with pytest.raises(UserError, match=f"“a.txt”.*{message}"):
            bench.upload("a.txt", "Leave is 25 days.")

    assert [path.name for path in (workspace.home / "files").iterdir()] == [kept.sha256]
    assert "20 days" in bench.call("search_docs", query="leave").text
    assert bench.upload("b.txt", "Park behind the shop.").summary


@pytest.mark.parametrize("name", ["a.pdf", "a.docx"])
def test_a_damaged_file_is_read_or_refused_by_name(bench, name):
    whole = pdf(["# Leave", "Staff get 27 days."]) if name == "a.pdf" else docx("# Leave", [["a", "b"], ["1", "2"]])
    draw = random.Random(0)
    for _ in range(25):
        content = bytearray(whole)
        for _ in range(draw.randint(1, 20)):
            content[draw.randrange(len(content))] = draw.randrange(256)
        try:
            assert bench.upload(name, bytes(content)).summary
        except UserError as error:
            assert name in str(error) and "crash" not in str(error)


def test_what_an_earlier_version_built_is_replaced_and_its_runs_show_what_they_saw(bench, workspace):
    upload = bench.upload("a.html", "<p>The deposit is $500<sup>1</sup>.<p>Park behind the shop.")
    folder = bench.inventory.blobs.derived / upload.sha256
    [built] = folder.glob("passages2-*/")
    earlier = built.rename(built.with_name(built.name.replace("passages2", "passages1")))
    sources = [{"title": "a.html", "file": "a.html", "sha256": upload.sha256, "passages": (n, n)} for n in (1, 2)]
    text = "The deposit is $5001. [a.html]\n\nPark behind the shop. [a.html]"
    logged = Observation(id="1", text=text, ok=True, seconds=0, sources=[*sources, "Table sales"])

    changed, same, table = (source_page(bench.inventory, logged, number, None) for number in range(3))

    assert ("$5001" in str(changed), "note 1" in str(changed), changed["now"]) == (True, False, 1)
    assert [passage["chosen"] for passage in same["passages"]] == [False, True]
    assert "$5001" in str(table)
    assert not earlier.exists()


def test_a_run_goes_on_with_the_description_that_it_began_with(bench, workspace, run, finish, monkeypatch):
    bench.upload("t.csv", "n\n1\n2\n")
    with monkeypatch.context() as earlier:
        earlier.setattr(run_sql, "described", lambda tables: "As an earlier version put it.")
        first = run(
            call("run_sql", sql="SELECT sum(n) FROM t"), "3.", "4.", tools=[{"use": "run_sql", "collections": ["Mine"]}]
        )

    forked = finish(workspace.runs.fork(first.id, Edit(first.of("observation")[0].seq, text="4")))

    assert forked.end.answer == "4."
