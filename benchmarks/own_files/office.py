"""Makes PDF, Word and Excel files as an office would."""

from collections.abc import Sequence
from io import BytesIO
from typing import NamedTuple
from xml.sax.saxutils import escape

import docx
import xlsxwriter
from reportlab import platypus
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle, getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas

Table = list[list[str]]
Block = str | Table
"""A paragraph, a heading after "# ", a bullet after "- ", or a table whose first row is its header."""

FICTION = "This firm and its customers are fiction. A language model wrote this file."


class Column(NamedTuple):
    title: str
    format: str = "General"
    has_total: bool = False


class Sheet(NamedTuple):
    name: str
    title: str
    columns: list[Column]
    rows: Sequence[Sequence[object]]


def blocks_of(prose: str) -> list[Block]:
    return [" ".join(block.split()) for block in prose.strip().replace("\n- ", "\n\n- ").split("\n\n")]


def pdf(title: str, blocks: list[Block]) -> bytes:
    styles = getSampleStyleSheet()
    body = ParagraphStyle("body", styles["BodyText"], fontSize=11, leading=16, spaceAfter=6)
    bullet = ParagraphStyle("bullet", body, leftIndent=18, spaceAfter=0)
    heading = ParagraphStyle("heading", styles["Heading2"], keepWithNext=True)
    ruled = [
        ("GRID", (0, 0), (-1, -1), 0.5, "grey"),
        ("BACKGROUND", (0, 0), (-1, 0), "lightgrey"),
        ("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold"),
    ]
    story = [platypus.Paragraph(escape(title), styles["Title"]), platypus.Paragraph(FICTION, styles["Italic"])]
    for block in blocks:
        if isinstance(block, list):
            story.append(platypus.Table(block, style=ruled, repeatRows=1, hAlign="LEFT", spaceAfter=10))
        elif block.startswith("# "):
            story.append(platypus.Paragraph(escape(block[2:]), heading))
        elif block.startswith("- "):
            story.append(platypus.Paragraph(escape(block[2:]), bullet, bulletText="•"))
        else:
            story.append(platypus.Paragraph(escape(block), body))

    def footer(canvas: Canvas, _: object) -> None:
        canvas.setFont("Helvetica", 8)
        canvas.drawString(78, 40, title)
        canvas.drawRightString(A4[0] - 78, 40, f"Page {canvas.getPageNumber()}")

    file = BytesIO()
    template = platypus.SimpleDocTemplate(file, pagesize=A4, title=title, invariant=True)
    template.build(story, onFirstPage=footer, onLaterPages=footer)
    return file.getvalue()


def word(title: str, blocks: list[Block]) -> bytes:
    document = docx.Document()
    document.add_heading(title, 0)
    document.add_paragraph().add_run(FICTION).italic = True
    document.sections[0].footer.paragraphs[0].text = title
    for block in blocks:
        if isinstance(block, list):
            table = document.add_table(len(block), len(block[0]), "Table Grid")
            for number, row in enumerate(block):
                for cell, text in zip(table.rows[number].cells, row, strict=True):
                    cell.paragraphs[0].add_run(text).bold = number == 0
        elif block.startswith("# "):
            document.add_heading(block[2:], 1)
        elif block.startswith("- "):
            document.add_paragraph(block[2:], "List Bullet")
        else:
            document.add_paragraph(block)
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def excel(*sheets: Sheet) -> bytes:
    file = BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for sheet in sheets:
            page = book.add_worksheet(sheet.name)
            page.merge_range(0, 0, 0, len(sheet.columns) - 1, sheet.title, book.add_format({"bold": True, "size": 14}))
            page.write(1, 0, FICTION, book.add_format({"italic": True}))
            page.set_column(0, len(sheet.columns) - 1, 16)
            page.freeze_panes(4, 0)
            header, end = book.add_format({"bold": True, "bg_color": "#DDDDDD"}), 4 + len(sheet.rows)
            for place, column in enumerate(sheet.columns):
                values = [row[place] for row in sheet.rows]
                page.write(3, place, column.title, header)
                page.write_column(4, place, values, book.add_format({"num_format": column.format}))
                if column.has_total:
                    total = book.add_format({"num_format": column.format, "bold": True, "top": 1})
                    cells = xlsxwriter.utility.xl_range(4, place, end - 1, place)
                    page.write(end, 0, "Total", total)
                    page.write_formula(end, place, f"=SUM({cells})", total, round(sum(values), 2))
    return file.getvalue()
