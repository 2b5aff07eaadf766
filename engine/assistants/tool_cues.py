"""A small model chooses tools loosely, so the words of an English sentence have a say too."""

import re
from collections.abc import Sequence

_NAMED_BY = {
    "search_docs": r"pdfs?|handbooks?|manuals?|documents?|polic(y|ies)|contracts?|guides?|guidelines|faqs?",
    "run_sql": r"spreadsheets?|csv|excel|workbooks?|database",
    "chart": r"charts?|graphs?|plots?",
    "fetch_page": r"links?|urls?|web ?pages?",
    "wikipedia": r"wikipedia",
    "weather": r"weather",
}
_HINTED_BY = {
    "python": r"python|code|script|program|simulat",
    "files": r"save|download|file",
    "wikipedia": r"wiki|encyclop|fact|histor|research|knowledge|biograph",
    "web_search": r"web|online|internet|news|latest|current|research|search",
    "fetch_page": r"link|url|page|site|web|online|address",
    "weather": r"weather|rain|snow|forecast|temperature|wind|sun|frost|storm",
}
"""These reach outside, write or run code, so they are not added unless something asks for them."""
_ENGLISH = re.compile(r"(?i)\b(the|and|our|from|with|into|that|for|my|any)\b")


def corrected(chosen: Sequence[str], sentence: str) -> list[str]:
    if not _ENGLISH.search(sentence):
        return list(chosen)
    kept = [name for name in chosen if re.search(rf"(?i)\b({_HINTED_BY.get(name, '')})", sentence)]
    named = [name for name, words in _NAMED_BY.items() if re.search(rf"(?i)\b({words})\b", sentence)]
    return list(dict.fromkeys([*kept, *named]))
