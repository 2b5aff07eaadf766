"""Negatives, durations and the rows at the foot of a table give the figures that a person would find."""

from datetime import time, timedelta

import pytest

from engine.errors import UserError
from tests.support.workbooks import KINDS, Cell, grid, workbook


def summed(bench, content, name="t.csv", sql="SELECT sum(n) FROM t"):
    bench.upload(name, content)
    table = bench.call("run_sql", sql=sql).table
    return table.rows[0][0], table.note


def test_the_usual_ways_to_write_a_negative_are_read(bench):
    ways = ["12,50- €", "12,50 €-", "12,50 -", "- 12,50", "–12,50", "12,50−", "(12,50) €", "( 12,50 € )", "€ -12,50"]
    ways += ["▲12,50", "▲ 12,50", "€▲12,50", "－１２,５０", "<12,50>"]
    others = {"12,- €": 12, "-12,-": -12, "<12": None, "-12,50-": None, "12-50": None, "(12,50": None}

    bench.upload("t.csv", "\n".join(["Text;n", *(f"is {way} here;{way}" for way in [*ways, *others])]))

    assert [n for [n] in bench.rows("SELECT n FROM t")] == [-12.5] * len(ways) + list(others.values())


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("金額 70 △30", [70, -30]),
        ("増減 △70 ▲30", [70, -30]),
        ("Change ▲70 ▼30", [70, -30]),
        ("Growth ▲7% ▲3%", [7, 3]),
    ],
)
def test_a_triangle_is_a_minus_sign_unless_it_shows_a_rise(bench, cells, values):
    upload = bench.upload("t.csv", "\n".join(map(",".join, zip(["Shop", "A", "B"], cells.split(), strict=True))))

    assert [row[1] for row in bench.rows("SELECT * FROM t")] == values
    assert "a triangle was taken for a sign" in " ".join(upload.notes)


@pytest.mark.parametrize(
    ("lines", "total"),
    [
        ("Item,n / Rent,900 / Power,80 Cr / Water,20 / Total,840", 920),
        ("Item,n / Total,1000 / Rent,900 / Power,TBD / Water,20", 920),
        ("Item,n / Rent,900 / Power,ca. 80 / Water,20 / Total costs,1000", 920),
        ("Item,m,n,k / A,5,900,7 / B,6,TBD,TBD / C,8,20,40 / Total,19,1000,90", 920),
        ("Item,n / A,100 / B,TBD / Subtotal,300 / C,50 / D,70 / Subtotal,120 / Total,420", 220),
        ("Area,Shop,n / N,A,100 / N,B,? / N total,,300 / S,C,50 / S,D,70 / S total,,120 / Total,,420", 220),
        ("Item,n / Total,420 / N total,300 / A,100 / B,TBD / S total,120 / C,50 / D,70", 220),
    ],
)
def test_a_total_over_an_unread_cell_is_set_aside_and_said_to_be_unchecked(bench, lines, total):
    found, note = summed(bench, workbook("csv", grid(lines)))

    assert (found, "from being checked" in note, "Kept as" in note) == (total, True, False), note


@pytest.mark.parametrize(
    ("lines", "total"),
    [
        ("Firm,n / BP,100 / Shell,TBD / Total,150 / Eni,70", 320),
        ("Film,n / Dune,400 / Heat,TBD / Jaws,470 / Total Recall,261", 1131),
        ("Firm,m,n / BP,10,100 / Shell,30,TBD / Eni,25,70 / Total,90,150", 320),
    ],
)
def test_an_unread_cell_does_not_make_a_name_into_a_total(bench, lines, total):
    found, note = summed(bench, workbook("csv", grid(lines)))

    assert (found, "Kept as ordinary data" in note) == (total, True), note


@pytest.mark.parametrize(
    "lines",
    [
        "Item,Qty,Price,n / Sofa,2,150,300 / Rug,3,20,60 / Vase,1,40,40 / ,,Subtotal,400 / ,,VAT,80 / ,,Total,480",
        "Item,Kind,n / Sofa,Blue,360 / Vase,Glass,40 / ,Subtotal,400 / ,VAT,80 / ,Total,480",
        "Item,Kind,n / Sofa,Blue,350 / Vase,Glass,40 / ,Post,10 / ,Subtotal,400 / ,VAT,80 / ,Total,480",
        "Item,Kind,n / Vase,Glass,40 / ,Subtotal,40 / ,VAT,8 / Sofa,Blue,300 / ,Red,50 / ,Grey,25 / ,Subtotal,375",
        "Item,Kind,n / Sofa,Blue,300 / ,Red,60 / ,Subtotal,360 / Vase,Clay,15 / ,Glass,25 / ,Subtotal,40 / ,VAT,80",
    ],
)
def test_the_charges_below_the_items_belong_to_no_item(bench, lines):
    sql = "SELECT sum(n) FROM t WHERE Item = 'Vase'"

    assert summed(bench, workbook("xlsx", grid(lines)), "t.xlsx", sql)[0] == 40


def test_a_group_goes_on_after_the_subtotal_of_a_smaller_one(bench):
    north = "North,Ash,A,100 / ,,B,200 / ,Ash total,,300 / ,Elm,C,55 / ,,D,70 / ,Elm total,,125 / North total,,,425"
    rows = grid(f"Area,Town,Shop,n / {north} / South,Oak,E,11 / ,,F,30 / ,Oak total,,41 / South total,,,41")

    bench.upload("t.csv", workbook("csv", rows))

    assert bench.rows("SELECT Area, sum(n) FROM t GROUP BY 1") == [["North", 425], ["South", 41]]


@pytest.mark.parametrize("kind", KINDS)
def test_a_workbooks_durations_add_up_in_hours(bench, kind):
    def lasting(hours):
        return Cell(timedelta(hours=hours) if kind == "ods" else hours / 24, "[h]:mm")

    rows = [["Job", "n"], ["Roof", lasting(6.25)], ["Wall", lasting(30.5)], ["Door", "0:45"], ["Total", lasting(37.5)]]

    total, note = summed(bench, workbook(kind, rows), f"t.{kind}")

    assert (total, "is in hours" in note, "the total row" in note, "Warning" in note) == (37.5, True, True, False), note


def test_an_ods_style_tells_a_short_duration_from_a_time_of_day(bench):
    bench.upload("t.ods", workbook("ods", [["Job", "at", "n"], ["Roof", time(6, 15), timedelta(hours=6.25)]]))

    assert bench.rows("SELECT at, n FROM t") == [["06:15:00", 6.25]]


def test_times_under_a_total_that_is_a_duration_are_durations(bench):
    rows = [["Job", "n"], ["Roof", Cell(time(16, 15), "h:mm")], ["Wall", Cell(time(9, 30), "h:mm")]]

    content = workbook("xlsx", [*rows, ["Total", Cell(25.75 / 24, "[h]:mm")]])

    assert summed(bench, content, "t.xlsx")[0] == 25.75


def test_text_is_a_duration_if_its_name_or_a_person_says_so(bench):
    upload = bench.upload("t.csv", "Job,Hours,n\nRoof,6:15,6:15\nWall,30:30,30:30\n")
    named, unnamed = (bench.call("run_sql", sql=f"SELECT sum({name}) FROM t").table for name in ("Hours", "n"))

    bench.inventory.collections.correct(bench.collection, upload, {"types": {"": {"n": "duration", "Hours": "text"}}})

    assert (named.rows, "in minutes instead" in named.note) == ([[36.75]], True)
    assert (unnamed.rows, "counted as the number that it starts with" in unnamed.note) == ([[36]], True)
    assert bench.rows("SELECT sum(n), max(Hours) FROM t") == [[36.75, "6:15"]]


@pytest.mark.parametrize("words", ["an XLSX", "an XLS", "an ODS", "a DOCX", "a SQLite"])
def test_a_damaged_file_is_named_with_the_right_article(bench, words):
    with pytest.raises(UserError, match=f"is not {words} file"):
        bench.upload(f"t.{words.split()[1].lower()}", b"\1\2\3 broken")
