"""The currencies, measures and scale words that change what a number means."""

import re
import unicodedata

Unit = frozenset[str]
"""All that a sign or a word may stand for. Two units agree if they share a meaning."""

_DOLLARS = "USD CAD AUD NZD SGD HKD MXN"
_CURRENCIES = {
    _DOLLARS: "$, dollar, dollars, bucks",
    "USD": "us$, us dollars, u.s. dollars",
    "CAD": "c$, ca$, canadian dollars",
    "AUD": "a$, au$, australian dollars",
    "NZD": "nz$",
    "HKD": "hk$",
    "SGD": "s$",
    "BRL": "r$, reais",
    "MXN": "mx$, peso, pesos",
    "EUR": "€, euro, euros",
    "GBP": "£",
    "JPY CNY": "¥",
    "JPY": "yen, 円",
    "CNY": "yuan, rmb, 元",
    "INR": "₹, rupee, rupees",
    "RUB": "₽, roubles, rubles",
    "KRW": "₩",
    "CHF": "franc, francs",
    "PLN": "zł",
    "SEK NOK DKK": "kr, kronor, kroner",
    "CZK": "kč",
    "ILS": "₪, shekels",
    "UAH": "₴",
    "THB": "฿, baht",
    "VND": "₫",
    "NGN": "₦",
    "ZAR": "rand",
    "HUF": "forint",
    "AED": "dirhams",
    "lira": "₺, lira",
}
_MEASURES = {
    "%": "%, percent, per cent, pct, prozent",
    "points": "percentage point, percentage points, pp",
    "‰": "‰, per mille",
    "bps": "basis points, bps",
    "cent": "¢, cent, cents, pence",
    "GBP lb": "pound, pounds",
    "lb": "lb, lbs",
    "oz": "oz, ounce, ounces",
    "mg": "mg, milligrams",
    "g": "g, gram, grams",
    "kg": "kg, kilo, kilos, kilogram, kilograms",
    "t": "ton, tons, tonne, tonnes",
    "mm": "mm, millimetres, millimeters",
    "cm": "cm, centimetres, centimeters",
    "m": "m, metre, metres, meter, meters",
    "km": "km, kilometre, kilometres, kilometer, kilometers",
    "inch": "inch, inches",
    "ft": "ft, foot, feet",
    "yd": "yard, yards",
    "mile": "mi, mile, miles",
    "mph": "mph, miles per hour",
    "km/h": "km/h, kph, km per hour",
    "ml": "ml, millilitres, milliliters",
    "l": "l, litre, litres, liter, liters",
    "gallon": "gallon, gallons",
    "s": "sec, secs, second, seconds",
    "min": "min, mins, minute, minutes",
    "h": "h, hr, hrs, hour, hours",
    "day": "day, days",
    "week": "week, weeks",
    "month": "month, months",
    "year": "yr, yrs, year, years",
    "°C": "°c, ° c, celsius, degrees celsius, degrees c",
    "°F": "°f, ° f, fahrenheit, degrees fahrenheit, degrees f",
    "°C °F °": "°, degree, degrees",
    "KB": "kb",
    "MB": "mb",
    "GB": "gb",
    "TB": "tb",
}
SCALES = {
    name: 10**power
    for power, names in {
        2: "hundred",
        3: "thousand k 千",
        4: "万",
        5: "lakh",
        6: "million millions mil mn mio mln millionen",
        7: "crore",
        8: "亿 億",
        9: "billion billions bn mrd milliarden",
        12: "trillion tn",
    }.items()
    for name in names.split()
} | {"dozen": 12}


def _by_spelling(table: dict[str, str]) -> dict[str, Unit]:
    return {name: frozenset(meanings.split()) for meanings, names in table.items() for name in names.split(", ")}


_CODES = {code.lower(): frozenset([code]) for codes in _CURRENCIES for code in codes.split()}
UNITS = _by_spelling(_CURRENCIES) | _CODES | _by_spelling(_MEASURES)
MONEY: Unit = frozenset().union(*_CODES.values())
PERCENT, CENT = UNITS["%"], UNITS["cent"]
# Those that can stand before a number.
SIGNS = [*_CODES, *(name for name in _by_spelling(_CURRENCIES) if unicodedata.category(name[-1]) == "Sc")]


def any_of(names: list[str]) -> str:
    """A pattern that takes the longest, and never the start of a longer word."""
    ordered = sorted(names, key=len, reverse=True)
    return "|".join(re.escape(name) + (r"(?![a-zà-ÿ\d])" if re.search("[a-z]$", name) else "") for name in ordered)
