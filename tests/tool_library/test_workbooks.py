"""A workbook's cells keep their meaning, in each format."""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.workbooks import KINDS, Cell, grid, rewritten, workbook
from tool_library.tables.number_formats import shown
from ui.test_sets.case_files import read_cases


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param


@pytest.fixture
def ask(bench, kind):
    def upload_and_ask(rows, sql="SELECT * FROM t", **parts):
        bench.upload(f"t.{kind}", workbook(kind, rows, **parts))
        return bench.call("run_sql", sql=sql).table

    return upload_and_ask


def dollars(value):
    return Cell(value, '"$"#,##0', f"${value:,}")


@pytest.mark.parametrize(
    ("cells", "values", "words"),
    [
        ([1.125, "2,5", 1.375], [1.125, 2.5, 1.375], ""),
        ([1.125, 1200.125], [1.125, 1200.125], ""),
        ([1e-7, 123456789012.34, 0], [1e-7, 123456789012.34, 0], ""),
        (["007", "1E5", "12"], ["007", "1E5", "12"], ""),
        ([900, 1200, "TBD", 85], [900, 1200, None, 85], "“TBD” in row 4"),
        ([5, Cell("#DIV/0!", formula="=1/0"), 7], [5, None, 7], "“#DIV/0!” in row 3"),
        ([Cell(2134, "00000", "02134"), Cell(10001, "00000", "10001")], ["02134", "10001"], ""),
        ([Cell(12345678, "000-00-0000", "012-34-5678")], ["012-34-5678"], ""),
        ([Cell(0.9, "0%", "90%"), "15%"], [0.9, 0.15], "0.9 is 90%"),
        ([dollars(1200), dollars(5)], [1200, 5], "is in $"),
        ([Cell(5, '0" kg"', "5 kg")], [5], "is in kg"),
        ([Cell(1234567, "#,##0,", "1,235")], [1234567], "shows 1234567 as 1,235"),
        ([Cell("500", mark="1"), 20], [500, 20], "“500¹” is 500"),
        ([Cell(date(1945, 3, 15), "d-mmm-yy", "15-Mar-45")], ["1945-03-15"], ""),
    ],
)
def test_a_column_has_the_values_that_its_cells_mean(ask, cells, values, words):
    table = ask([["name", "value", "other"], *(["a", cell, "2,5"] for cell in cells)], "SELECT value FROM t")

    assert table.rows == [[value] for value in values]
    assert words in table.note if words else not table.note


def test_a_column_of_codes_typed_as_text_stays_text(ask):
    table = ask([["Part no", "Version", "Cost"], ["1001", "1.10", "1200"], ["1002", "1.1", "35"]])

    assert table.rows == [["1001", "1.10", 1200], ["1002", "1.1", 35]]


def test_stray_words_never_pass_a_comparison_and_many_keep_their_text(ask):
    costs = [900, 1200, 85, 3, 4, 5, 6, "TBD", "free", "ask", "waived", "gift"]

    table = ask([["cost"], *([cost] for cost in costs)], "SELECT * FROM t WHERE cost > 1000 OR cost_text = 'gift'")

    assert (table.rows, "“cost_text” has their text" in table.note) == ([[1200, None], [None, "gift"]], True)


def test_mixed_currencies_are_named_and_can_be_told_apart(ask):
    costs = [dollars(100), Cell(200, "#,##0 [$€-407]", "200 €"), Cell(30000, '"¥"#,##0', "¥30,000")]

    table = ask([[], [None, "trip", "cost"], *([None, "a", cost] for cost in costs)], "SELECT cost, cost_unit FROM t")

    assert (table.rows, "mixes $, ¥ and €" in table.note) == ([[100, "$"], [200, "€"], [30000, "¥"]], True)


def test_a_merged_label_repeats_and_a_merged_amount_counts_once(ask):
    rows = grid("Year,Who,Item,Shipping / 2023,Ada,a,10 / ,,b, / ,,c, / 2024,Bo,d,5")

    table = ask(
        rows, "SELECT Year, Who, count(*), sum(Shipping) FROM t GROUP BY 1", merged=[(1, n, 3, n) for n in (0, 1, 3)]
    )

    assert (table.rows, "counts once" in table.note) == ([[2023, "Ada", 3, 10], [2024, "Bo", 1, 5]], True)


def test_hidden_rows_and_columns_are_named_and_the_rows_can_be_left_out(bench, ask):
    table = ask(grid("item,qty,cost / bolt,4,1 / old bolt,500,7 / nut,6,2"), hidden_rows=[2], hidden_columns=[2])

    bench.inventory.collections.correct(bench.collection, bench.collection.files[0], {"without_hidden": {"Data": True}})

    assert (len(table.rows), "row 3 (“old bolt, 500, 7”)" in table.note, "“cost” is hidden" in table.note) == (
        3,
        True,
        True,
    )
    assert bench.rows("SELECT sum(qty) FROM t") == [[10]]


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: re.sub(r' r="\w+"', "", xml),
        lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
        lambda xml: re.sub(r'<c (r="\w+") ([^>/]+)', r"<c \2 \1", xml),
        lambda xml: xml.replace('"', "'"),
        lambda xml: xml.replace("><", ">\n  <"),
    ],
)
def test_an_xlsx_sheet_means_the_same_however_its_xml_is_written(bench, change):
    rows = [["name", "cost"], ["a", dollars(1)], ["b", dollars(2)], ["c", Cell(3, formula="=SUM(B2:B3)")]]

    upload = bench.upload("t.xlsx", rewritten(workbook("xlsx", rows, hidden_rows=[2]), change))

    assert re.search("total row.*Hidden.*row 3.*is in \\$", " ".join(upload.notes))


@pytest.mark.parametrize(
    ("name", "inside"), [("t.xls", "csv"), ("t.xlsx", "csv"), ("t.xls", "xlsx"), ("t.xlsx", "xls"), ("t.csv", "ods")]
)
def test_a_file_under_another_formats_name_is_read(bench, name, inside):
    bench.upload(name, workbook(inside, [["a", "b"], ["x", 2]]))

    assert bench.rows("SELECT * FROM t") == [["x", 2]]


def test_a_test_set_has_every_case_as_it_is_shown(kind):
    cells = [
        Cell(0.15, "0%", "15%"),
        Cell(date(2026, 3, 5), "d mmmm yyyy", "5 March 2026"),
        Cell(time(9, 30), "h:mm", "9:30"),
        Cell(100 / 3, "0.00", "33.33"),
        Cell(18, '"$"#,##0.00', "$18.00"),
        Cell(-3.25, "0.00;(0.00)", "(3.25)"),
        Cell(2134, "00000", "02134"),
        Cell("#DIV/0!", shown="#DIV/0!", formula="=1/0"),
        Cell(42, shown="42"),
    ]
    tasks = [*"abcdefg", "Note: what is 1/0?", "Total"]

    records = read_cases(f"t.{kind}", workbook(kind, [["task", "expected"], *zip(tasks, cells, strict=True)]))

    assert (records.rows, records.notes) == ([(t, c.shown) for t, c in zip(tasks, cells, strict=True)], [])


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (2.675, "0.00", "2.68"),
        (-0.001, "0.00", "0.00"),
        (-1234.5, '"$"#,##0.00', "-$1,234.50"),
        (-1234.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$(1,234.50)"),
        (0, '#,##0;(#,##0);"nil"', "nil"),
        (0.5, "#.##", ".5"),
        (1234567, '0.0,,"M"', "1.2M"),
        (12345, "0.00E+00", "1.23E+04"),
        (1.75, "# ?/?", "1 3/4"),
        (5551234, "[<=9999999]###-####;(###) ###-####", "555-1234"),
        (7, 'General" days"', "7 days"),
        (7, "@", "7"),
        (datetime.fromisoformat("2026-03-05 21:04"), "ddd, mmm d 'yy h:mm AM/PM", "Thu, Mar 5 '26 9:04 PM"),
        (date(2026, 3, 5), "[$-409]dd\\.mm\\.yyyy;@", "05.03.2026"),
        (timedelta(hours=37.5), "[h]:mm", "37:30"),
        (time(0, 2, 5), "mm:ss", "02:05"),
    ],
)
def test_a_format_shows_what_a_spreadsheet_shows(value, code, text):
    assert shown(value, code) == text


@given(cents=st.integers(-(10**14), 10**14))
def test_a_shown_amount_reads_back_as_itself(cents):
    assert shown(cents / 100, "#,##0.00") == f"{Decimal(cents).scaleb(-2):,}"


@given(code=st.text('0#?.,%;"\\[]$/E+-ymdhs_*@ <=1', max_size=12), value=st.floats(-1e300, 1e300) | st.dates())
def test_no_format_is_too_odd_to_show(code, value):
    assert isinstance(shown(value, code), str)
