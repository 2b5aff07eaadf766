"""Running an agent over a sheet, from the command line and through the workspace."""

import csv
import json
import threading
from collections import Counter
from datetime import date, datetime
from io import BytesIO

import openpyxl
import pytest

from engine.errors import UserError
from engine.events import Response
from engine.sheets.sheet import Matching
from engine.spec import AgentSpec
from tests.support.app_server import LOOPGLASS, PROJECT, Printed, loopglass, spawn, wait_until
from tests.support.roles import Asked
from tests.support.stand_in import Say, call, fail
from ui.sheets import writing
from ui.sheets.reading import read_sheet

DESK = {
    "name": "Desk",
    "tools": ["calculator"],
    "inputs": [{"name": "amount", "type": "number"}, {"name": "due", "type": "date"}],
    "output": [{"name": "echo"}, {"name": "amount", "type": "number"}],
}


def echo(body):
    return Say(json.dumps({"echo": Asked(body).last.replace("\n\n", "\n"), "amount": None}))


@pytest.fixture
def batch(workspace, stand_in, tmp_path):
    def run(name, content, *options, agent=DESK, out="out.csv"):
        if not workspace.agents.saved():
            workspace.agents.save(AgentSpec(**agent))
        (tmp_path / name).write_bytes(content)
        return loopglass("batch", agent["name"], tmp_path / name, "--out", tmp_path / out, *options)

    return run


def read_csv(path, separator=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


@pytest.fixture
def sheet_of(workspace):
    def create(content, agent=None, **settings):
        saved = workspace.agents.save(AgentSpec(**(agent or {"name": "Plain", "tools": ["calculator"]})))
        file = read_sheet("rows.csv", content, saved.spec)
        matching = Matching.guessed(saved.spec, file.heading.columns)
        plan = workspace.sheets.plan((saved.spec, saved), file.heading, file.rows, matching, **settings)
        return workspace.sheets.create(plan, file.rows)

    return create


def numbered(count):
    return "\n".join(["task", *(f"Row {n}" for n in range(count))]).encode()


def test_a_csv_comes_back_in_order_with_its_own_cells_untouched(batch, stand_in, tmp_path):
    stand_in.script(lambda body: Say(echo(body).text, delay=0.05 * ("first" in Asked(body).last)))
    rows = 'Id;Task;Amount;Note;Note\r\n007;first;1,5; é ;-3\r\n\r\n2;"two\nlines";;=1+1;+44 20\r\n3;bad;lots;;\r\n'

    done = batch("in.csv", rows.encode("cp1252"))

    head, first, blank, second, bad = read_csv(tmp_path / "out.csv", ";")
    assert head == [
        "Id",
        "Task",
        "Amount",
        "Note",
        "Note",
        "answer",
        "echo",
        "amount (agent)",
        "ending",
        "cost_usd",
        "note (agent)",
    ]
    assert first[:5] == ["007", "first", "1,5", " é ", "-3"] and first[6:9] == ["first\namount: 1.5", "", "answered"]
    assert second[:5] == ["2", "two\nlines", "", "'=1+1", "+44 20"] and not any(blank) and "," in first[9]
    assert bad[8] == "error" and "“amount” takes a number" in bad[10]
    assert done.returncode == 1 and "2 of 3 rows answered" in done.stdout and "Row 5:" in done.stderr


def test_a_workbook_keeps_its_titles_types_and_formats_and_gains_no_formula(batch, stand_in, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Tickets for March"], [], ["task", "amount", "due", "code"], ["Pay", 1200, date(2026, 3, 4), "007"]):
        book.active.append(row)
    book.active["B4"].number_format, book.active["C4"].number_format = "#,##0", "dd/mm/yyyy"
    book.save(content := BytesIO())
    stand_in.script(json.dumps({"echo": '=HYPERLINK("http://127.0.0.1")', "amount": 1200}))

    done = batch("in.xlsx", content.getvalue(), out="out.xlsx")

    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert done.returncode == 0 and Asked(stand_in.requests[0]).last == "Pay\n\namount: 1200\ndue: 2026-03-04"
    assert sheet["A1"].value == "Tickets for March" and sheet["E3"].value == "answer"
    assert [cell.value for cell in sheet[4]][:4] == ["Pay", 1200, datetime(2026, 3, 4), "007"]  # noqa: DTZ001
    assert (sheet["B4"].number_format, sheet["C4"].number_format, sheet["G4"].value) == ("#,##0", "dd/mm/yyyy", 1200)
    assert not any(cell.data_type == "f" or cell.hyperlink for row in sheet for cell in row)


@pytest.mark.parametrize(
    ("content", "options", "said"),
    [
        (b"", (), "is empty"),
        (b"task\n", (), "has no rows"),
        (b"a,b\n1,2\n", (), "--task-column"),
        (b"a,b\n1,2\n", ("--task-column", "c"), "no column “c”"),
        (b"task\nGo\n", ("--concurrency", "0"), "at_once"),
    ],
)
def test_bad_input_is_refused_before_anything_is_spent(batch, stand_in, content, options, said):
    done = batch("in.csv", content, *options)

    assert (done.returncode, stand_in.requests) == (2, []) and said in done.stderr


def test_the_same_command_runs_only_the_rows_that_failed(batch, stand_in, tmp_path):
    stand_in.script(lambda body: fail(400, "No") if "Row 1" in Asked(body).last else echo(body))
    assert batch("in.csv", numbered(3)).returncode == 1
    stand_in.script(echo)

    assert batch("in.csv", numbered(3)).returncode == 0

    assert Counter(Asked(body).last for body in stand_in.requests) == {"Row 0": 1, "Row 1": 2, "Row 2": 1}
    assert [row[2] for row in read_csv(tmp_path / "out.csv")[1:]] == ["Row 0", "Row 1", "Row 2"]


def test_a_kill_loses_no_row_and_repeats_no_finished_call(batch, workspace, stand_in, tmp_path):
    hold, agent = threading.Event(), {"name": "Sums", "tools": ["calculator"]}

    def reply(body):
        asked = Asked(body)
        return (
            Say(asked.task, hold=hold if int(asked.task[4:]) > 5 else None)
            if asked.turn
            else call("calculator", expression="1+1")
        )

    stand_in.script(reply)
    workspace.agents.save(AgentSpec(**agent))
    (tmp_path / "in.csv").write_bytes(numbered(12))
    command = [*LOOPGLASS, "batch", "Sums", str(tmp_path / "in.csv"), "--out", str(tmp_path / "out.csv")]
    printed = Printed(), Printed()
    process = spawn(command, PROJECT, {}, *printed)
    wait_until(lambda: len(stand_in.requests) == 20)
    process.kill()
    process.wait(15)
    hold.set()

    assert batch("in.csv", numbered(12), agent=agent).returncode == 0

    asked = Counter((one.task, one.turn) for one in map(Asked, stand_in.requests))
    assert {call for call, times in asked.items() if times > 1} == {(f"Row {n}", 1) for n in range(6, 10)}
    assert [row[:2] for row in read_csv(tmp_path / "out.csv")[1:]] == [[f"Row {n}"] * 2 for n in range(12)]


def test_a_row_can_name_a_file_beside_the_sheet_and_none_outside_its_folder(batch, stand_in, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.txt").write_text("Inside")
    (tmp_path / "b.txt").write_text("Outside")
    stand_in.script(echo)

    batch("in/rows.csv", b"task,attachment\nRead,a.txt\nRead,../b.txt\n")

    assert [Asked(body).last.split()[-1] for body in stand_in.requests] == ["Inside"]
    assert [row[5] for row in read_csv(tmp_path / "out.csv")[1:]] == ["answered", "error"]


@pytest.mark.both_stores
def test_a_trial_gives_the_likely_cost_and_a_budget_halts_the_rest(sheet_of, workspace, stand_in):
    stand_in.script(Say("Yes.", tokens=(1000, 200)))
    sheets, sheet = workspace.sheets, sheet_of(numbered(30))
    guess = sheets.estimate(sheet)

    sheets.run(sheet.id, 5, "trial").finished.result(30)
    tried, spent = sheets.get(sheet.id), workspace.spending.in_batch(sheet.id)
    sheets.run(sheet.id, 2.5 * spent, "new").finished.result(30)
    halted = sheets.get(sheet.id)
    assert tried.done == 3 and sheets.estimate(tried).cost_usd == pytest.approx(9 * spent) and guess.seconds is None
    assert 2 * spent < guess.cost_usd < 50 * spent and halted.done < 30 and "total budget" in halted.halted
    sheets.run(sheet.id, 5).finished.result(30)

    assert sheets.get(sheet.id).counts == {"answered": 30} and len(stand_in.requests) == 30


def test_an_approval_waits_for_the_person_and_stop_does_not_start_its_row_again(sheet_of, workspace, stand_in):
    hold = threading.Event()
    stand_in.script(lambda body: Say("2", hold=hold) if Asked(body).turn else call("calculator", expression="1+1"))
    sheets = workspace.sheets
    sheet = sheet_of(numbered(1), {"name": "Careful", "tools": [{"use": "calculator", "approval": True}]})
    runner = sheets.run(sheet.id, None, "new")

    [waiting] = wait_until(workspace.inbox.all)
    workspace.inbox.respond(waiting.question.run, Response(path=waiting.question.path))
    wait_until(lambda: len(stand_in.requests) == 2)
    with pytest.raises(UserError, match="still going"):
        sheets.run(sheet.id, None, "new")
    sheets.stop(sheet.id)
    runner.finished.result(30)
    stopped = sheets.get(sheet.id)
    hold.set()
    sheets.run(sheet.id, None).finished.result(30)

    [row] = sheets.rows(sheet)
    assert (stopped.done, stopped.halted, row.result.answer) == (0, "You stopped it.", "2")
    assert row.run_id == waiting.question.run and [Asked(body).turn for body in stand_in.requests] == [0, 1, 1]


def test_a_sheet_is_its_members_alone(sheet_of, workspace, stand_in):
    sheet, door = sheet_of(numbered(1)), workspace.door
    member = workspace.of(door.member_with(door.enter(door.join(workspace.teaching.classroom.code, "", "Bo", ""))))

    for act in (member.sheets.get, member.sheets.delete, lambda id: member.sheets.run(id, None, "new")):
        with pytest.raises(UserError, match="has been deleted"):
            act(sheet.id)


def test_text_that_a_workbook_could_take_for_markup_stays_text():
    texts = ["<r>&</r>", "{=1+1}", "x" * 40_000, "a\x01b", "http://127.0.0.1/"]

    writing.write_xlsx(content := BytesIO(), [texts])

    [row] = openpyxl.load_workbook(content).active
    assert [cell.data_type for cell in row] == ["s"] * 5 and row[0].value.strip() == texts[0]
    assert row[2].value.endswith("[shortened]") and row[1].value == texts[1]
