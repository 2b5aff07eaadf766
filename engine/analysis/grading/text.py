"""Taking the markup and the citations out of an answer."""

import re
import unicodedata

_SPELLINGS = str.maketrans(
    dict.fromkeys("−–‒‐‑﹣", "-")
    | dict.fromkeys("‘’", "'")
    | {"⁄": "/", "。": ".", "、": ",", "\u200b": "", "\xad": ""}
)
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_MARKUP = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"~~[^~\n]{1,500}~~", " "),
        (r"\\boxed\{", " answer: {"),
        (r"\\d?frac\{(\d{1,20})\}\{(\d{1,20})\}", r"\1/\2"),
        (r"\{,\}", ","),
        (r"\\(?:times|cdot)", "×"),
        (r"\^\{(-?\d{1,3})\}", r"^\1"),
        (r"\\(?:text|mathrm|mathbf|textbf)\b|\\[()\[\],;!]|\\(?=[$%])|\*\*|__|`", ""),
        (r"(?<![\w*])[*_]([^*_\s][^*_\n]{0,80})(?<! )[*_](?![\w*])", r"\1"),
        (r"(?<=\d)(?=[¼-¾⅐-⅞])", " "),
        (rf"(?<=[^\W\d]{{3}})(?<![{_RAISED}])[{_RAISED}]+|(?<=[.,%])[{_RAISED}]+", ""),  # A footnote's mark.
        (rf"([$€£][\d,.]{{1,20}})[{_RAISED}]+", r"\1"),
        (rf"(?<=\d)(?=[{_RAISED}])", "^"),
    )
]
_NUMBERED = r"\.? ?\d{1,5}(?:\.\d{1,3}){0,4}(?:(?:-| and )\d{1,5})?(?!\d|[.,]\d)"
_PARTS = "pages?|pp?(?=[. ])|pg|sections?|chapter|clause|slide|paragraph|footnote|step|seite"
_LESSER_PARTS = "table|figure|fig|rows?|lines?|note|article|source|passage|sheet|item|doc|document|ref"
_FILE = r"(?<![\w.-])[\w.-]{1,80}\.(?:pdf|docx?|xlsx?|ods|csv|tsv|txt|md|html?|pptx?|json)\b"
_CITATION = re.compile(
    rf"https?://[^\s)]{{1,500}}|{_FILE}|(?:\b(?:{_PARTS})|§){_NUMBERED}"
    rf"|(?:(?<=[(\[])|(?<=\bsee )|(?<=\bin )|(?<=, ))(?:{_LESSER_PARTS}){_NUMBERED}"
    r"|(?<=\S)(?<!\bis)(?<![:=])(?<!finish) ?\[\^?\d{1,3}(?:[,-] ?\d{1,3}){0,9}\]|【[^】]{1,80}】"
    r"|(?:^|(?<=\. )|(?<=\())(?:sources?|references?):[^\n)]{0,300}"
    r"|(?-i:\([A-Z][a-z]{1,30}(?: et al\.)?, \d{4}\))|^\[\d{1,3}\](?=:? \w)",
    re.I | re.M,
)
_LIST_NUMBER = re.compile(r"^\d{1,2}[.)] (?=\S)", re.M)


def plain(text: str) -> str:
    for pattern, replacement in _MARKUP:
        text = pattern.sub(replacement, text)
    text = unicodedata.normalize("NFKC", text).translate(_SPELLINGS)
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def has_citation(text: str) -> bool:
    return bool(_CITATION.search(text))


def without_citations(text: str) -> str:
    """The numbers of a numbered list go too."""
    if len(_LIST_NUMBER.findall(text)) > 1:
        text = _LIST_NUMBER.sub("", text)
    return _CITATION.sub(" ", text)
