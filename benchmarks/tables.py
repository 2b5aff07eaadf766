"""Loading large tables, beside an earlier commit: python -m benchmarks.tables [--quick]

Eight columns: an id, a date, a zero-padded code, two of text, a count, a price and a note. The "European" file has
semicolons, decimal commas and day-first dates. The workbook has typed cells, formats for its dates, codes and prices,
and a row of totals. Each load is a process of its own, and counts the CPU time from the upload to the table being
ready, that of child processes included. The best of three is given, or at a million rows a single one.
"""

import random
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

from benchmarks.baseline import BASELINE, PROJECT, check_out_baseline

NAMES = ["id", "day", "code", "town", "customer", "count", "price", "note"]

# It runs in either checkout, so it uses only what both have.
LOAD = """
import sys, psutil
from pathlib import Path
from tempfile import TemporaryDirectory
from engine.workspace import Workspace
from tests.support.bench import Bench
from tool_library import TOOLS

def cpu():
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:4]) for process in family)

path = Path(sys.argv[1])
with TemporaryDirectory(ignore_cleanup_errors=True) as home:
    bench, content = Bench(Workspace(TOOLS, Path(home))), path.read_bytes()
    began = cpu()
    bench.upload(path.name, content)
    print(cpu() - began)
    found = bench.rows("SELECT count(*), sum(typeof(price) = 'real' AND date(day) NOT NULL) FROM orders")
    assert found == [[int(sys.argv[2])] * 2], found
"""


def main(sizes):
    with tempfile.TemporaryDirectory() as folder:
        before = check_out_baseline(folder)
        for style in ("workbook", "plain", "European"):
            for rows in sizes:
                path = Path(folder) / ("orders.xlsx" if style == "workbook" else "orders.csv")
                write_workbook(path, rows) if style == "workbook" else write_csv(path, rows, style == "European")
                runs = [
                    [cpu_to_load(tree, path, rows) for tree in (before, PROJECT)] for _ in range(3 if rows < 1e6 else 1)
                ]
                old, new = map(min, zip(*runs, strict=True))
                print(
                    f"{style}, {rows:,} rows: {new:.1f} s, {new / old:.2f} times the {old:.1f} s of {BASELINE}",
                    flush=True,
                )


def cpu_to_load(tree, path, rows):
    return float(subprocess.check_output([sys.executable, "-c", LOAD, path, str(rows)], cwd=tree))


def orders(rows):
    draw = random.Random(0)
    for number in range(rows):
        day, town = date(2020, 1, 1) + timedelta(draw.randrange(2_000)), draw.choice(["Oslo", "Москва", "北京"])
        customer, note = f"Customer {draw.randrange(10**6)}", f"Gate {draw.randrange(99)}, ring twice"
        yield (
            number,
            day,
            draw.randrange(10**5),
            town,
            customer,
            draw.randrange(50),
            draw.randrange(500_000) / 100,
            note,
        )


def write_csv(path, rows, european):
    separator = ";" if european else ","
    with path.open("w", encoding="utf-8") as file:
        print(*NAMES, sep=separator, file=file)
        for number, day, code, town, customer, count, price, note in orders(rows):
            day, price = (f"{day:%d.%m.%Y}", f"{price:.2f}".replace(".", ",")) if european else (day, f"{price:.2f}")
            print(number, day, f"{code:06}", town, customer, count, price, f'"{note}"', sep=separator, file=file)


def write_workbook(path, rows):
    import xlsxwriter

    with xlsxwriter.Workbook(path) as book:
        sheet, counts, prices = book.add_worksheet(), 0, 0
        for column, code in {1: "d mmm yyyy", 2: "000000", 6: '"$"#,##0.00'}.items():
            sheet.set_column(column, column, 12, book.add_format({"num_format": code}))
        sheet.write_row(0, 0, NAMES)
        for row, order in enumerate(orders(rows), 1):
            sheet.write_row(row, 0, order)
            counts, prices = counts + order[5], prices + order[6]
        sheet.write_row(rows + 1, 0, ["Total", None, None, None, None, counts, round(prices, 2)])


if __name__ == "__main__":
    main([100_000] if "--quick" in sys.argv else [100_000, 1_000_000])
