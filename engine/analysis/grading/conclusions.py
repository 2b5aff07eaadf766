"""Finding the part of an answer where it gives its result."""

from engine.analysis.grading.context import SENTENCE_ENDS
from engine.analysis.grading.matching import words
from engine.analysis.grading.tokens import Tokens, at

_CONCLUDING = words("so therefore thus hence altogether overall finally total")


def declared(tokens: Tokens) -> range | None:
    """The rest of the sentence after the last "the answer is", "Answer:" or "####"."""
    for index in reversed(range(len(tokens))):
        key, before = tokens[index].key, at(tokens, index - 1)
        if (key in ("is", ":", "=") and before.key in ("answer", "result")) or (
            key == before.key == "#" and at(tokens, index + 1).kind == "number" and at(tokens, index + 2).key == "\n"
        ):
            start = index + 1
            while start < len(tokens) and tokens[start].key in (":", "\n"):
                start += 1
            return range(start, _sentence_end(tokens, start))
    return None


def concluded(tokens: Tokens) -> range | None:
    """The last sentence with a number, if it ends a piece of working. Of an equation, what follows the last =."""
    numbers = [index for index, token in enumerate(tokens) if token.kind == "number"]
    if not numbers:
        return None
    last = next((index for index in reversed(numbers) if not tokens[index].is_spelled), numbers[-1])
    end = _sentence_end(tokens, last)
    start = next((index + 1 for index in reversed(range(last)) if tokens[index].key in SENTENCE_ENDS), 0)
    if equals := [index for index in range(start, last) if tokens[index].key in ("=", "≈")]:
        return range(equals[-1] + 1, end)
    first = next(index for index in numbers if index >= start)
    return range(start, end) if any(token.key in _CONCLUDING for token in tokens[start:first]) else None


def _sentence_end(tokens: Tokens, start: int) -> int:
    return next((index for index in range(start, len(tokens)) if tokens[index].key in SENTENCE_ENDS), len(tokens))
