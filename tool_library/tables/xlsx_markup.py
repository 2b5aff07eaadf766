"""What calamine leaves out of an XLSX sheet. Patterns find it, since parsing every cell takes five times as long."""

import html
import posixpath
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import IO, Any

from lxml import etree

from engine.tool import StoredFile
from tool_library.tables.formulas import column_number, summarises
from tool_library.tables.number_formats import BUILT_IN
from tool_library.tables.sheet import MOST_COLUMNS, Markup, check_size
from tool_library.tables.values import raised

_PLACE = rb'<c(?=[^>]*? r="([A-Z]{1,7})(\d{1,12})")'
_FILLED = re.compile(rb'<c [^>]*?\br="([A-Z]{1,7})(\d{1,12})"[^>]*+(?<!/)>')
_ERROR = re.compile(_PLACE + rb'[^>]* t="e"[^>]*>(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)?<v>([^<]*)')
_FORMULA = re.compile(_PLACE + rb"[^>]*+><f\b([^>]*+)(?<!/)>([^<]*)")
_NO_RESULT = re.compile(rb'<c (?![^>]*t="str")[^>]*+><f\b(?:[^>]*/>|[^>]*>[^<]*</f>)(?:</c>|<v ?/>|<v></v>)')
_SHARED = re.compile(_PLACE + rb'[^>]* t="s"[^>]*><v>(\d+)')
_INLINE = re.compile(_PLACE + rb"[^>]*+>(<is>.*?</is>)", re.DOTALL)
_HIDDEN_ROW = re.compile(rb'<row(?=[^>]* (?:hidden="(?:1|true)"|ht="0"))[^>]*? r="(\d+)"')
_HIDDEN_COLUMNS = re.compile(rb'<col(?=[^>]* (?:hidden="(?:1|true)"|width="0"))(?=[^>]* min="(\d+))[^>]* max="(\d+)')
_FILLED_DOWN = re.compile(rb'ref="[A-Z]+(\d+):[A-Z]+(?!\1")')
_PARSER = etree.XMLParser(resolve_entities=False, huge_tree=True, recover=True)
_column = lru_cache(maxsize=4096)(lambda letters: column_number(letters.decode()))


def xlsx_markup(file: StoredFile, wants: Callable[[str], bool]) -> dict[str, Markup]:
    """By the name of each sheet. `wants` says which number formats are worth finding."""
    with zipfile.ZipFile(file.path) as archive:
        names = {name.lower().replace("\\", "/"): name for name in archive.namelist()}

        def part(path: str) -> bytes:
            return archive.read(names[path]) if path in names else b"<missing/>"

        links = {link.get("Id"): link.get("Target") for link in _parsed(part("xl/_rels/workbook.xml.rels"))}
        styles = {number: code for number, code in _styles(_parsed(part("xl/styles.xml"))) if wants(code)}
        strings, sheets = _raised_strings(part("xl/sharedstrings.xml")), {}
        for sheet in _parsed(part("xl/workbook.xml")).iterfind(".//{*}sheet"):
            link = next((value for key, value in sheet.items() if key.endswith("}id")), "")
            path = posixpath.normpath(posixpath.join("/xl", links.get(link, ""))).lstrip("/").lower()
            if path in names:
                with archive.open(names[path]) as content:
                    sheets[sheet.get("name")] = _sheet(file.name, content, styles, strings)
    return sheets


def _parsed(xml: bytes) -> Any:
    return etree.fromstring(xml, _PARSER)


def _styles(root: Any) -> Iterator[tuple[bytes, str]]:
    own = {int(each.get("numFmtId")): each.get("formatCode", "") for each in root.iterfind("{*}numFmts/{*}numFmt")}
    for number, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        code = own.get(key := int(style.get("numFmtId", 0))) or BUILT_IN.get(key, "General")
        if code.lower() != "general":
            yield b"%d" % number, code


def _raised_strings(xml: bytes) -> dict[int, str]:
    strings = _parsed(xml).iterfind("{*}si") if b"superscript" in xml else ()
    return {number: text for number, string in enumerate(strings) if (text := _with_raised(string))}


def _with_raised(string: Any) -> str:
    """Nothing for a string that has no raised part."""
    runs = [
        (run.findtext("{*}t", ""), run.find("{*}rPr/{*}vertAlign[@val='superscript']") is not None)
        for run in string.iterfind("{*}r")
    ]
    return "".join(raised(text) if is_up else text for text, is_up in runs) * any(is_up for _, is_up in runs)


def _sheet(name: str, content: IO[bytes], styles: dict[bytes, str], strings: dict[int, str]) -> Markup:
    markup, height, width = Markup(), 0, 0
    styled = re.compile(rb'<c(?=[^>]*? s="(%b)")[^>]*? r="([A-Z]+)(\d+)"[^>]*+(?<!/)>' % b"|".join(styles))
    for xml in _pieces(content):
        if cells := _FILLED.findall(xml):
            all_letters, numbers = map(set, zip(*cells, strict=True))
            height, width = max(height, *map(int, numbers)), max(width, 1 + max(map(_column, all_letters)))
            check_size(name, height, width)
        for style, letters, row in styled.findall(xml) if styles else ():
            markup.formats[_column(letters)][int(row) - 1] = styles[style]
        for letters, row, text in _texts(xml, strings):
            markup.texts[int(row) - 1][_column(letters)] = text
        markup.hidden_rows.update(int(row) - 1 for row in _HIDDEN_ROW.findall(xml))
        for first, last in _HIDDEN_COLUMNS.findall(xml):
            markup.hidden_columns.update(range(int(first) - 1, min(int(last), 20 * MOST_COLUMNS)))
        if b"<f" in xml:
            _read_formulas(xml, markup)
    return markup


def _texts(xml: bytes, strings: dict[int, str]) -> Iterator[tuple[bytes, bytes, str]]:
    for letters, row, error in _ERROR.findall(xml) if b't="e"' in xml else ():
        yield letters, row, error.decode()
    for letters, row, number in _SHARED.findall(xml) if strings else ():
        if int(number) in strings:
            yield letters, row, strings[int(number)]
    for letters, row, string in _INLINE.findall(xml) if b"superscript" in xml else ():
        if b"superscript" in string and (text := _with_raised(_parsed(string))):
            yield letters, row, text


def _read_formulas(xml: bytes, markup: Markup) -> None:
    markup.lacks_results = markup.lacks_results or bool(_NO_RESULT.search(xml))
    for letters, row, attributes, formula in _FORMULA.findall(xml):
        if (formula.count(letters) > 1 or b"[" in formula) and not _FILLED_DOWN.search(attributes):
            is_summary = summarises(html.unescape(formula.decode()), _column(letters))
            if is_summary is not None:
                markup.formula_rows[int(row) - 1] = is_summary or markup.formula_rows.get(int(row) - 1, False)


def _pieces(content: IO[bytes]) -> Iterator[bytes]:
    """Whole rows at a time, written as Excel writes them, so that the patterns can be simple."""
    rest, place = b"", [0, 0]
    while xml := rest + (chunk := content.read(1 << 22)):
        end = xml.rfind(b"row>") + 4 if chunk and b"row>" in xml else len(xml)
        xml, rest = xml[:end], xml[end:]
        if b":row" in xml:
            xml = re.sub(rb"(</?)\w+:", rb"\1", xml)
        if b" r='" in xml:
            xml = re.sub(rb"='([^'<>]*)'", rb'="\1"', xml)
        if re.search(rb">\s+<[cfv]\b", xml[:20_000]):
            xml = re.sub(rb">\s+<(?!/t>)", b"><", xml)
        yield _numbered(xml, place) if re.search(rb"<(?:c|row)\b(?![^>]*? r=)", xml) else xml


def _numbered(xml: bytes, place: list[int]) -> bytes:
    """A row or a cell need not say where it is, and then follows the one before. `place` is the last one seen."""

    def number(tag: re.Match[bytes]) -> bytes:
        given = re.search(rb' r="([A-Z]*)(\d+)"', tag[2])
        if tag[1] == b"row":
            place[:] = int(given[2]) if given else place[0] + 1, 0
        else:
            place[1] = _column(given[1]) + 1 if given else place[1] + 1
        letters, rest = b"", place[1]
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = b"%c%b" % (ord("A") + letter, letters)
        return tag[0] if given else b'<%b r="%b%d"%b' % (tag[1], letters, place[0], tag[2])

    return re.sub(rb"<(c|row)\b([^>]*)", number, xml)
