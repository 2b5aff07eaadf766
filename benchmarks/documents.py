"""Reading large PDFs, beside an earlier commit: python -m benchmarks.documents [--quick]

One file is prose under headings, about 500 words a page. The other has a ruled table of 45 rows and 6 columns on each
page. Each reading is a process of its own, and counts the CPU time from the upload to the file being searchable by
keywords, that of child processes included. The best of three is given, or at 5,000 pages a single one.
"""

import random
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

from benchmarks.baseline import BASELINE, PROJECT, check_out_baseline

# It runs in either checkout, so it uses only what both have. The earlier one needs pypdf.
READ = """
import sys, psutil
from pathlib import Path
from tempfile import TemporaryDirectory
from engine.workspace import Workspace
from tests.support.bench import Bench
from tool_library import TOOLS

def cpu():
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:4]) for process in family)

with TemporaryDirectory(ignore_cleanup_errors=True) as home:
    bench, content = Bench(Workspace(TOOLS, Path(home))), Path(sys.argv[1]).read_bytes()
    began = cpu()
    bench.upload("report.pdf", content)
    print(cpu() - began)
    assert bench.call("search_docs", query="Page" + sys.argv[2]).sources[0].page == int(sys.argv[2])
"""


def main(sizes):
    with tempfile.TemporaryDirectory() as folder:
        before, path = check_out_baseline(folder), Path(folder) / "report.pdf"
        for page in (prose, table):
            for pages in sizes:
                write(path, page, pages)
                goes = range(3 if pages < 5_000 else 1)
                runs = [[cpu_to_read(tree, path, pages) for tree in (before, PROJECT)] for _ in goes]
                old, new = map(min, zip(*runs, strict=True))
                ratio = f"{new / old:.1f} times the {old:.1f} s of {BASELINE}"
                print(f"{page.__name__}, {pages:,} pages: {new:.1f} s, {ratio}", flush=True)


def cpu_to_read(tree, path, pages):
    return float(subprocess.check_output([sys.executable, "-c", READ, path, str(pages)], cwd=tree))


def write(path, page, pages):
    canvas, draw = Canvas(str(path)), random.Random(0)
    words = ["".join(draw.choices("etaoinshrdlucmfwyp", k=draw.randint(2, 9))) for _ in range(5_000)]
    for number in range(1, pages + 1):
        canvas.setFont("Helvetica-Bold", 15)
        canvas.drawString(50, 790, f"Page{number} {draw.choice(words)}")
        canvas.setFont("Helvetica", 10)
        page(canvas, draw, words)
        canvas.showPage()
    canvas.save()


def prose(canvas, draw, words):
    paragraphs = (textwrap.wrap(f"{' '.join(draw.choices(words, k=100)).capitalize()}.", 100) for _ in range(5))
    for row, line in enumerate(line for lines in paragraphs for line in (*lines, "")):
        canvas.drawString(50, 760 - 14 * row, line)


def table(canvas, draw, words):
    canvas.grid(range(50, 561, 85), range(770, 49, -16))
    for row in range(45):
        figures = (f"{draw.randrange(10**6):,}" if row else draw.choice(words) for _ in range(4))
        for column, cell in enumerate([*draw.choices(words, k=2), *figures]):
            canvas.drawString(54 + 85 * column, 758 - 16 * row, cell)


if __name__ == "__main__":
    main([500] if "--quick" in sys.argv else [500, 5_000])
