"""On a slide, a label stays with the figure that it stands by."""

from io import BytesIO

import pytest
from pptx import Presentation
from pptx.util import Cm

from tests.support.documents import drawn

CARDS = [["412", "96%", "£85"], ["Visitors", "Berths let", "Nightly fee"]]


def boxes(rows, top=4.0):
    """Each is its text, and its place in centimetres."""
    return [(text, 1 + 8 * x, top + 1.5 * y) for y, row in enumerate(rows) for x, text in enumerate(row) if text]


def found(bench, query, *groups, is_grouped=False):
    deck = Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Harbour"
    for group in groups:
        shapes = slide.shapes.add_group_shape().shapes if is_grouped else slide.shapes
        for text, left, top in reversed(group):
            shapes.add_textbox(Cm(left), Cm(top), Cm(7), Cm(1.6)).text = text
    deck.save(output := BytesIO())
    bench.upload("a.pptx", output.getvalue())
    return bench.call("search_docs", query=query).text


@pytest.mark.parametrize("is_grouped", [False, True])
def test_a_slide_is_one_passage_and_boxes_are_paired_downwards(bench, is_grouped):
    fees = boxes([["Sloop", "Ketch", "Barge"], ["£10 a night", "£25 a night", "£60 a night"]], top=10)

    text = found(
        bench, "berths", boxes(CARDS)[:3], boxes(CARDS)[3:], fees, [("Before tax", 1, 17)], is_grouped=is_grouped
    )

    assert text == (
        "Harbour: 412: Visitors\n96%: Berths let\n£85: Nightly fee\n"
        "Sloop: £10 a night\nKetch: £25 a night\nBarge: £60 a night\nBefore tax [a.pptx, page 1]"
    )


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([["Sloop", "£10"], ["Ketch", "£25"]], "| Sloop | £10 |\n| Ketch | £25 |"),
        ([["Boat", "May", "June"], ["Sloop", "", "7"], ["Ketch", "3", "4"]], "| Sloop | | 7 |"),
        ([["Sloop", "Ketch"], ["One mast\nCheap", "Two masts\nDear"]], "Ketch:\nTwo masts\nDear"),
        ([["Sloop", "One mast\nCheap"], ["Ketch", "Two masts\nDear"]], "| Ketch | Two masts Dear |"),
    ],
)
def test_boxes_in_rows_or_columns_keep_their_places(bench, rows, words):
    assert words in found(bench, "sloop", boxes(rows))


def test_a_slide_that_is_too_long_for_a_passage_still_keeps_its_pairs(bench):
    prose = [("The season was long and dry. " * 41, 1, 12)]

    text = found(bench, "berths", boxes(CARDS), prose)

    assert "96%: Berths let" in text and "season" not in text


def test_a_slide_in_a_pdf_is_one_passage_too(bench):
    def page(canvas):
        canvas.drawString(100, 300, "Berths let")
        canvas.setFontSize(60)
        canvas.drawString(100, 340, "96%")

    bench.upload("a.pdf", drawn(page, pagesize=(960, 540)))

    assert "96%\nBerths let" in bench.call("search_docs", query="berths").text


def test_a_footnote_under_a_card_goes_with_its_mark(bench):
    rows = [["Sloop", "Ketch"], ["£100", "£250¹"], ["¹ Members only.", ""]]

    assert "Ketch: £250 [note 1: Members only.]" in found(bench, "ketch", boxes(rows))
