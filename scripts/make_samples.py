"""Makes the samples that are not typed by hand, the same every time: python -m scripts.make_samples"""

import random
import sqlite3
from contextlib import closing
from datetime import date, timedelta

from engine.inventory.collections import SAMPLES

PRODUCTS: dict[str, dict[str, float]] = {
    "Bikes": {"City bike": 549, "Touring bike": 899, "Folding bike": 649, "Child's bike": 229},
    "Parts": {"Tyre": 24.5, "Inner tube": 6.9, "Chain": 19.9, "Saddle": 39},
    "Accessories": {"Helmet": 59, "Lock": 34.9, "Light set": 27.5, "Pannier": 64},
    "Clothing": {"Rain jacket": 89, "Gloves": 22},
}
TOWNS = ["Utrecht", "Utrecht", "Amsterdam", "Leiden", "Delft", "Ghent"]
TABLES = """
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, category TEXT, price REAL, in_stock INTEGER);
CREATE TABLE orders (
    id INTEGER PRIMARY KEY, date TEXT, town TEXT, product_id INTEGER REFERENCES products(id),
    quantity INTEGER, total REAL
);
"""
RECEIPTS = {
    "cafe": [
        ("Canal Street Cafe", ""),
        ("14 March 2026, 12:41", ""),
        ("Soup of the day", "7.50"),
        ("Cheese sandwich", "6.80"),
        ("Fresh orange juice", "4.40"),
        ("Total (EUR)", "18.70"),
        ("Of which VAT at 9%", "1.54"),
    ],
    "hotel": [
        ("Hotel Lindenhof", ""),
        ("Paid on 22 April 2026", ""),
        ("Single room, 2 nights", "218.00"),
        ("Breakfast", "23.00"),
        ("City tax", "6.00"),
        ("Total (EUR)", "247.00"),
    ],
}


def make_sales() -> None:
    draw, usual = random.Random(2), {"Bikes": 700, "Parts": 260, "Accessories": 330, "Clothing": 180, "Repairs": 560}
    rows = [
        f"{day},{day.isocalendar().week},{category},{round(amount * draw.uniform(0.2, 1.8))}"
        for day in (date(2026, 2, 23) + timedelta(number) for number in range(28) if number % 7 < 6)
        for category, amount in usual.items()
    ]
    (SAMPLES / "sample-sales.csv").write_text("\n".join(["date,week,category,amount", *rows, ""]), encoding="utf-8")


def make_receipts() -> None:
    from reportlab.pdfgen.canvas import Canvas

    for name, lines in RECEIPTS.items():
        page = Canvas(str(SAMPLES / f"sample-receipt-{name}.pdf"), (240, 220), invariant=True)
        for number, (words, amount) in enumerate([*lines, ("A sample. The firm is fiction.", "")]):
            page.setFont("Helvetica-Bold" if number == 0 else "Helvetica", 11)
            page.drawString(20, 190 - 22 * number, words)
            page.drawRightString(220, 190 - 22 * number, amount)
        page.save()


def make_shop() -> None:
    path, draw = SAMPLES / "sample-shop.sqlite", random.Random(1)
    path.unlink(missing_ok=True)
    products = [(name, category, price) for category, prices in PRODUCTS.items() for name, price in prices.items()]
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(TABLES)
        for product in products:
            database.execute("INSERT INTO products VALUES (NULL, ?, ?, ?, ?)", (*product, draw.randrange(40)))
        for day in sorted(draw.choices(range(181), k=240)):
            number = draw.randrange(len(products))
            price = products[number][2]
            quantity = 1 if price > 200 else draw.randint(1, 4)
            order = (str(date(2026, 1, 1) + timedelta(day)), draw.choice(TOWNS), number + 1, quantity)
            database.execute("INSERT INTO orders VALUES (NULL, ?, ?, ?, ?, ?)", (*order, round(price * quantity, 2)))


if __name__ == "__main__":
    make_shop()
    make_sales()
    make_receipts()
