"""What a PDF's table needs from another page, or from another line of its header, goes with it."""

import pytest
from reportlab.platypus import PageBreak, Paragraph, Table

from tests.support.documents import drawn, flowed, read

NAMES = "| Berth | Boat | Fee Summer | Fee Winter | Metres |"
BERTHS = [[f"B{n}", "Sloop", f"{n * 31.5:,.2f}", f"{n * 20:,.2f}", str(6 + n % 7)] for n in range(1, 41)]
PAID = [["Berth", "Paid", "Due"], *([f"B{n}", str(37 * n), str(11 * n)] for n in range(1, 9))]


def search(bench, query):
    return bench.call("search_docs", query=query).text


def page_of(rows, *lines, lefts=(70, 200, 330)):
    """Each line is its place and its text."""

    def page(canvas):
        for number, row in enumerate(rows):
            for left, cell in zip(lefts, row, strict=True):
                canvas.drawString(left, 700 - 16 * number, cell)
        for line in lines:
            canvas.drawString(*line)

    return page


@pytest.mark.parametrize("align", ["LEFT", "CENTER", "RIGHT"])
@pytest.mark.parametrize("names_on_top", [True, False])
def test_a_name_over_two_columns_is_part_of_both_on_every_page(bench, align, names_on_top):
    header = [["Berth", "Boat", "Fee", "", "Metres"], ["", "", "Summer", "Winter", ""]]
    header = header if names_on_top else [["", "", "Fee", "", ""], ["Berth", "Boat", "Summer", "Winter", "Metres"]]
    style = [("ALIGN", (2, 0), (-1, -1), align), ("SPAN", (2, 0), (3, 0)), ("ALIGN", (2, 0), (3, 0), "CENTER")]
    style += [("FONT", (0, 0), (-1, 1), "Helvetica-Bold")]
    rows = [*header, *BERTHS]
    rows[-1] = [*rows[-1][:2], "1,260.00 or 999.00", *rows[-1][3:]]
    bench.upload("a.pdf", flowed(Table(rows, [60, 120, 100, 80, 60], style=style)))

    assert all(NAMES in search(bench, berth) for berth in ("B2", "B39"))
    assert "doubt" not in search(bench, "B39")


@pytest.mark.parametrize("align", ["LEFT", "CENTER", "RIGHT"])
def test_a_name_on_two_lines_stays_in_its_column(bench, align):
    rows = [["", "", "Summer", "", ""], ["Berth", "Boat", "fee", "Deposit", "Metres"], *BERTHS[:5]]
    style = [("ALIGN", (2, 0), (-1, -1), align), ("FONT", (0, 0), (-1, 1), "Helvetica-Bold")]

    assert "| Berth | Boat | Summer fee | Deposit | Metres |" in read(bench, "a.pdf", flowed(Table(rows, style=style)))


def test_a_table_keeps_its_caption_on_the_next_page_and_not_the_footer(bench):
    first = page_of(PAID[:5], (70, 730, "Fees in thousands"), (70, 40, "Harbour office, page 1"))
    bench.upload("a.pdf", drawn(first, page_of(PAID[5:])))

    found = search(bench, "B7")
    assert found.startswith("Fees in thousands\n| Berth | Paid | Due |") and "office" not in found


@pytest.mark.parametrize(
    ("foot", "head", "lefts"),
    [
        ([(70, 40, "All of these fees are given before tax.")], [], (70, 200, 330)),
        (
            [(70, 52, "Harbour office"), (400, 52, "Printed in May"), (70, 40, "Quay Road"), (400, 40, "Page 1")],
            [],
            None,
        ),
        ([], [(70, 800, "Harbour office"), (400, 800, "Fees"), (70, 788, "Quay Road"), (400, 788, "Page 2")], None),
        ([], [], (120, 250, 380)),
    ],
)
def test_a_header_is_carried_over_margins_or_to_columns_that_moved(bench, foot, head, lefts):
    pages = page_of(PAID[:5], *foot), page_of(PAID[5:], *head, lefts=lefts or (70, 200, 330))
    bench.upload("a.pdf", drawn(*pages))

    assert "| Berth | Paid | Due |\n| --- | --- | --- |\n| B5 | 185 | 55 |" in search(bench, "B7")


@pytest.mark.parametrize(
    ("rows", "lefts", "doubt"),
    [
        (PAID[5:], (120, 250, 380), "The names are those of the table on the page before"),
        ([row[:2] for row in PAID[5:]], (120, 260), "where they are: Berth, Paid, Due."),
    ],
)
def test_a_table_that_may_go_on_says_that_its_names_are_in_doubt(bench, rows, lefts, doubt):
    bench.upload("a.pdf", drawn(page_of(PAID[:5]), page_of(rows, lefts=lefts)))

    assert doubt in search(bench, "B7")


def test_a_note_at_the_end_of_a_table_comes_with_its_row_on_an_earlier_page(bench):
    rows = [["Berth", "Boat", "Summer", "Winter", "Metres"], *map(list, BERTHS)]
    rows[2][2], rows[3][4] = Paragraph("63.00<super>1</super>"), Paragraph("9<super>1,2</super>")
    rows[-1][2] = Paragraph("1,260.00<super>1</super>")
    table = Table(rows, [80] * 5)
    bench.upload("a.pdf", flowed(table, "<super>1</super> Members only.", "<super>2</super> At high tide."))

    found = search(bench, "B2")
    assert "| 63.00 [note 1: Members only.] |" in found
    assert "| 9 [note 1: Members only.] [note 2: At high tide.] |" in found


def test_a_note_on_another_page_is_given_unless_it_belongs_to_another_mark(bench):
    pages = [
        ["The deposit is $500<super>1</super>, the key is $150<super>2</super> and the yard is 12<super>3</super>."],
        ["The crane is $900<super>2</super> a day.", "<super>2</super> With a driver."],
        ["The slip is $300<super>2</super> a day.", "<super>2</super> Not in winter."],
        ["<super>1</super> Paid back on leaving.", "<super>3</super> Paved."],
    ]

    text = read(bench, "a.pdf", flowed(*(part for page in pages for part in (*page, PageBreak()))))

    assert "$500 [note 1, on page 4: Paid back on leaving.], the key is $150 [note 2] and" in text
    assert "12^3 [a power, or note 3, on page 4: Paved.]" in text
    assert "$900 [note 2: With a driver.]" in text and "$300 [note 2: Not in winter.]" in text
