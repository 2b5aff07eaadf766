"""A value in the wrong form is never compared with a date, a time or a duration in silence."""

import pytest

from tests.support.files import sqlite

TRIPS = """Tag;Um;Beginn;Dauer;Los
02.03.2026;02.03.2026 08:15;08:15;7:30;04.03.2026
05.03.2026;05.03.2026 09:30;09:30;8:45;b
09.04.2026;09.04.2026 17:00;17:00;26:30;c
"""


@pytest.fixture
def where(bench):
    bench.upload("t.csv", TRIPS)
    return lambda condition: bench.call("run_sql", sql=f"SELECT count(*) FROM t WHERE {condition}")


def test_a_value_in_another_form_is_refused_with_the_right_one(where):
    wrong = {
        "'2026-03-02', with the year first": [
            "Tag > '04.03.2026'",
            "t.\"Tag\"='3/5/2026'",
            "'4 March 2026' <= tag",
            "Tag NOT BETWEEN '2026-03-01' AND '31.03.2026'",
            "Tag BETWEEN '1.3.26' AND date('now')",
            "Tag IN ('2026-03-02', '2026/03/05')",
            "Tag > '2026-3-4'",
            "Tag > 2026-03-04",
            "Tag > 20260304",
            "Tag = '2026-03'",
            "Tag <= '2026'",
            "Tag = '2026-03-05 00:00:00'",
            "Tag >= '2026-03-05T00:00:00.000Z'",
            "Tag LIKE '%.03.2026'",
            "Tag LIKE '%March%'",
            "Tag > date('04.03.2026')",
        ],
        "'2026-03-02 08:15:00'": ["Um > '2026-03-05T09:00:00'", "Um = '2026-03-05 09:30'", "Um > '2026-03-05 9:00'"],
        "date(Um) is text such as '2026-03-04'": ["date(Um) /* day */ > '04.03.2026'"],
        "is text such as '03'": ["strftime('%m', Tag) = 3", "strftime('%m', Tag) IN ('3')"],
        "'08:15'": ["Beginn > '9:00'", "Beginn >= '09:30:00'"],
        "number of hours. Compare it with one such as 8.25": ["Dauer > '8:15'"],
    }

    results = {c: (where(c), words) for words, conditions in wrong.items() for c in conditions}

    assert {c: result.text for c, (result, words) in results.items() if result.ok or words not in result.text} == {}


def test_a_comparison_that_is_right_is_left_alone(where):
    right = {
        "Tag > '2026-03-04'": 2,
        "Tag >= '2026-03' AND Tag < '2026-04'": 2,
        "Tag BETWEEN '2026-03-02 00:00:00' AND '2026-03-05 23:59:59'": 2,
        "Tag LIKE '2026-03%' OR Tag LIKE '%-04-__'": 3,
        "Tag <> '' AND Tag IS NOT NULL": 3,
        "Tag > '2026' || '-03-04'": 2,
        "Tag < date('2026-03-04', '+2 days') AND 1 = 1": 2,
        "Tag BETWEEN date('2026-03-01') AND date('2026-03-31') AND 5 > 2": 2,
        "julianday(Tag) - julianday('2026-03-01') > 3": 2,
        "strftime('%Y-%m', Tag) = '2026-03' AND CAST(strftime('%d', Tag) AS INT) = 5": 1,
        "substr(Tag, 1, 4) = '2026'": 3,
        "Um >= '2026-03-05 09:30' AND time(Um) < '12:00'": 1,
        "Tag > '2026-01-01' AND Los = '04.03.2026'": 1,
        "Beginn > '09:00' AND Dauer > 9": 1,
        "1 IN (SELECT 1 FROM (SELECT substr(Tag, 1, 4) AS Tag FROM t) WHERE Tag = '2026')": 3,
    }

    results = {condition: where(condition) for condition in right}

    assert {c: r.text for c, r in results.items() if not r.ok or "Warning" in r.text} == {}
    assert {condition: result.table.rows[0][0] for condition, result in results.items()} == right


def test_a_comparison_that_may_be_wrong_gets_a_warning(bench, where):
    renamed = bench.call("run_sql", sql="SELECT * FROM (SELECT Tag AS d FROM t) WHERE d > '04.03.2026'")

    assert "If '04.03.2026' is compared with it, this result is wrong" in renamed.text
    assert "has no seconds" in where("Um <= '2026-03-05 09:30'").text
    assert "letter by letter, not by date" in where("Los > '01.03.2026'").text


def test_a_database_is_held_to_the_form_that_its_own_dates_have(bench):
    rows = "('2026-03-02T08:00:00', '02/03/2026', '2026-03-02'), ('2026-03-05T08:00:00', '05/03/2026', 'open')"
    bench.upload("t.db", sqlite(f"CREATE TABLE t (a TEXT, b DATE, c DATE); INSERT INTO t VALUES {rows};"))

    refusal = bench.call("run_sql", sql="SELECT * FROM t WHERE a > '2026-03-05 09:00:00'")

    assert (refusal.ok, "'2026-03-02T08:00:00'" in refusal.text) == (False, True)
    assert bench.rows("SELECT count(*) FROM t WHERE b = '05/03/2026' AND c = 'open'") == [[1]]


@pytest.mark.parametrize(
    ("condition", "missed"),
    [
        ("Size = 'large'", "'Large', 'LARGE'"),
        ("Size = 'Large'", "'LARGE'"),
        ("\"size\" NOT IN ('small', 'Large', 'LARGE')", "'Small'"),
        ("Town <> 'Malaga'", "'Málaga'"),
        ("Size IN ('Large', 'LARGE')", None),
        ("Size = 'large' COLLATE NOCASE", None),
        ("lower(Size) = 'large'", None),
        ("Town = 'Oslo'", None),
    ],
)
def test_a_filter_that_misses_by_case_or_accent_says_what_it_missed(bench, condition, missed):
    bench.upload("dogs.csv", "Size,Town\nLarge,Málaga\nSmall,Leeds\nLARGE,Leeds\n".encode("utf-8-sig"))

    text = bench.call("run_sql", sql=f"SELECT count(*) FROM dogs WHERE {condition}").text

    assert f"holds {missed}." in text if missed else "Warning" not in text
