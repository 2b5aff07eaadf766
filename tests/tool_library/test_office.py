"""Word and PowerPoint files read as a person sees them."""

import zipfile
from io import BytesIO

import pytest

from engine.errors import UserError
from tests.support.documents import paragraph, read, run, word, word_table
from tests.support.files import docx, picture

RAISED = '<w:vertAlign w:val="superscript"/>'


def search(bench, query):
    return bench.call("search_docs", query=query)


def clause(text, depth, list=1):
    return paragraph(text, settings=f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list}"/></w:numPr>')


def maths(name, *parts):
    return f"<m:{name}>{''.join(p if p[0] == '<' else f'<m:r><m:t>{p}</m:t></m:r>' for p in parts)}</m:{name}>"


def fraction(above, below):
    return maths("f", maths("num", above), maths("den", below))


def test_tracked_changes_read_as_accepted_and_a_table_keeps_its_header(bench):
    changed = (
        '<w:r><w:t xml:space="preserve">Notice is </w:t></w:r><w:del><w:r><w:delText>30</w:delText></w:r></w:del>'
        '<w:ins><w:r><w:t>45</w:t></w:r></w:ins><w:r><w:t xml:space="preserve"> days.</w:t></w:r>'
    )
    upload = bench.upload("terms.docx", docx(changed, [["City", "Hotel", "Meals"], ["Oslo", "190", "55"]]))

    assert search(bench, "notice").text.startswith("Notice is 45 days.")
    assert "| City | Hotel | Meals |\n| --- | --- | --- |\n| Oslo | 190 | 55 |" in search(bench, "Oslo").text
    assert "tracked changes" in upload.notes[0]


def test_a_word_file_names_its_own_parts_and_cannot_draw_in_another_file(bench, tmp_path):
    (private := tmp_path / "private.txt").write_text("swordfish")
    words = 'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    link = '<Relationship Type="http://example.com/{}" Target="{}" TargetMode="{}"/>'.format
    parts = {
        "_rels/.rels": f"<Relationships>{link('officeDocument', '/text/main2.xml', 'Internal')}</Relationships>",
        "text/_rels/main2.xml.rels": "<Relationships>"
        f"{link('header', '../top.xml', 'Internal')}{link('footer', private.as_uri(), 'External')}</Relationships>",
        "text/main2.xml": f'<!DOCTYPE document [<!ENTITY other SYSTEM "{private.as_uri()}">]>'
        f"<document {words}><body><p><r><t>A mooring costs 85 euros. &other;</t></r></p></body></document>",
        "top.xml": f"<hdr {words}><p><r><t>Harbour prices for the summer</t></r></p></hdr>",
    }
    with zipfile.ZipFile(output := BytesIO(), "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)

    bench.upload("a.docx", output.getvalue())

    found = search(bench, "mooring harbour").text
    assert ("85 euros" in found, "for the summer" in found, "swordfish" in found) == (True, True, False)


def test_a_style_need_not_name_its_type(bench):
    content, output = BytesIO(docx("# Boats", "A mooring costs 85 euros.")), BytesIO()
    with zipfile.ZipFile(content) as usual, zipfile.ZipFile(output, "w") as changed:
        for name in usual.namelist():
            changed.writestr(name, usual.read(name).replace(b'w:type="paragraph" ', b""))

    bench.upload("a.docx", output.getvalue())

    assert all(words in search(bench, "mooring").text for words in ("Boats", "85 euros"))


def test_clauses_have_the_numbers_that_word_shows(bench):
    levels = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"), ("lowerRoman", "%4)")]
    numbering = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{way}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for at, (way, text) in enumerate(levels)
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{numbering}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{id}"><w:abstractNumId w:val="0"/>{own}</w:num>' for id, own in ((1, ""), (2, restart))
    )
    numbered = '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
    styles = f'<w:style w:styleId="H"><w:name w:val="heading 1"/>{numbered}</w:style>'
    heading = paragraph("Payment", settings='<w:pStyle w:val="H"/>')
    body = [heading, clause("Due", 1), clause("Late", 1), clause("a", 2), clause("b", 2), clause("c", 3)]
    body += [clause("Ending", 0), clause("Notice", 1), clause("Annex", 0, list=2)]

    text = read(bench, "a.docx", word("".join(body), numbering=numbering, styles=styles))

    assert ", ".join(map(str.strip, text.splitlines())) == (
        "# 1. Payment, 1.1 Due, 1.2 Late, (a) a, (b) b, i) c, 2. Ending, 2.1 Notice, 7. Annex"
    )


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (["It is $500", run("1", RAISED), " for 10", run("6", RAISED)], "It is $500 [note 1] for 10^6"),
        (["It is ", run("40", "<w:strike/>"), "55."], "It is [struck out: 40] 55."),
        (
            ["It is ", run("40", '<w:rStyle w:val="Gone"/>'), run("55.", '<w:strike w:val="0"/>')],
            "It is [struck out: 40] 55.",
        ),
        (["It is 55.", run("Offer 35.", "<w:vanish/>"), run("Or 30.", '<w:color w:val="FFFFFF"/>')], "It is 55."),
        (["Rent", "<w:r><w:tab/></w:r>", "12", "<w:r><w:tab/></w:r>", "950"], "Rent | 12 | 950"),
        (["Dose: ", maths("oMath", fraction("weight", "4"), "+12")], "Dose: weight/4+12"),
        ([maths("oMath", fraction("a+b", "2c"), "x")], "((a+b)/(2c))x"),
        ([maths("oMath", "2", fraction("1", "2"))], "2 1/2"),
        (
            [maths("oMath", maths("rad", maths("e", maths("sSup", maths("e", "x"), maths("sup", "n+1")))))],
            "sqrt(x^(n+1) )",
        ),
    ],
)
def test_how_text_is_set_is_part_of_what_it_says(bench, runs, text):
    styles = '<w:style w:styleId="Gone"><w:basedOn w:val="Old"/></w:style>'
    styles += '<w:style w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>'

    assert read(bench, "a.docx", word(paragraph(*runs), styles=styles)) == text


def test_a_table_keeps_merged_cells_and_figures_on_lines_of_their_own(bench):
    down, across, bold = '<w:vMerge w:val="restart"/>', '<w:gridSpan w:val="2"/>', "<w:b/>"
    rows = [
        [(paragraph(run("Grade", bold)), down), (paragraph(run("Cap", bold)), across)],
        [("", "<w:vMerge/>"), paragraph(run("Hotel", bold)), paragraph(run("Meals", bold))],
        [("Senior", down), ("210", down), "55"],
        [("", "<w:vMerge/>"), ("", "<w:vMerge/>"), paragraph("45") + paragraph("500")],
    ]

    assert read(bench, "a.docx", word(word_table(rows))).splitlines() == [
        "| Grade | Cap Hotel | Cap Meals |",
        "| --- | --- | --- |",
        "| Senior | 210 | 55 |",
        "| Senior | 210 (same cell as above) | 45; 500 |",
    ]


def test_labels_and_values_have_no_header(bench):
    rows = [["Tenant", "Mara Quill", "Landlord", "Oak Homes"], ["Rent", "950", "Deposit", "1900"]]

    assert read(bench, "a.docx", word(word_table(rows))) == (
        "| Tenant | Mara Quill | Landlord | Oak Homes |\n| Rent | 950 | Deposit | 1900 |"
    )


def test_a_small_file_that_unpacks_to_a_huge_one_is_refused(bench):
    with zipfile.ZipFile(output := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(41):
            archive.writestr(f"word/{number}.xml", bytes(10_000_000))

    with pytest.raises(UserError, match="unpacks to over 400 MB"):
        bench.upload("a.docx", output.getvalue())


def test_slides_are_pages_with_their_tables_charts_and_notes(bench):
    from pptx import Presentation
    from pptx.chart.data import CategoryChartData
    from pptx.enum.chart import XL_CHART_TYPE

    deck, place = Presentation(), (500_000, 2_000_000, 6_000_000, 2_000_000)
    prices, hidden, shares = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(3))
    for slide, title in ((prices, "Prices"), (hidden, "Old prices"), (shares, "Shares")):
        slide.shapes.title.text = title
    hidden.element.set("show", "0")
    table = prices.shapes.add_table(3, 2, *place).table
    for cell, text in zip(table.iter_cells(), ["Grade", "Cap", "Senior", "210", "", "180"], strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    prices.notes_slide.notes_text_frame.text = "Say that these include tax."
    data = CategoryChartData(number_format="0%")
    data.categories = ["Oslo", "Rome"]
    data.add_series("Share", [0.25, 0.75])
    shares.shapes.add_chart(XL_CHART_TYPE.PIE, *place, data)
    shares.shapes.add_picture(BytesIO(picture()), 500_000, 4_500_000)
    deck.save(output := BytesIO())

    text = read(bench, "a.pptx", output.getvalue())

    assert "# Prices\n| Grade | Cap |\n| --- | --- |\n| Senior | 210 |\n| Senior | 180 |\nSpeaker's notes: Say" in text
    assert "| Oslo | 25% |\n| Rome | 75% |\n[A picture, not read" in text
    assert ("Old prices" in text, "Hidden slides were left out: 2." in text) == (False, True)
    assert search(bench, "Rome").sources[0].title == "a.pptx, page 3"
