"""Picking out the sentences that a task bears on. A small model overlooks them in a page that it has just read."""

import math
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from engine.tool import sentences
from tool_library.search import languages
from tool_library.search.words import script_of, words

_FILLER = frozenset({"we", "us", "our", "my", "me", "you", "can", "will", "would", "get", "give", "more"})
_MOST_SENTENCES = 3
_LONGEST_SENTENCE = 300
_CLOSE_TO_BEST = 0.45


def closest_sentences(task: str, text: str) -> list[str]:
    """Each shares two words with the task, one of which those before it lack."""
    parts = (part.strip("- ") for part in sentences(text))
    short = [part for part in parts if len(part) <= _LONGEST_SENTENCE and not part.startswith(("#", "["))]
    stems = _stemmer(text)
    wanted, picked = stems(task), list[str]()
    held = {sentence: stems(sentence) & wanted for sentence in short}
    spread = Counter(stem for found in held.values() for stem in found)
    rarity = {stem: math.log(1 + len(short) / times) for stem, times in spread.items()}
    alike = Counter(map(frozenset, held.values()))  # To name one of several, such as a table's rows, would mislead.
    telling = {one: found for one, found in held.items() if len(found) > 1 and alike[frozenset(found)] == 1}
    scores = {one: sum(map(rarity.__getitem__, found)) for one, found in telling.items()}
    unmet = set(spread)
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
        kept = [word for word in words(passage) if not any(languages.is_stop_word(word, one) for one in spoken)]
        # A bare number is in many sentences by chance. With its unit, as in "45 kg", it is telling.
        amounts = {f"{number} {unit}" for number, unit in pairwise(kept) if number.isdigit() and unit.isalpha()}
        kept = [word for word in kept if word not in _FILLER and not word.isdigit()]
        return amounts | {min(languages.stems(word, spoken[0]), key=len) if spoken else word for word in kept}

    return stems
