"""What the words in a cell say about its row or its column. They are hints, and figures have the last word."""

import re
import unicodedata


def _folded(text: str) -> str:
    return (
        text.lower() if text.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))
    )


def _words(text: str) -> frozenset[str]:
    return frozenset(_folded(text).split())


_TOTALS = _words("""
    total totals subtotal subtotals grandtotal tot ttl sum sums overall combined altogether aggregate Σ ∑
    totale totali subtotale totales totais totaux totaal totalt totalen totalsum somme somma soma
    suma summa summe summen sumă som delsumma delsum gesamt insgesamt zusammen ergebnis teilergebnis
    ensemble cumul ialt sammenlagt samtals alls
    yhteensä kaikkiaan välisumma kokku kopā viso razem ogółem łącznie celkem součet mezisoučet spolu celkom súčet
    összesen összeg mindösszesen részösszeg végösszeg ukupno skupaj svega gjithsej toplam toplamı cəmi jami jumlah
    jumla kabuuan tổng cyfanswm iomlán guztira σύνολο σύνολα υποσύνολο άθροισμα итого итог итоги подытог всего сумма
    всього усього разом підсумок усяго общо всичко укупно вкупно барлығы жиыны нийт სულ ჯამი ընդամենը
    المجموع مجموع الإجمالي إجمالي جمع کل סהכ סך סיכום कुल योग মোট மொத்தம் మొత్తం एकूण કુલ ድምር
""")
# These languages put no spaces between words.
_UNSPACED_TOTAL = re.compile(
    "[合总總総小共累][计計]|[总總総][额額和数數]|汇总|匯總|集計|(?m:^[计計계]$)|[합총소누]계|총합|총액|รวม|សរុប"
)
_TOTAL_PHRASE = re.compile(r"\bi alt\b|^(?:all|alle|tous|toutes|todos|todas|tutti|все)\b(?: \w+)?$")
_IN_COMPOUNDS = ("gesamt", "totaal", "summe", "summa")
_HINTS = _TOTALS | _words("alt all alle tous toutes todos todas tutti все")
_AVERAGES = _words("""
    average averages avg mean durchschnitt mittelwert moyenne promedio media média gemiddelde średnia среднее 平均 평균
""")
_CODES = _words("""
    id ids code codes zip zipcode postcode postal plz sku isbn ean upc gtin barcode phone tel telephone mobile fax
    no nr ref reference account acct part serial version pin código код артикул номер индекс 编号 代码 邮编
""")
_GROUPS = _words("""
    year yr fy quarter month week day period order invoice group class grade room floor level team batch round number
    jahr monat année mois año mes ano anno jaar rok год месяц 年 年份 年度 月
""")
_DATES = _words("date day datum fecha data дата 日期 日付 born dob")
_DURATIONS = _words("""
    duration hours hrs worked elapsed spent overtime dauer stunden arbeitszeit überstunden durée heures duración duração
    horas durata uren duur timmar godziny длительность продолжительность часы 时长 工时 工数 勤務時間 労働時間 残業時間
""")
_MOMENTS = _words("start end from to until at opening closing")
_AMOUNTS = _words("total sum amount value cost costs price fee balance qty quantity count of per sales revenue")
_PLACEHOLDER = re.compile(r"tb[acd]|pending|unknown|missing|not \w+|no data|nil|n\.?/?[adk]\.?|x+|[?.…*:]+|#.+", re.I)
_NOTE = re.compile(
    r"[*†‡§¹²³⁴-⁹※]|[(\[]\w[)\]]\s|\w[)/]\s|©|(?:(?:foot)?notes?|n\.?b\.?|(?:data )?sources?|quellen?|hinweise?"
    r"|anmerkung(?:en)?|remarques?|notas?|fuentes?|fonte|bron|примечани[ея]|источник|注|备注|来源|出典)\s*(?:\d*\s*[:：.]|$)",
    re.IGNORECASE,
)
_MOST_WORDS = 6


def _tokens(text: str) -> list[str]:
    return re.findall(r"[^\s!-@\[-`{-~：（）†‡–—]+", _folded(re.sub('["״]', "", text)))


def may_hold_total(text: str) -> bool:
    """A quick test of many labels at once, with a line for each."""
    is_unspaced = not text.isascii() and _UNSPACED_TOTAL.search(re.sub("[ \u3000]", "", text))
    has_compound = any(part in text.lower() for part in _IN_COMPOUNDS)
    return bool(is_unspaced or has_compound or not _HINTS.isdisjoint(_tokens(text)))


def is_total(label: str) -> bool:
    words = _tokens(label)
    if len(words) > _MOST_WORDS:
        return words[0] in _TOTALS
    is_phrase = _TOTAL_PHRASE.search(" ".join(words)) or _UNSPACED_TOTAL.search(re.sub(r"\s", "", label))
    is_compound = any(word.startswith(_IN_COMPOUNDS[:2]) or word.endswith(_IN_COMPOUNDS) for word in words)
    return bool(is_phrase or is_compound or not _TOTALS.isdisjoint(words))


def is_bare_total(label: str) -> bool:
    """It does not say what it is the total of, and could as well be a name."""
    return len(words := _tokens(label)) == 1 and not words[0].startswith(("sub", "zwischen")) and words[0] in _TOTALS


def is_only_total(label: str) -> bool:
    """It has no word but those for a total, as Grand total has and the title Total Eclipse has not."""
    return all(word in ("grand", "sub") or is_total(word) for word in _tokens(label))


def is_average(label: str) -> bool:
    return len(words := _tokens(label)) <= 3 and not _AVERAGES.isdisjoint(words)


def names_codes(name: str) -> bool:
    words = _tokens(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    is_numbering = len(words) > 1 and words[-1] == "number"
    return bool(words) and _AMOUNTS.isdisjoint(words) and (words[-1] in _CODES or is_numbering)


def names_groups(name: str) -> bool:
    """Whether the numbers in a column of this name are labels, as years are, and not amounts."""
    words = _tokens(name)
    return names_codes(name) or (bool(words) and words[-1] in _GROUPS and _AMOUNTS.isdisjoint(words))


def names_dates(name: str) -> bool:
    return not _DATES.isdisjoint(_tokens(name))


def names_durations(name: str) -> bool:
    words = _tokens(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    return not _DURATIONS.isdisjoint(words) and _MOMENTS.isdisjoint(words)


def is_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(text))


def is_note(text: str) -> bool:
    return bool(_NOTE.match(text))
