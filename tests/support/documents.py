"""Documents that are laid out in a chosen way, and what the model gets of one."""

import zipfile
from io import BytesIO

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
M = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'


def read(bench, name, content):
    """All of it, through the Files tool."""
    bench.upload(name, content)
    observation = bench.call("read_file", path=name)
    assert observation.ok, observation.text
    return observation.text


def lines_of(rows):
    return ["|" + "".join(f" {cell} |" if cell else " |" for cell in row) for row in rows]


def drawn(*pages, **options):
    """Each page is a function of the canvas."""
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(output := BytesIO(), **options)
    for page in pages:
        canvas.setFont("Helvetica", 11)
        page(canvas)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def flowed(*parts):
    """Each part is a paragraph's markup, or one of ReportLab's flowables."""
    from reportlab.platypus import Paragraph, SimpleDocTemplate

    story = [Paragraph(part) if isinstance(part, str) else part for part in parts]
    SimpleDocTemplate(output := BytesIO(), pagesize=(842, 595)).build(story)
    return output.getvalue()


def word(body, **parts):
    """From its body's XML, and that of other parts such as `numbering`."""

    def links(**targets):
        each = (f'<Relationship Id="{kind}" Type="x/{kind}" Target="{path}"/>' for kind, path in targets.items())
        return f"<Relationships>{''.join(each)}</Relationships>"

    with zipfile.ZipFile(output := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", links(officeDocument="word/document.xml"))
        archive.writestr("word/_rels/document.xml.rels", links(**{kind: f"{kind}.xml" for kind in parts}))
        archive.writestr("word/document.xml", f"<w:document {W} {M}><w:body>{body}</w:body></w:document>")
        for kind, xml in parts.items():
            archive.writestr(f"word/{kind}.xml", f"<w:{kind} {W}>{xml}</w:{kind}>")
    return output.getvalue()


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{''.join(part if part[:1] == '<' else run(part) for part in runs)}</w:p>"


def word_table(rows):
    """A cell is its text, or its text and its settings."""

    def cell(text, settings=""):
        return f"<w:tc><w:tcPr>{settings}</w:tcPr>{text if text[:1] == '<' else paragraph(text)}</w:tc>"

    each = ("".join(cell(own) if isinstance(own, str) else cell(*own) for own in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in each)}</w:tbl>"
