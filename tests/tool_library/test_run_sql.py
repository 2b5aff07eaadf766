import pytest

from tests.support.files import sqlite, xlsx

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"


@pytest.fixture
def ask(bench):
    bench.upload("goods.csv", "city,price\nМосква,7\nOslo,2\n")
    return lambda sql, **options: bench.call({"use": "run_sql", **options}, sql=sql)


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ("SELECT 7/2", "exact division the result is: 3.5"),
        ("SELECT price FROM goods WHERE city LIKE '%москва%'", "price\n7"),
        ("SELECT upper(city) FROM goods LIMIT 1", "МОСКВА"),
        ("```sql\nSELECT sum(price) AS total FROM goods;\n```", "total\n9"),
        ('SELECT SUM(goods."city") FROM goods', "city is a text column"),
        ("SELECT * FROM goods WHERE city > 10", "compared letter by letter"),
        ("SELECT 0.1 + 0.2", "\n0.3"),
        ("SELECT * FROM goods WHERE price > 9", "no rows"),
        ("PRAGMA table_info(goods)", "price | INTEGER"),
        (f"{ENDLESS} SELECT i FROM n", "more than these 100 rows"),
    ],
)
def test_a_query_gives_what_its_writer_meant(ask, sql, words):
    observation = ask(sql)

    assert (observation.ok, words in observation.text) == (True, True), observation.text


def test_exact_division_and_slashes_in_text_bring_no_warning(ask):
    assert "Warning" not in ask("SELECT 8/2, '7/2' /* 7/2 */").text


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ('SELECT "prise" FROM goods', "The columns are: goods(city, price)"),
        ("SELECT * FROM good", "The tables are: goods"),
        ("SELEC 1", "syntax error"),
        ("-- nothing", "no query"),
        ("DELETE FROM goods", "read-only"),
        ("WITH x AS (SELECT 1) UPDATE goods SET price = 0", "read-only"),
        ("SELECT 1; DROP TABLE goods", "one statement"),
        ("CREATE TEMP TABLE t (a)", "read-only"),
        ("PRAGMA query_only=OFF", "read-only"),
        ("ATTACH '{folder}/made.db' AS other", "read-only"),
        ("VACUUM INTO '{folder}/made.db'", "read-only"),
        ("SELECT load_extension('{folder}/made')", "read-only"),
        ("SELECT zeroblob(1e9) || 'x'", "too big"),
        (f"{ENDLESS} SELECT count(*) FROM n", "stopped after 1 second"),
    ],
)
def test_a_wrong_or_forbidden_query_is_explained_and_changes_nothing(ask, tmp_path, sql, words):
    observation = ask(sql.format(folder=tmp_path), seconds=1)

    assert (observation.ok, words in observation.text) == (False, True), observation.text
    assert ask("SELECT sum(price) FROM goods").table.rows == [[9]]
    assert not (tmp_path / "made.db").exists()


def test_without_files_it_has_the_sample_shop(bench):
    assert bench.rows("SELECT count(*) > 100 FROM orders JOIN products ON products.id = product_id") == [[1]]


def test_a_result_names_the_tables_that_it_came_from(ask):
    sources = (ask(sql).sources for sql in ("SELECT price FROM Goods", "SELECT 'goods'"))

    assert [[source.title for source in found] for found in sources] == [["Table goods in goods.csv"], []]


def test_a_source_finds_its_table_again_in_its_own_file(bench):
    bench.upload("a/sales.csv", "n\n1\n")
    upload = bench.upload("sales.tsv", "n\n2\n")
    bench.inventory.collections.correct(bench.collection, upload, settings := {"types": {"": {"n": "text"}}})

    [source] = bench.call("run_sql", sql="SELECT * FROM sales_2 WHERE n = 'none'").sources

    assert (source.file, source.sha256) == ("sales.tsv", upload.sha256)
    assert (source.title, source.table, source.settings) == ("Table sales_2 in sales.tsv", "sales", settings)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT count(*) FROM book_S7",
        "SELECT count(*) FROM S7",
        "SELECT * FROM S7 AS other WHERE 0",
        "WITH some AS (SELECT * FROM s7) SELECT name FROM some",
        "SELECT 1 FROM (SELECT 'a' AS name) JOIN S7 USING (name)",
        "PRAGMA table_info(book_S7)",
    ],
)
def test_a_tables_notes_come_with_each_query_that_reads_it_however_many_tables_there_are(bench, sql):
    names = ["name", *(f"A rather long name for the column of amounts number {n}" for n in range(10))]
    rows = [names, ["a", *["$5"] * 10], ["b", *["$6"] * 10], ["c", *["TBD"] * 10]]
    bench.upload("book.xlsx", xlsx(**{f"S{n}": [[f"Title {n}"], *rows] for n in range(8)}))

    observation = bench.call("run_sql", sql=sql)

    assert ("Title 7" in observation.text, "Title 6" in observation.text) == (True, False)
    assert observation.table is None or "Title 7" in observation.table.note


def test_notes_come_before_the_rows_and_leave_room_for_them(bench):
    rows = [[f"r{n}", *(f"${n * 7 % 11}" if n else "TBD" for _ in range(200))] for n in range(150)]
    bench.upload("t.csv", "\n".join(map(",".join, [["name", *(f"c{n}" for n in range(200))], *rows])))

    one, every = (bench.call("run_sql", sql=f"SELECT {columns} FROM t").text for columns in ("c199", "*"))

    assert one.index("more than these") < one.index("“c199”, what is not a number") < one.index("Result:") < 400
    assert every.index("more notes") < every.index("Result:") < 2_500


@pytest.mark.parametrize("name", ["t.csv", "t.db"])
@pytest.mark.parametrize(
    ("condition", "found"),
    [
        ("at BETWEEN '2024-03-01' AND '2024-03-31'", 3),
        ("t.\"at\" <= '2024-03-31'", 3),
        ("at = '2024-03-31'", 2),
        ("at BETWEEN '2024-03-01 00:00:00' AND '2024-03-31 23:59:59'", 3),
        ("'2024-03-31' >= at", 3),
        ("at > '2024-03-31'", 1),
        ("at >= '2024-03-31' AND at < '2024-04-01'", 2),
        ("at <= '2024-03-31 12:00'", 2),
        ("date(at, '+1 day') = '2024-04-01'", 2),
    ],
)
def test_a_date_stands_for_its_whole_day(bench, name, condition, found):
    times = ["2024-03-01", "2024-03-31 09:30:00", "2024-03-31 23:00:00", "2024-04-01 00:00:00"]
    script = "CREATE TABLE t (at DATETIME);" + "".join(f"INSERT INTO t VALUES ('{time}');" for time in times)
    bench.upload(name, sqlite(script) if name == "t.db" else "\n".join(["at", *times]))

    assert bench.rows(f"SELECT count(*) FROM t WHERE {condition}") == [[found]]


@pytest.mark.parametrize("condition", ["at IN ('2024-03-31')", "at BETWEEN date('2024-03-01') AND date('2024-03-31')"])
def test_any_other_comparison_that_would_lose_a_day_gets_a_warning(bench, condition):
    bench.upload("t.csv", "at\n2024-03-31 09:30\n")

    assert "Compare date(at)" in bench.call("run_sql", sql=f"SELECT * FROM t WHERE {condition}").text


def test_a_long_sum_of_prices_has_no_noise(bench):
    bench.upload("t.csv", "price\n" + "19.99\n0.07\n" * 2_001)

    assert bench.rows("SELECT sum(price) FROM t") == [[40140.06]]
