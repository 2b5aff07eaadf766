"""Makes the sample shop database, the same every time: python -m scripts.make_shop"""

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


def main() -> None:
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
    main()
