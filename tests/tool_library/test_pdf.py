"""A PDF reads as a person sees it."""

import random
import textwrap
from io import BytesIO

import pytest
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Paragraph, Spacer, Table

from engine.errors import UserError
from tests.support.documents import drawn, flowed, lines_of, read
from tests.support.files import PICTURE, pdf, picture

PAY = [["Name", "Role", "Pay"], ["Mara Quill", "Director", "37,500"], ["Ivo Brandt", "Clerk", "21,000"]]
PAY += [["Noor Vale", "Intern", "1,260"]]
RULES = {
    "grid": [("GRID", (0, 0), (-1, -1), 0.5, "black")],
    "rows": [("LINEBELOW", (0, 0), (-1, -1), 0.5, "black")],
    "header": [("LINEBELOW", (0, 0), (-1, 0), 0.5, "black")],
    "none": [],
}
PROSE = [
    f"{name} begins here, and it goes on for a good while because the harbour has many rules which every owner of a "
    f"boat must know before the season opens in the spring, and so {name.lower()} ends."
    for name in ("Alpha", "Beta", "Gamma")
]


def rows_in(text):
    return [line for line in text.splitlines() if line.startswith("|") and "---" not in line]


@pytest.mark.parametrize(
    "order", [lambda r, c: (r, c), lambda r, c: (r, -c), lambda r, c: (c, r), lambda r, c: (-r, c)]
)
@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_rows_are_whole_in_whatever_order_and_direction_their_cells_were_drawn(bench, order, turn):
    def page(canvas):
        canvas.translate(300, 400)
        canvas.rotate(turn)
        for row, column in sorted(((r, c) for r in range(4) for c in range(3)), key=lambda place: order(*place)):
            canvas.drawString(-200 + 140 * column, -18 * row, PAY[row][column])

    assert rows_in(read(bench, "pay.pdf", drawn(page))) == lines_of(PAY)
    assert "| Ivo Brandt | Clerk | 21,000 |" in bench.call("search_docs", query="Ivo").text


@pytest.mark.parametrize("seed", range(24))
def test_any_table_keeps_its_rows_and_its_empty_and_wrapped_cells(bench, seed):
    draw, words = random.Random(seed), ["boat", "sail", "rope", "Oslo", "winter", "crane", "harbour", "fee"]
    cells = {
        "name": lambda: " ".join(draw.sample(words, draw.randint(1, 2))).title(),
        "figure": lambda: draw.choice(["", "0", f"{draw.randrange(10 ** draw.randint(1, 6)):,}", "$4.50"]),
        "sentence": lambda: " ".join(draw.choices(words, k=draw.randint(2, 14))).capitalize(),
    }
    kinds = ["name", *draw.sample(["name", "sentence", *["figure"] * draw.randint(1, 3)], 3)]
    kinds += [] if "name" in kinds[1:] or "sentence" in kinds else ["name"]
    rows = [[word.title() for word in draw.sample(words, len(kinds))]]
    rows += [[cells[kind]() for kind in kinds] for _ in range(draw.randint(2, 7))]
    style = [*RULES[list(RULES)[seed % 4]], ("VALIGN", (0, 0), (-1, -1), draw.choice(["TOP", "MIDDLE"]))]
    style += [("ALIGN", (at, 0), (at, -1), "RIGHT") for at, kind in enumerate(kinds) if kind == "figure" and seed % 3]
    set_out = [[Paragraph(c) if kind == "sentence" else c for c, kind in zip(row, kinds, strict=True)] for row in rows]
    table = Table(set_out, [150 if kind == "sentence" else None for kind in kinds], style=style)

    text = read(bench, "a.pdf", flowed(PROSE[0], Spacer(1, 10), table, Spacer(1, 10), PROSE[1]))

    assert rows_in(text) == lines_of(rows)
    assert PROSE[0] in text and PROSE[1] in text


@pytest.mark.parametrize("dots", [" " + "." * 40 + " ", "." * 40, " ." * 20 + " "])
def test_leading_dots_part_a_name_from_its_figure(bench, dots):
    rows = [["Espresso", "2.40"], ["Green tea", "3.10"], ["7 Up", "2.00"]]

    def page(canvas):
        for number, row in enumerate(rows):
            canvas.drawRightString(400, 700 - 16 * number, dots.join(row))

    assert rows_in(read(bench, "a.pdf", drawn(page))) == lines_of(rows)


def test_merged_cells_stand_in_each_place_and_a_figure_says_so(bench):
    rows = [["Grade", "City", "2024", ""], ["", "", "Hotel", "Meals"], ["Senior", "Oslo", "210", "55"]]
    rows += [["", "Rome", "", "45"], ["Junior", "Oslo", "Not offered", ""]]
    spans = [((0, 0), (0, 1)), ((1, 0), (1, 1)), ((2, 0), (3, 0)), ((0, 2), (0, 3)), ((2, 2), (2, 3)), ((2, 4), (3, 4))]
    style = [*RULES["grid"], ("VALIGN", (0, 0), (-1, -1), "MIDDLE"), *(("SPAN", *span) for span in spans)]

    assert rows_in(read(bench, "a.pdf", flowed(Table(rows, style=style)))) == [
        "| Grade | City | 2024 Hotel | 2024 Meals |",
        "| Senior | Oslo | 210 | 55 |",
        "| Senior | Rome | 210 (same cell as above) | 45 |",
        "| Junior | Oslo | Not offered | Not offered |",
    ]


@pytest.mark.parametrize("rules", ["grid", "none"])
def test_every_passage_of_a_long_table_has_its_header_on_any_page(bench, rules):
    rows = [["Berth", "Paid", "Due"], *([f"Berth B{n}", str(37 * n), str(n) * (n < 10)] for n in range(1, 121))]
    bench.upload("a.pdf", flowed(Table(rows, style=RULES[rules])))

    found = bench.call("search_docs", query="B113 paid")

    assert found.text.startswith("Berth: Berth B113; Paid: 4181; Due: (empty)\n| Berth | Paid | Due |\n| --- |")
    assert [source.page for source in found.sources] == [5]


def test_a_table_that_chrome_printed_keeps_cells_that_nearly_touch(bench, browser):
    rows = [["Item", "Qty", "Price"], ["Rope and line", "12", "1,200"], ["Paint", "", "300"], ["Sail", "100", "95"]]
    table = "".join(f"<tr><td>{'<td>'.join(row)}" for row in rows)
    tables = [table, table.replace("<td>", "<th>", 3)]  # Only the second is tagged as a table.
    page = browser.new_page()
    page.set_content("".join(f"<p>{PROSE[0]}<table>{table}</table>" for table in tables))
    printed = page.pdf(tagged=True)
    page.close()

    text = read(bench, "a.pdf", printed)

    assert (rows_in(text), text.count(PROSE[0])) == (2 * lines_of(rows), 2)


@pytest.mark.parametrize("by_line", [False, True])
@pytest.mark.parametrize("columns", [2, 3])
def test_prose_is_read_column_by_column(bench, by_line, columns):
    def page(canvas):
        canvas.drawString(
            40, 800, "A title that runs across all of the columns, from one side of the page to the other"
        )
        lines = [(c, r, line) for c in range(columns) for r, line in enumerate(textwrap.wrap(PROSE[c], 30))]
        for column, row, line in sorted(lines, key=lambda place: place[1] if by_line else 0):
            canvas.drawString(40 + 180 * column, 760 - 14 * row, line)

    assert read(bench, "a.pdf", drawn(page)).splitlines()[1:] == PROSE[:columns]


def test_a_bookmark_holds_its_own_section_though_it_lacks_the_printed_number(bench):
    def page(canvas):
        for number, (title, days) in enumerate([("Employees", 30), ("Contractors", 5), ("Interns", 12)], 1):
            canvas.drawString(70, 800 - 60 * number, f"{number} {title}")
            canvas.drawString(70, 778 - 60 * number, f"They get {days} days of leave.")
            canvas.bookmarkPage(title)
            canvas.addOutlineEntry(title, title)

    bench.upload("a.pdf", drawn(page))

    section = bench.call("search_docs", 2, pages="Employees").text
    assert section.endswith("1 Employees\nThey get 30 days of leave.")


def test_bookmarks_that_go_very_deep_do_not_spoil_the_text(bench):
    def page(canvas):
        canvas.drawString(70, 700, "A mooring costs 85 euros.")
        canvas.bookmarkPage("top")
        for level in range(105):
            canvas.addOutlineEntry("Deeper", "top", level)

    assert "85 euros" in read(bench, "a.pdf", drawn(page))


def test_a_forms_values_stand_beside_their_labels(bench):
    def page(canvas):
        for row, label in enumerate(["Claimant:", "Amount:", "Remarks:", "Office:", "Approved:"]):
            canvas.drawString(70, 700 - 30 * row, label)
        for row, value in enumerate(["Mara Quill", "482.10", ""]):
            canvas.acroForm.textfield(value, x=170, y=694 - 30 * row, height=20, width=200, name=f"field{row}")
        options = [("Oslo", "N"), ("Rome", "S")]
        canvas.acroForm.choice(value="S", options=options, x=170, y=604, height=20, width=200, name="office")
        canvas.acroForm.checkbox(checked=True, x=170, y=574, name="approved")

    assert read(bench, "a.pdf", drawn(page)).splitlines() == [
        "| Claimant: | Mara Quill |",
        "| Amount: | 482.10 |",
        "| Remarks: | [left blank] |",
        "| Office: | Rome |",
        "| Approved: | [ticked] |",
    ]


def test_raised_lowered_and_struck_text_is_never_part_of_a_figure(bench):
    text = read(
        bench,
        "a.pdf",
        flowed(
            "The deposit is $500<super>1</super> per flat, for 10<super>6</super> litres of H<sub>2</sub>O.",
            "The fee is <strike>40</strike> 55 euros.",
            Spacer(1, 30),
            "<super>1</super> Paid back on leaving.",
        ),
    )

    assert "$500 [note 1: Paid back on leaving.] per flat, for 10^6 litres of H2O." in text
    assert "The fee is [struck out: 40] 55 euros." in text


def test_text_that_nobody_sees_is_left_out_and_white_on_black_is_kept(bench):
    def page(canvas):
        canvas.drawString(70, 700, "Covered 111")
        canvas.drawString(70, 660, "Rent 800")
        canvas.rect(60, 690, 200, 25, fill=1)
        canvas.setFillGray(1)
        canvas.rect(60, 650, 200, 25, fill=1, stroke=0)
        canvas.drawString(70, 600, "White 222")
        canvas.drawString(170, 700, "On black")
        canvas.setFillGray(0)
        canvas.drawString(70, 660, "Rent 950")
        canvas.drawString(700, 500, "Outside 333")
        canvas.drawString(70, 400, "Invisible 444", mode=3)

    assert read(bench, "a.pdf", drawn(page)).splitlines() == ["On black", "Rent 950"]
    assert "hidden text" in bench.collection.files[0].notes[0]


def test_a_word_that_is_broken_over_two_lines_is_mended_and_a_real_hyphen_stays(bench):
    lines = ["Die Reise ist gebüh-", "renfrei, die Prä-", "mie beträgt 90 Euro. Write to front-"]
    lines += ["desk@example.org if you are self-", "employed, or aged 18-", "25."]

    def page(canvas):
        for number, line in enumerate(lines):
            canvas.drawString(70, 700 - 14 * number, line)

    assert read(bench, "a.pdf", drawn(page)) == (
        "Die Reise ist gebührenfrei, die Prämie beträgt 90 Euro. Write to front-desk@example.org if you are "
        "self-employed, or aged 18-25."
    )


def test_the_person_and_the_model_are_told_of_a_scanned_page(bench):
    heard = []

    upload = bench.upload("a.pdf", pdf(["The rent is 950."], PICTURE, []), progress=lambda text, _: heard.append(text))

    told = "Page 2 is a picture"
    assert (upload.summary.split(",")[0], [told in note for note in upload.notes]) == ("3 pages", [True])
    assert all(told in bench.call("search_docs", query=query).text for query in ("rent", "deposit"))
    assert told in bench.call("search_docs", 2, pages="1").text
    assert "Reading a.pdf, page 2 of 3" in heard


def test_text_that_was_recognised_from_a_scan_is_read_and_doubted(bench):
    def page(canvas):
        canvas.drawImage(ImageReader(BytesIO(picture())), 0, 0, 595, 842)
        canvas.drawString(70, 700, "Monthly payment 950", mode=3)

    bench.upload("a.pdf", drawn(page))

    found = bench.call("search_docs", query="payment").text
    assert "payment 950" in found and "recognised from a scan" in found


def test_a_pdf_with_too_many_pages_is_refused(bench):
    with pytest.raises(UserError, match="5,001 pages, and the most is 5,000"):
        bench.upload("a.pdf", drawn(*[lambda canvas: None] * 5_001))


@pytest.mark.parametrize(
    ("name", "query", "words"),
    [
        ("background-checks.pdf", "Florida", "| 8 | 9 | 0 | 2,248 | 1,135 | 2 |"),
        ("background-checks.pdf", "Florida handgun", "Pre-Pawn *Other: 0; Redemption Handgun: 2,248;"),
        ("ca-warn-report.pdf", "Rockwell Collins Poway", "Notice Date: 03/21/2016; Effective: 05/27/2016;"),
        ("multicolumn.pdf", "Donec nonummy", "Donec nonummy pellentesque ante."),
        ("federal-register-2020-17221.pdf", "Hand Delivery", "Mail address above between 9 a.m. and 5 p.m., Monday"),
        (
            "la-precinct-bulletin-2014-p1.pdf",
            "Kashkari",
            "| NEEL KASHKARI | REP | 247 |\n| EDMUND G BROWN | DEM | 69 |",
        ),
        ("pdflatex-outline.pdf", "Baz gibberish", "3 Baz: Hello, here is some text"),
        ("libreoffice-form.pdf", "First Name", "First Name | Alice"),
        ("equations.docx", "angle", "2.2×10^(-4)"),
        ("test.pptx", "ColA", "| 13 | 14 | 15 | 16 | 17 | 18 |"),
    ],
)
def test_public_documents(bench, outside_data, name, query, words):
    bench.upload(name, (outside_data / "documents" / name).read_bytes())

    assert words in bench.call("search_docs", query=query).text
