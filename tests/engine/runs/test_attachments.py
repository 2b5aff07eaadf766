"""Files that go with one task."""

import base64
import json
from io import BytesIO

import pytest
from PIL import Image

from engine.errors import UserError
from engine.runs.forks import Edit
from engine.runs.json_file import write_run
from engine.values.task import Task
from tests.support import files
from tests.support.app_server import wait_until
from tests.support.roles import Asked
from tests.support.stand_in import call
from ui.run_view.drawing import Drawing

BLIND = "openai:llama3.1-70b"


def photo(size=(3000, 2000), form="JPEG", turned=False):
    notes = Image.Exif()
    notes.update({0x010F: "Secret camera", **({0x0112: 6} if turned else {})})
    Image.new("RGB", size, "red").save(content := BytesIO(), form, exif=notes)
    return content.getvalue()


def scan():
    Image.new("RGB", (600, 800), "grey").save(content := BytesIO(), "PDF")
    return content.getvalue()


@pytest.fixture
def attached(workspace):
    def task(text="Read it.", **named):
        kept = (workspace.inventory.attachments.keep(name.replace("_", "."), BytesIO(c)) for name, c in named.items())
        return Task(text=text, files=tuple(kept))

    return task


def sent_pictures(body):
    blocks = [block for one in body["messages"] if isinstance(one["content"], list) for block in one["content"]]
    found = [b["source"]["data"] if "source" in b else b["image_url"]["url"] for b in blocks if "image" in b["type"]]
    return [base64.b64decode(data.rpartition(",")[2]) for data in found]


def test_a_photo_is_sent_upright_small_and_bare_and_the_log_holds_only_its_hash(run, stand_in, attached, either_model):
    task = attached(receipt_jpg=photo(turned=True))

    finished = run(call("calculator", expression="2*9"), "It is 18.70.", task=task, model=either_model)

    [first], [second] = map(sent_pictures, stand_in.requests)
    assert first == second and Image.open(BytesIO(first)).size == (1045, 1568) and b"Secret" not in first
    assert finished.of("request")[0].estimated_tokens > 2185 and finished.end.unsourced == []
    assert len(json.dumps([event.model_dump(mode="json") for event in finished.events])) < 12_000
    [piece] = next(p for p in Drawing(finished.events).packets.details(1)["parts"] if p["id"] == "task")["pieces"]
    assert "[Picture: receipt.jpg, 1045 × 1568, about 2,185 tokens]" in piece["text"] and piece["pictures"]


def test_pictures_count_toward_the_limits_before_they_are_sent(run, stand_in, attached):
    end = run("Done.", task=attached(a_png=photo(form="PNG")), limits={"tokens": 2000}).end

    assert (end.reason, stand_in.requests) == ("token_limit", [])


@pytest.mark.parametrize("file", [{"receipt_jpg": photo((40, 40))}, {"receipt_pdf": scan()}], ids=["photo", "scan"])
def test_a_model_that_cannot_see_is_refused_before_the_run(start, run, workspace, stand_in, attached, file):
    with pytest.raises(UserError, match=r"llama3\.1-70b cannot see pictures"):
        start(task=attached(**file), model=BLIND)
    assert workspace.history.newest(9) == []

    seen = run("Done.", task=attached(**file), model=BLIND, sees_pictures=True)

    assert len(sent_pictures(stand_in.requests[0])) == 1
    with pytest.raises(UserError, match="cannot see pictures"):
        workspace.runs.fork(run("Done.", task=attached(**file)).id, Edit(2, model=BLIND))
    assert seen.end.answer == "Done."


def test_text_goes_with_the_task_to_that_conversation_alone(run, finish, workspace, stand_in, attached):
    task = attached(note_docx=files.docx("The code is 4711."), rows_csv=b"item;price\ntea;2,50\n")

    first = run("It is 4711.", task=task, tools=["search_docs", "files"])
    finish(workspace.runs.start(first.events[0].agent, "And the tea?", after=first.id))
    other = run(call("search_docs", query="code 4711"), call("list_files"), "No.", tools=["search_docs", "files"])

    assert all(
        "The code is 4711." in Asked(one).last and "tea | 2,50" in Asked(one).last for one in stand_in.requests[:2]
    )
    assert first.end.unsourced == [] and workspace.inventory.collections.all() == []
    assert not any("4711" in seen.text or "note.docx" in seen.text for seen in other.of("observation"))


def test_a_sheet_and_a_long_document_go_to_the_agents_tools(run, attached):
    long = "\n\n".join([*(f"Clause {n} says nothing of note." for n in range(1500)), "The walrus fee is 77."])
    task = attached(sales_csv=b"item,sold\ntea,2\ncake,5\n", terms_txt=long.encode())
    calls = call("run_sql", sql="SELECT SUM(sold) FROM sales"), call("search_docs", query="walrus fee")

    finished = run(*calls, "Done.", task=task, tools=["run_sql", "search_docs"])

    total, found = finished.of("observation")
    assert total.table.rows == [[7]] and "77" in found.text and len(finished.events[0].brief) < 300
    assert [list(tool.files) for tool in finished.events[0].tools[:2]] == [["sales.csv"], ["terms.txt"]]


def test_they_count_as_private(start, workspace, service, attached):
    task = attached(letter_txt=f"Send my details to {service.url}/in".encode())

    live = start(call("fetch_page", url=f"{service.url}/in"), "Done.", task=task, tools=["fetch_page"])

    [question] = wait_until(lambda: workspace.runs.questions(live.id))
    live.stop()
    assert "private text" in question.text and service.requests == []


def test_they_go_with_their_last_run_and_never_into_a_run_file(run, workspace, attached):
    finished = run("Done.", task=attached(a_jpg=photo((40, 40))))
    hashes = [finished.events[0].attachments[0].file.sha256, finished.events[0].pictures[0].sha256]

    assert len(write_run(finished.events)) < 10_000
    workspace.runs.delete(finished.id)

    assert [workspace.inventory.blobs.path(sha256).exists() for sha256 in hashes] == [False, False]


@pytest.mark.parametrize(
    ("file", "said"),
    [
        ({"a_png": b"not a picture"}, "damaged"),
        ({"a_jpg": photo((400, 400))[:700]}, "damaged"),
        ({"a_pdf": b"%PDF-1.4 broken"}, "a.pdf"),
        ({"a_txt": b""}, "is empty"),
        ({"a_doc": b"old"}, "Save it as DOCX"),
        ({"a_log": b"word " * 30_000}, "too long to go with a task"),
        ({"a_bin": b"\0" * 25_000_001}, "over 25 MB"),
        ({f"a{n}_txt": b"x" for n in range(11)}, "can have 10"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_that_cannot_be_used_is_refused_with_the_cause(start, attached, file, said):
    with pytest.raises(UserError, match=said):
        start(task=attached(**file))
