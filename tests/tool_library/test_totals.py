"""Total rows are set aside, and rows that only resemble them are not."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.workbooks import Cell, grid, workbook

COSTS = "Item,n / Rent,900 / Power,80 / Water,20"
SHOPS = "Region,Shop,n / North,A,100 / North,B,200 / {} / South,C,50 / South,D,70 / {} / {}"


@pytest.fixture(params=["csv", "xlsx"])
def added_up(bench, request):
    def add_up(lines):
        bench.upload(f"t.{request.param}", workbook(request.param, grid(lines)))
        table = bench.call("run_sql", sql="SELECT sum(n) FROM t").table
        return table.rows[0][0], table.note

    return add_up


@pytest.mark.parametrize(
    "label",
    [
        "Total expenses",
        "TOTAL (EUR)",
        "Итого:",
        "合计",
        "合 計",
        "합계",
        "Yhteensä",
        "ΣΥΝΟΛΟ",
        "Tổng cộng",
        "कुल",
        "I alt",
        "Gesamtausgaben",
        "",
    ],
)
def test_a_total_is_set_aside_and_named_in_any_language(added_up, label):
    total, note = added_up(f"{COSTS} / {label},1000")

    assert (total, "(n 1000)" in note, label in note) == (1000, True, True)


@pytest.mark.parametrize(
    ("lines", "total"),
    [
        (SHOPS.format("North total,,300", "South total,,120", "Grand total,,420"), 420),
        (SHOPS.format("North,,300", "South,,120", ",,420"), 420),
        (SHOPS.format(",,300", ",,120", "Everything,,420"), 420),
        (SHOPS.format("North,Total,300", "South,Total,120", "All,All,420"), 420),
        (SHOPS.format("Kaskazini xx,,300", "Kusini xx,,120", ""), 420),
        (SHOPS.format(",Subtotal,300 / ", ",Subtotal,120 / East,E,9 / ,Subtotal,9", "Total,,429"), 429),
        (SHOPS.format("North total,,300", "South total,,120 / East,E,0 / East total,,0", "Total,,420"), 420),
        ("Region,Shop,n / North,A,1 / ,B,2 / North total,,3 / South,C,4 / ,D,8 / South total,,12 / Total,,15", 15),
        ("Item,n / Total,1000 / Rent,900 / Power,80 / Water,20", 1000),
        ("Item,n / Total,420 / North total,300 / A,100 / B,200 / South total,120 / C,50 / D,70", 420),
        ("Item,n / North,300 / A,100 / B,200 / South,120 / C,50 / D,70 / Grand Total,420", 420),
        ("Item,n / A,100 / B,200 / North,300 / C,50 / D,70 / South,120 / Total,420", 420),
        ("Item,n / Desk,70 / Lamp,30 / Subtotal,100 / VAT,20 / Total,120", 120),
        ("Item,n / Opening,500 / A,110 / B,200 / Subtotal,310 / Total,810", 810),
        ("Item,n / Income, / Fees,70 / Gifts,35 / Total income,105 / Costs, / Rent,-40 / Total costs,-40", 65),
        ("Item,n / A,33.3 / B,33.3 / C,33.3 / Total,100", 99.9),
        ("Item,n / A,1204 / B,377 / C,92 / Total,1674", 1673),
        ("Item,n / A,10.4 / B,20.3 / Total,31", 30.7),
        ("Item,n,Price,Share / A,10,2.5,25% / B,30,3.5,75% / Total,40,3.25,100%", 40),
        ("Item,n,Price,Growth / A,10,2.5,4% / B,30,3.5,9% / Total,40,3,7%", 40),
        ("Year,n / 2022,5 / 2023,8 / Total,13", 13),
        ("Year,n / 2022,5 / 2023,8 / ,13", 13),
        ("Day,Who,n / 2024-01-01,Ada,5 / 2024-01-02,Bo,8 / ,Total,13", 13),
        ("n,Item / 5,Tea / 8,Milk / 13,Total", 13),
        ("n / 5 / 8 / 4", 17),
        ("Item,n / Debit,10 / Credit,-10 / Total,0", 0),
        ("Land,Sex,n / FR,Total,22 / DE,Total,41 / FR,M,10 / DE,M,20 / FR,F,12 / DE,F,21", 63),
        (f"{COSTS} /  / Total,1000 / Figures are rounded /  / Source: our books", 1000),
        (f"{COSTS} / Total,1000 / Average,333.33", 1000),
        ("Item,n / Rent,900 / Power,TBD / Water,20 / Total,920", 920),
        ("Land,n,Area / World,7531,1482 / A,4100,1011 / B,2400,370 / C,1031,101", 7531),
    ],
)
def test_totals_are_set_aside_wherever_they_stand(added_up, lines, total):
    found, note = added_up(lines)

    assert (found, "In doubt" in note, "Kept as" in note) == (total, False, False), note


@pytest.mark.parametrize(
    ("lines", "total", "words"),
    [
        ("Firm,n / BP,100 / Shell,200 / Total,150", 450, "Kept as ordinary data"),
        ("Rank,Firm,n / 1,BP,100 / 2,Shell,200 / 3,Total,150", 450, "Kept as ordinary data"),
        ("Firm,n / BP,100 / Shell,200 / Eni,50 / Total,250", 600, "Kept as ordinary data"),
        ("Firm,n / BP,100 / Shell,150 / Total,150 / Eni,70", 470, "Kept as ordinary data"),
        ("Firm,n / BP,150 / Total,150 / Shell,200 / Eni,70", 570, "Kept as ordinary data"),
        ("Firm,n / BP,1 / Shell,2 / Total,4", 7, "Kept as ordinary data"),
        ("Name,n / Ada,1 / Bo,2 / Cy,3", 6, ""),
        ("Name,Team,n,m / Ada,Red,6,67 / Bo,Red,10,20 / Cy,,16,30 / Di,Blue,5,8", 37, ""),
        ("Name,n / Ada,10 / Bo,20 / Cy,30", 60, ""),
        ("Name,Team,n / Ada,Red,1 / Bo,Blue,2 / Cy,,3", 6, ""),
        ("Team,Name,n / Red,Ada,14 / ,Bo,14 / ,Cy,28 / Blue,Di,5 / ,Ed,9", 70, "may belong to the label above"),
        ("Name,n,Remark / Ada,15,new / Bo,22,old / Cy,37, / Di,4,", 78, ""),
        ("Item,n / A,100 / B,200 / Zzz,300", 600, "In doubt"),
        (f"{COSTS} / Total,1000 / Largest,900", 1900, "below the last total and may come from it: “Largest, 900”"),
        (f"{COSTS} / Zzz,1000", 2000, "In doubt: “Zzz” (n 1000)"),
        ("Item,n / North,310 / A,110 / B,200 / South,120 / C,50 / D,70", 860, "In doubt: “North” (n 310) and “South”"),
    ],
)
def test_a_row_that_only_adds_up_or_only_looks_the_part_stays(added_up, lines, total, words):
    found, note = added_up(lines)

    assert (found, words in note if words else not note) == (total, True), note


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
@pytest.mark.parametrize("formula", ["=SUM(B2:B3)", "=SUBTOTAL(9,B2:B3)", "=B2+B3"])
def test_a_formula_marks_a_total_whatever_its_label(bench, kind, formula):
    bench.upload(
        f"t.{kind}", workbook(kind, [["Name", "n"], ["Ada", 1], ["Bo", 2], ["Both", Cell(3, formula=formula)]])
    )

    assert bench.rows("SELECT * FROM t") == [["Ada", 1], ["Bo", 2]]


def test_rows_keep_a_label_that_only_their_subtotal_had(bench):
    rows = grid("Region,Shop,n / North,,300 / ,A,100 / ,B,200 / South,,120 / ,C,50 / ,D,70 / Total,,420")

    bench.upload("t.csv", workbook("csv", rows))

    assert bench.rows("SELECT Region, sum(n) FROM t GROUP BY 1") == [["North", 300], ["South", 120]]


def test_formulas_across_a_row_make_a_total_column_and_no_total_row(bench):
    rows = [[name, n, 2 * n, Cell(3 * n, formula=f"=SUM(B{n + 1}:C{n + 1})")] for n, name in enumerate("abc", 1)]

    upload = bench.upload("t.xlsx", workbook("xlsx", [["Name", "Q1", "Q2", "Both"], *rows]))

    assert bench.rows("SELECT count(*) FROM t") == [[3]]
    assert upload.notes == ["“Both” is already the sum of “Q1” and “Q2”."]


@pytest.mark.parametrize(
    ("label", "choice", "total", "words"),
    [("Total", "none", 2000, "includes 1 total row"), ("Zzz", "all", 1000, "Left")],
)
def test_a_person_can_put_a_total_back_or_set_a_doubtful_row_aside(bench, label, choice, total, words):
    upload = bench.upload("t.csv", workbook("csv", grid(f"{COSTS} / {label},1000")))

    bench.inventory.collections.correct(bench.collection, upload, {"totals": {"": choice}})

    table = bench.call("run_sql", sql="SELECT sum(n) FROM t").table
    assert (table.rows, words in table.note) == ([[total]], True)


_GROUPS = st.lists(
    st.lists(st.lists(st.integers(1, 99_999), min_size=1, max_size=4), min_size=1, max_size=3), min_size=2, max_size=3
)


@settings(max_examples=60)
@given(regions=_GROUPS, is_on_top=st.booleans())
def test_nested_subtotals_never_count(bench, regions, is_on_top):
    rows = []
    for r, towns in enumerate(regions):
        for t, sales in enumerate(towns):
            rows += [[f"R{r}", f"T{t}", "shop", cents / 100] for cents in sales]
            rows.append([f"R{r}", f"T{t} total", None, sum(sales) / 100])
        rows.append([f"R{r} total", None, None, sum(map(sum, towns)) / 100])
    cents = [cents for towns in regions for sales in towns for cents in sales]
    rows.append(["Grand total", None, None, sum(cents) / 100])

    bench.upload("t.csv", workbook("csv", [["Region", "Town", "Shop", "n"], *rows[:: -1 if is_on_top else 1]]))

    assert bench.rows("SELECT count(*), sum(n) FROM t") == [[len(cents), sum(cents) / 100]]


def test_subtotals_are_found_all_through_a_long_table(bench):
    groups = [[f"G{g},item,{g + n}" for n in range(7)] + [f"G{g} total,,{7 * g + 21}"] for g in range(3_000)]

    bench.upload("t.csv", "\n".join(["Group,Item,n", *(line for lines in groups for line in lines)]))

    assert bench.rows("SELECT count(*) FROM t") == [[21_000]]
