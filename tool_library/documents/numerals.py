"""The ways in which a list counts."""

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9}
_ROMAN |= {"v": 5, "iv": 4, "i": 1}
_ALPHABETS = {"a": "abcdefghijklmnopqrstuvwxyz", "а": "абвгдежзиклмнопрстуфхцчшщыэюя"}
_CHINESE = " 一二三四五六七八九"


def numeral(number: int, first: str) -> str:
    """`first` is how this way of counting writes one: 1, 01, a, A, i, I, а, А or 一."""
    if first.isupper():
        return numeral(number, first.lower()).upper()
    if first in _ALPHABETS and 0 < number < 1000:
        times, place = divmod(number - 1, len(_ALPHABETS[first]))
        return _ALPHABETS[first][place] * (times + 1)
    if first == "i" and 0 < number < 4000:
        written = ""
        for letters, value in _ROMAN.items():
            times, number = divmod(number, value)
            written += letters * times
        return written
    if first == "一" and 0 < number < 100:
        tens, ones = divmod(number, 10)
        return f"{_CHINESE[tens] * (tens > 1)}{'十' * bool(tens)}{_CHINESE[ones]}".strip()
    return f"{number:02}" if first == "01" else str(number)
