"""Picking out the sentences that a task bears on. A small model overlooks them in a page that it has just read."""

import re
from collections import Counter
from collections.abc import Callable

from tool_library.search import languages
from tool_library.search.words import script_of, words

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^\Wa-z])|(?<=[。！？])|\n")
_RARE = 3  # The most sentences that a telling word is in.
_MOST_SENTENCES = 3
_LONGEST_SENTENCE = 300
_CLOSE_TO_BEST = 0.2


def closest_sentences(task: str, text: str) -> list[str]:
    """Each shares two words with the task, and has a rare word that those before it lack."""
    parts = (part.strip("- ") for part in _SENTENCE_END.split(text))
    sentences = [part for part in parts if len(part) <= _LONGEST_SENTENCE and not part.startswith(("#", "["))]
    stems = _stemmer(text)
    wanted, picked = stems(task), list[str]()
    held = {sentence: stems(sentence) & wanted for sentence in sentences}
    spread = Counter(stem for found in held.values() for stem in found)
    scores = {one: sum(1 / spread[stem] for stem in found) for one, found in held.items() if len(found) > 1}
    unmet = {stem for stem, times in spread.items() if times <= _RARE}
    for sentence in sorted(scores, key=scores.__getitem__, reverse=True):
        if held[sentence] & unmet and scores[sentence] >= _CLOSE_TO_BEST * max(scores.values()):
            picked.append(sentence)
            unmet -= held[sentence]
    return picked[:_MOST_SENTENCES]


def _stemmer(text: str) -> Callable[[str], set[str]]:
    """For the language that this text is in."""
    found = list(words(text))
    script = Counter(map(script_of, found)).most_common(1)[0][0] if found else ""
    spoken = languages.plausible(script, found[:500])[:1] if script in languages.LANGUAGES else []

    def stems(passage: str) -> set[str]:
        kept = [word for word in words(passage) if not any(languages.is_left_out(word, one) for one in spoken)]
        return {min(languages.stems(word, spoken[0]), key=len) if spoken else word for word in kept}

    return stems
