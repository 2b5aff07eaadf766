"""Small files of each kind that people upload, made on the spot."""

import sqlite3
from contextlib import closing
from io import BytesIO

PICTURE = ()


def imported(workspace, content):
    return workspace.transfer.imported(BytesIO(content)).agent


def picture():
    from PIL import Image

    Image.radial_gradient("L").save(output := BytesIO(), "PNG")
    return output.getvalue()


def pdf(*pages, password=None):
    """Each page is a list of lines. One that starts with # is a heading, in larger type. Or it is `PICTURE`."""
    from reportlab.lib.utils import ImageReader
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(output := BytesIO(), encrypt=password)
    for lines in pages:
        if lines is PICTURE:
            canvas.drawImage(ImageReader(BytesIO(picture())), 0, 0, 595, 842)
        for number, line in enumerate(lines):
            canvas.setFont("Helvetica", 18 if line.startswith("#") else 11)
            canvas.drawString(50, 780 - 24 * number, line.lstrip("# "))
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def docx(*parts):
    """Each part is a paragraph, a # heading, a table's rows, or a paragraph's XML."""
    import docx
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    document = docx.Document()
    for part in parts:
        if isinstance(part, list):
            table = document.add_table(0, len(part[0]))
            for values in part:
                for cell, value in zip(table.add_row().cells, values, strict=True):
                    cell.text = value
        elif part.startswith("<"):
            document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w')}>{part}</w:p>"))
        elif part.startswith("#"):
            document.add_heading(part.lstrip("# "))
        else:
            document.add_paragraph(part)
    document.save(output := BytesIO())
    return output.getvalue()


def xlsx(merged=(), **sheets):
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(output := BytesIO())
    return output.getvalue()


def sqlite(script):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(script)
        return database.serialize()
