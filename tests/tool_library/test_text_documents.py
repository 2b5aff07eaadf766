"""HTML, Markdown and plain text, in any usual encoding."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.documents import lines_of
from tests.support.stand_in import call

PRICES = ["| Item | Qty | Price |", "| --- | --- | --- |", "| Rope and line | 12 | 1,200 |", "| Paint | | 300 |"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("$500<sup>1</sup> a flat<p><sup>1</sup> Paid back.", "$500 [note 1: Paid back.] a flat\nNote 1: Paid back."),
        ("$500¹ for 10⁶ or 3×10<sup>−4</sup>", "$500 [note 1] for 10^6 or 3×10^-4"),
        ("40 m<sup>2</sup> by the 1<sup>st</sup>", "40 m^2 by the 1st"),
        ("2<sup>3</sup> of 1,250<sup>3</sup>", "2^3 [a power, or note 3] of 1,250 [note 3]"),
        ("$19<sup>99</sup>", "$19 [raised 99: cents, or a note]"),
        ("2<sup>1</sup>/<sub>2</sub> or 2½", "2 1/2 or 2 ½"),
        ("<del>40</del><ins>55</ins>", "[struck out: 40] 55"),
        ("<style>.was{text-decoration:line-through}</style><span class=was>40</span>55", "[struck out: 40] 55"),
        ("<style>.draft{display:none}</style>5<i class=draft>1</i>5<p hidden>2<p style='color:#fff'>3", "55"),
        ("<style>.tab{display:none}.tab.on{display:block}</style><p class='tab on'>55", "55"),
        ("<ol start=3 type=a><li>Due<ol><li>Late</ol><li><p>Ending</ol>", "c. Due\n  1. Late\nd. Ending"),
        ("<math><mfrac><mi>w</mi><mn>4</mn></mfrac><mo>+</mo><mn>12</mn></math>", "w/4+12"),
        ("Rent <input value=950> Paid <input type=checkbox>", "Rent 950 Paid [not ticked]"),
        (
            "<table><tr><th>Grade<th>City<tr><td rowspan=2>Senior<td>Oslo<tr><td>Rome</table>",
            "| Grade | City |\n| --- | --- |\n| Senior | Oslo |\n| Senior | Rome |",
        ),
    ],
)
def test_a_web_page_reads_as_it_looks(bench, markup, text):
    bench.upload("a.html", f"<h1>One</h1><h1>Two</h1><div>{markup}</div>")

    assert bench.call("search_docs", 2, pages="Two").text.partition("# Two\n")[2] == text


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("a.md", "<!-- start -->\nThe text.\n<!-- end -->", ["The text."]),
        ("a.md", "Kept <!-- not\n\nthis --> too.", ["Kept too."]),
        (
            "a.md",
            "It is ~~40~~ 55[^a].\n\n[^a]: With tax.",
            ["It is [struck out: 40] 55 [note a: With tax.].", "Note a: With tax."],
        ),
        ("a.md", "Item | Qty | Price\n--|--:|--\nRope and line | 12 | 1,200\nPaint | | 300", PRICES),
        ("a.txt", "Item\tQty\tPrice\nRope and line\t12\t1,200\nPaint\t\t300", PRICES),
        (
            "a.txt",
            "Item           Qty  Price\n-------------\nRope and line   12  1,200\nPaint                 300",
            PRICES,
        ),
        ("a.txt", "Tea 2\n100 g of coffee 3\nCake 4", ["Tea 2", "100 g of coffee 3", "Cake 4"]),
        (
            "a.txt",
            "It ends.  Another begins\nand goes on.  So does\nthis.",
            ["It ends. Another begins and goes on. So does this."],
        ),
    ],
)
def test_text_keeps_its_rows_and_loses_only_its_comments(bench, name, content, lines):
    bench.upload(name, f"One\n===\n\nTwo\n===\n\n{content}")

    assert bench.call("search_docs", 2, pages="Two").text.partition("# Two\n")[2].splitlines() == lines


@settings(max_examples=15)
@given(st.lists(st.lists(st.text("ab 1,", max_size=90), min_size=2, max_size=2), min_size=1, max_size=40))
def test_a_table_is_cut_only_between_rows_and_each_piece_has_the_header(bench, cells):
    rows = [[f"row{number}", *(" ".join(cell.split()) for cell in row)] for number, row in enumerate(cells)]
    bench.upload("a.html", "<table><tr><th>Key<th>One<th>Two" + "".join(f"<tr><td>{'<td>'.join(row)}" for row in rows))

    for row in (rows[0], rows[-1]):
        found = bench.call("search_docs", query=row[0]).text
        assert "| Key | One | Two |\n" in found
        assert lines_of([row])[0] in found


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", "北京"),
        ("big5", "台北市"),
        ("shift_jis", "東京"),
        ("euc_kr", "서울"),
        ("cp1250", "Łódź"),
        ("cp1251", "Москва"),
        ("cp1251", "да"),
        ("cp1252", "Café"),
        ("cp1252", "Köln"),
    ],
)
def test_a_tiny_file_in_an_old_encoding_is_read_rightly_and_the_guess_is_shown(bench, encoding, words):
    upload = bench.upload("t.csv", f"name,n\n{words},1\n".encode(encoding))

    assert bench.rows("SELECT name FROM t") == [[words]]
    assert "not UTF-8" in upload.notes[0] and words in upload.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
def test_letters_that_come_only_late_in_a_long_file_decide_its_encoding(bench, encoding):
    bench.upload("t.csv", ("name,n\n" + "Oslo,1\n" * 50_000 + "Москва и Тверь,2\n").encode(encoding))

    assert bench.rows("SELECT name FROM t WHERE n = 2") == [["Москва и Тверь"]]


def test_the_model_is_told_of_a_guessed_encoding_until_the_person_chooses_one(bench):
    upload = bench.upload("a.txt", "Tromsø has 12 berths.".encode("cp1252"))
    assert "not UTF-8" in bench.call("search_docs", query="berths").text

    bench.inventory.collections.correct(bench.collection, upload, {"encoding": "cp1252"})

    assert bench.call("search_docs", query="berths").text == "Tromsø has 12 berths. [a.txt]"


def test_a_long_result_is_cut_between_rows(bench, run):
    rows = "".join(f"<tr><td>Berth {number}<td>1,234,567" for number in range(2_000))
    bench.upload("a.html", f"<table><tr><th>Berth<th>Fee{rows}")
    tool = {"use": "search_docs", "collections": ["Mine"], "passages": 20}

    [found] = run(call("search_docs", query="fee"), "Done.", tools=[tool]).of("observation")

    *_, last, cut = found.text.splitlines()
    assert cut.startswith("[Shortened") and last.endswith(("1,234,567 |", "]", "--- |", "Fee |"))
