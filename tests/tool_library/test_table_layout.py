"""Headers, titles, footnotes and second tables."""

import pytest

from tests.support.workbooks import KINDS, grid, workbook

BODY = "North,1,20 / South,4,50"
ROWS = [["North", 1, 20], ["South", 4, 50]]


@pytest.fixture(params=["csv", "xlsx"])
def read(bench, request):
    def read_table(lines, name="t"):
        bench.upload(f"t.{request.param}", workbook(request.param, grid(lines)))
        return bench.call("run_sql", sql=f"SELECT * FROM {name}").table

    return read_table


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Region,Sales,Sales / ,2023,2024", ["Region", "Sales 2023", "Sales 2024"]),
        ("Region,Sales, / ,2023,2024", ["Region", "Sales 2023", "Sales 2024"]),
        (",Sales, / Region,2023,2024", ["Region", "Sales 2023", "Sales 2024"]),
        (",2023,2024 / Region,Sales,Sales", ["Region", "2023 Sales", "2024 Sales"]),
        ("Region,Plan,Actual / ,Units,Units", ["Region", "Plan Units", "Actual Units"]),
        ("Region,Mass,Cost / ,kg,EUR", ["Region", "Mass kg", "Cost EUR"]),
        ("Region,Count,Cost / ,-,$", ["Region", "Count", "Cost $"]),
        ("Region,Mass,Cost / (name),(kg),(EUR)", ["Region (name)", "Mass (kg)", "Cost (EUR)"]),
        ("Report /  / Region,Sales, / ,2024, / ,H1,H2", ["Region", "Sales 2024 H1", "Sales 2024 H2"]),
        ("Region,2023,2024", ["Region", "2023", "2024"]),
        ("Region,2024-01-31,2024-02-29", ["Region", "2024-01-31", "2024-02-29"]),
        ("Sales report,, / Region,A,B", ["Region", "A", "B"]),
        ("Year:,2024 / Region,A,B", ["Region", "A", "B"]),
        ("Report,,Printed in May / Region,A,B", ["Region", "A", "B"]),
        ("Product,(All) / Year,2024 /  / Region,A,B", ["Region", "A", "B"]),
        ("Report,Sales / By,Ada / On,2026-01-05 /  / Region,A,B", ["Region", "A", "B"]),
        ("Region,A,B / ", ["Region", "A", "B"]),
    ],
)
def test_the_names_are_found_however_many_rows_they_take(read, header, names):
    table = read(f"{header} / {BODY}")

    assert (table.columns, table.rows) == (names, ROWS)


@pytest.mark.parametrize(
    ("lines", "rows"),
    [
        ("Name,Year,Year / Ada,2001,2003 / Bo,1999,2005", 2),
        (",Name,Score / a,Ada,TBD / b,Bo,5 / c,Cy,6", 3),
        ("Name,Score / Ada,absent / Bo,5 / Cy,6", 3),
        ("Name,Cost,Fee / Ada,2000,1950 / Bo,5,7 / Cy,6,8", 3),
        ("Name,Town / Ada,Oslo /  / Bo,Rome / Cy,Bern", 3),
        ("Name,Score / Ada,5 / Bo,7 /  / Cy,TBD / Di,9", 4),
        ("Name,Score,Age / Ada,5,30 / Bo,7,31 / Cy,,", 3),
        ("Name,Score / Ada,5 / Bo,7 /  / Name,Score / Cy,9 / Di,4", 4),
        ("Team,(All) /  / Name,Town / Ada,Oslo / Bo,Rome", 2),
    ],
)
def test_data_is_not_taken_for_names_notes_or_another_table(read, lines, rows):
    assert len(read(lines).rows) == rows


@pytest.mark.parametrize("kind", KINDS)
def test_merged_names_go_before_each_of_their_columns(bench, kind):
    rows = grid("Budget / Region,Plan,,Actual,,Lead / ,Units,Revenue,Units,Revenue, / North,10,100,12,130,Ada")
    merged = [(0, 0, 0, 5), (1, 0, 2, 0), (1, 1, 1, 2), (1, 3, 1, 4), (1, 5, 2, 5)]
    bench.upload(f"t.{kind}", workbook(kind, rows, merged))

    table = bench.call("run_sql", sql="SELECT * FROM t").table

    assert table.columns == ["Region", "Plan Units", "Plan Revenue", "Actual Units", "Actual Revenue", "Lead"]
    assert table.rows == [["North", 10, 100, 12, 130, "Ada"]]


@pytest.mark.parametrize(
    "foot",
    [
        "Note: a student may be counted twice.,,",
        "* Provisional,,",
        "¹ Estimated,, / and not yet checked,,",
        "Source:,Our books,",
        "Source: our books, May edition",
        "All of these figures were rounded by the office.,,",
        " / Printed:,2026-01-05",
        "Checked" + " / ,," * 200,
    ],
    ids=lambda foot: foot[:12],
)
def test_footnotes_are_left_out_and_quoted(read, foot):
    table = read(f"Region,A,B / {BODY} / {' / ' * foot.startswith('Checked')}{foot}")

    assert (table.rows, "notes below the table" in table.note) == (ROWS, True)


@pytest.mark.parametrize(
    ("second", "rows"),
    [
        ("Staff / Name,Age / Ada,30 / Bo,41", [["Ada", 30], ["Bo", 41]]),
        (
            "Name,Age,Town,Pay / Ada,30,Oslo,5 / Bo,41,Rome,6 / Cy,9,Bern,8",
            [["Ada", 30, "Oslo", 5], ["Bo", 41, "Rome", 6]],
        ),
        ("Name,Town / Ada,Oslo / Bo,Rome", [["Ada", "Oslo"], ["Bo", "Rome"]]),
        ("Item,2023,2024 / Tea,5,6 / Milk,7,9", [["Tea", 5, 6], ["Milk", 7, 9]]),
        ("Last year / Region,A,B / North,3,9 / South,5,8", [["North", 3, 9], ["South", 5, 8]]),
    ],
)
def test_a_second_table_down_the_sheet_is_a_table_of_its_own(read, second, rows):
    lines = f"Region,A,B / {BODY} /  / {second}"

    first = read(lines)

    assert (first.rows, "t_2" in first.note, read(lines, "t_2").rows[:2]) == (ROWS, True, rows)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (f"Region,A,B / {BODY} /  / Tax rate,0.2", "go on after a blank row, with “Tax rate, 0.2”"),
        ("Name,Date / Ada,45366 / Bo,45400", "may hold day numbers"),
        (f"Region,A,B / Europe,, / {BODY}", "may be headings: “Europe”"),
        ("Region,A,,Name,Age / North,1,,Ada,30 / South,4,,Bo,41", "may be another table"),
    ],
)
def test_what_may_not_belong_to_the_table_is_named(read, lines, words):
    assert words in read(lines).note


@pytest.mark.parametrize(
    ("settings", "columns", "first"),
    [
        ({"types": {"": {"Sales_2": "text"}}}, ["Region", "Sales 2023", "Sales 2024"], ["North", 1, "20"]),
        ({"header_rows": {"": 2}}, ["column_1", "2023", "2024"], ["North", 1, 20]),
        ({"header_rows": {"": 1}}, ["Region", "Sales", "Sales_2"], [None, 2023, 2024]),
        ({"header_rows": {"": 2}, "header_depths": {"": 2}}, ["Region", "Sales 2023", "Sales 2024"], ROWS[0]),
    ],
)
def test_corrections_name_rows_and_columns_as_the_file_does(bench, settings, columns, first):
    upload = bench.upload("t.csv", workbook("csv", grid(f"Region,Sales,Sales / ,2023,2024 / {BODY}")))

    bench.inventory.collections.correct(bench.collection, upload, settings)

    table = bench.call("run_sql", sql="SELECT * FROM t").table
    assert (table.columns, table.rows[0]) == (columns, first)


def test_a_sheet_of_very_many_tables_says_where_it_stopped_splitting_them(bench):
    bench.upload("t.csv", "\n".join(f"Week {n}\nItem,Cost\nTea,5\nMilk,7\n" for n in range(52)))

    assert bench.rows("SELECT sum(Cost) FROM t_49") == [[12]]
    assert "mixed into this one" in bench.call("run_sql", sql="SELECT * FROM t_50").text


def test_real_files_have_the_rows_that_a_person_counts(bench, outside_data):
    for name in ("Datagov_FY10_EDU_recp_by_State.csv", "pivots.xlsx", "test.xls", "date.ods"):
        bench.upload(name, (outside_data / "documents" / name).read_bytes())

    assert bench.rows("SELECT count(*) FROM Datagov_FY10_EDU_recp_by_State") == [[53]]
    assert bench.rows('SELECT "Row Labels" FROM PivotSheet3') == [["f"], ["h"], ["j"]]
    assert bench.rows("SELECT sum(blue) FROM PivotSheet2") == [[11.067]]
    assert bench.rows("SELECT count(*), count(Beta) FROM test_Sheet1") == [[23, 22]]
    assert bench.rows("SELECT * FROM date LIMIT 1") == [["2021-01-01", 15]]
