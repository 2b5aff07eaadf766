"""Reading spreadsheets."""

import csv
import io
import json
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import UserError
from tests.support.files import sqlite, xlsx
from tests.support.workbooks import workbook

CLEAN = "code,city,price\n00123,Москва,1.5\n00456,Тверь,1200.25\n"
ROWS = [["00123", "Москва", 1.5], ["00456", "Тверь", 1200.25]]


def told(bench):
    return bench.tools("run_sql")[0].info.description


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1251"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("Тверь", "Тверь\0"),
        "code;city;price\r\n00123;Москва;1,5\r\n00456;Тверь;1.200,25\r\n",
        "sep=;\ncode;city;price\n00123;Москва;1,5\n00456;Тверь;1 200,25\n",
        f"Prices for 2026\n\n{CLEAN}",
        f"Prices for 2026,,\n{CLEAN},,\n\nExported on Monday\n",
        f"{CLEAN}Total,,1201.75\n",
        'code, city, price\n00123, Москва, $1.50\n\n00456, Тверь, "$1,200.25"',
    ],
)
def test_an_ordinary_file_gives_the_same_table_as_a_clean_one(bench, content):
    bench.upload("My prices.csv", content)

    assert bench.rows("SELECT code, city, price FROM My_prices") == ROWS


def test_all_of_csv_spectrum_is_read_rightly(bench, outside_data):
    paths = sorted((outside_data / "csv_spectrum").glob("*.csv"))
    for path in paths:
        bench.upload(path.name, path.read_bytes())
        table = bench.call("run_sql", sql=f'SELECT * FROM "{path.stem}"').table

        cells = (("" if cell is None else str(cell) for cell in row) for row in table.rows)
        read = [dict(zip(table.columns, row, strict=True)) for row in cells]
        assert read == json.loads(path.with_suffix(".json").read_bytes()), path.name
    assert len(paths) == 11


_WORDS = st.text("ab я北,;\t\"'\n|=", max_size=6).map(lambda text: f"x{text}y")


@settings(max_examples=40)
@given(
    rows=st.lists(st.tuples(_WORDS, st.integers(-999, 999)), min_size=1, max_size=6), separator=st.sampled_from(",;\t")
)
def test_whatever_a_csv_writer_wrote_is_read_back(bench, rows, separator):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows([("word", "number"), *rows])

    bench.upload("t.csv", text.getvalue())

    assert bench.rows("SELECT word, number FROM t") == list(map(list, rows))


@pytest.mark.parametrize(
    ("cells", "values", "note"),
    [
        (["01/02/2024", "03/04/2024"], ["01/02/2024", "03/04/2024"], "day or the month first"),
        (["01/02/2024", "23/04/2024"], ["2024-02-01", "2024-04-23"], ""),
        (["1,234", "5,678"], [1234, 5678], "can be read two ways"),
        (["(1,200.50)", "n/a"], [-1200.5, None], "became empty"),
        (["12", "13", "about 14"], [12, 13, None], "“about 14” in row 4"),
        (["12", "big", "small"], ["12", "big", "small"], "not all of it is numbers"),
        (["2024-03-01", "soon", "2024-03-02"], ["2024-03-01", None, "2024-03-02"], "“soon” in row 3"),
        (["23/04/2024", "04/23/2024"], ["23/04/2024", "04/23/2024"], "has both"),
        (["1.200", "12.500", "950"], [1200, 12500, 950], "dot marking thousands"),
        (["1.125", "2.375"], [1.125, 2.375], "dot marking decimals"),
        (["1.125", "2.5"], [1.125, 2.5], ""),
        (["1.5", "2.25", "3,5"], [1.5, 2.25, 3.5], "mixes two ways"),
        (["15-Mar-45", "2-Jan-05"], ["1945-03-15", "2005-01-02"], "century is a guess"),
        (["$500¹", "$20*", "$7 (a)", "$8[2]"], [500, 20, 7, 8], "footnote marks"),
        (["１０．５", "2"], [10.5, 2], ""),
        (["New\xa0York", "Rome"], ["New York", "Rome"], ""),
        (["10⁶", "5", "8"], [None, 5, 8], "10⁶"),
        (["123456789012.34", "1000000000000.01"], [123456789012.34, 1000000000000.01], ""),
        (["$5", "€6"], ["$5", "€6"], "mixes"),
        (["12345678901234567890", "1"], ["12345678901234567890", "1"], ""),
    ],
)
def test_a_guess_about_a_column_is_never_silent(bench, cells, values, note):
    upload = bench.upload("t.csv", "id,value\n" + "".join(f'{n},"{cell}"\n' for n, cell in enumerate(cells)))

    assert bench.rows("SELECT value FROM t") == [[value] for value in values]
    assert note in " ".join(upload.notes) if note else upload.notes == []
    assert note in told(bench)


def test_a_type_can_be_corrected_and_the_correction_outlives_a_replacement(bench):
    upload = bench.upload("t.csv", "day,zip\n01/02/2024,1011\n")

    bench.inventory.collections.correct(
        bench.collection, upload, {"types": {"": {"day": "month_first", "zip": "text"}}}
    )
    bench.upload("t.csv", "day,zip\n03/04/2024,1012\n")

    assert bench.rows("SELECT * FROM t") == [["2024-03-04", "1012"]]


def test_a_workbook_gives_a_table_for_each_sheet(bench):
    sales = [["Day", "Amount"], [date(2026, 7, 2), "$1,200"], [datetime(2026, 7, 3, 9, 30), 50], ["Total", 1250]]  # noqa: DTZ001
    staff = [[], [None, "Our staff"], [None, "Name", "Code"], [None, "Ada", "007"]]

    bench.upload("book.xlsx", xlsx(Sales=sales, Staff=staff, Blank=[]))

    assert bench.rows("SELECT * FROM book_Sales") == [["2026-07-02", 1200], ["2026-07-03 09:30:00", 50]]
    assert bench.rows("SELECT * FROM Staff") == [["Ada", "007"]]
    assert "“Total” (Amount 1250)" in told(bench)


def test_durations_are_read_as_hours(bench):
    bench.upload(
        "t.xlsx", xlsx(Sheet=[["Who", "Worked"], ["Ada", timedelta(hours=37.5)], ["Bo", timedelta(hours=-0.5)]])
    )

    assert bench.rows("SELECT Worked FROM t") == [[37.5], [-0.5]]


def test_merged_cells_fill_their_rows_and_unsaved_formulas_are_named(bench):
    rows = [[], [None, "Region", "Sales"], [None, "North", 1], [None, None, 2], [None, "South", "=C3+C4"]]

    upload = bench.upload("t.xlsx", xlsx(Sheet=rows, merged=["B3:B4"]))

    assert bench.rows("SELECT * FROM t") == [["North", 1], ["North", 2], ["South", None]]
    assert "no saved result" in upload.notes[0]


def test_a_database_keeps_its_tables_and_views_and_joins_other_files(bench):
    script = """
        CREATE TABLE towns (id INTEGER PRIMARY KEY, name TEXT); INSERT INTO towns VALUES (1, 'Oslo'), (2, 'Rome');
        CREATE VIEW first AS SELECT name FROM towns WHERE id = 1;
    """
    bench.upload("places.db", sqlite(script))
    bench.upload("visits.csv", "town,people\n2,40\n")

    assert bench.rows("SELECT name, people FROM towns JOIN visits ON town = id") == [["Rome", 40]]
    assert bench.rows("SELECT * FROM first") == [["Oslo"]]
    assert "name TEXT ('Oslo', 'Rome')" in told(bench)


def test_odd_names_stay_text(bench):
    bench.upload('a"; DROP.csv', 'select,"x""); DROP TABLE t; --",,Имя,Имя\n1,2,3,4,5\n')

    table = bench.call("run_sql", sql="SELECT * FROM a_DROP").table

    assert table.columns == ["select", 'x"); DROP TABLE t; --', "column_3", "Имя", "Имя_2"]
    assert bench.rows('SELECT "select", "x""); DROP TABLE t; --" FROM a_DROP') == [[1, 2]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "a,b\n1,2\n3,4\n5,6,7\n", "Row 4 .* has 3 cells"),
        ("t.csv", 'a,b\n1,"2\n3,4\n', "From line 2 .* never closed"),
        ("t.csv", "", "holds no table"),
        ("t.csv", b"a\n" + b"\n" * 10_000_001, "over 5,000,000 rows"),
        ("t.xlsx", xlsx(Sheet=[["a"]])[:900], "is damaged"),
        ("t.xls", workbook("xls", [["a"]])[:900], "is damaged"),
        ("t.ods", b"\0\1\2", "is damaged"),
        ("t.xlsx", workbook("xlsx", [["a"], *[[]] * 30_000, [*[None] * 900, "far"]]), "over 20,000,000 cells"),
        ("t.ods", workbook("ods", [["a"], *[[]] * 30_000, [*[None] * 900, "far"]]), "over 20,000,000 cells"),
        ("t.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf_16_le"), "has a password"),
        ("t.xls", "<html><table><tr><td>1</td></tr></table></html>", "is a web page"),
        ("t.sqlite", sqlite("CREATE TABLE t (a)")[:200], "is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_bad_table_is_refused_with_its_cause(bench, name, content, message):
    with pytest.raises(UserError, match=message):
        bench.upload(name, content)

    assert bench.collection.files == []


def test_uneven_rows_never_pass_for_a_title(bench):
    with pytest.raises(UserError, match=r"Row 4 .* has 4 cells, but there are 3 columns"):
        bench.upload("t.csv", "name,qty,price\nA,1,2\nB,2\nC,3,4,5\nSmith, John,4,5\n")


def test_a_table_is_not_replaced_by_a_document(bench):
    bench.upload("t.csv", CLEAN)

    with pytest.raises(UserError, match="another kind of file"):
        bench.upload("t.md", "Notes", replaces="t.csv")

    assert bench.rows("SELECT code, city, price FROM t") == ROWS
