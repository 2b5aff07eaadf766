"""Whether an answer offers the words that it holds as one guess among others."""

from itertools import pairwise, takewhile

from engine.analysis.grading.context import FILLERS, SENTENCE_ENDS, WRONG, Mention, Stance, keys
from engine.analysis.grading.matching import words
from engine.analysis.grading.tokens import LINKS, Tokens, at
from engine.analysis.grading.values import Token

_GUESSES = words("maybe perhaps possibly might whether either unsure unclear doubt unlikely suppose alternatively")
_BELIEFS = words("mistakenly wrongly incorrectly falsely mistaken myth misconception formerly previously")
_OTHERS = words("some many others people you")
_SAYING = words("say says said think thought believe claim claimed assume guess")
_CORRECTIONS = WRONG | words("actually wait correction sorry oops")
_ORS = words("or oder ou или 或 vs versus")
_ALTERNATIVE = Stance("hedged", "is offered beside an alternative")


def alternative(mention: Mention) -> Stance | None:
    given = mention.first
    before = [token for token in mention.before(SENTENCE_ENDS) if token.key not in FILLERS | {",", "("}]
    after = [token for token in mention.after(SENTENCE_ENDS) if token.key not in FILLERS | {"("}]
    for side in (before, [token for token in after if token.key != ","]):
        if at(side, 0).key in _ORS or (at(side, 0).key == "/" and not given.readings):
            other = at(side, 1)
            if other.key == "so" or (given.readings and other.readings[:1] == given.readings[:1]):
                continue
            if given.readings and _is_rival(other, given) and other.unit == given.unit:
                return Stance("denied", "is only one of several answers")
            return _ALTERNATIVE
    if place := next((place for place, token in enumerate(after[:12]) if token.key in _ORS), 0):
        is_list = after[0].key == "," and all(token.key == "," or _is_like(token, given) for token in after[:place])
        is_near = given.readings and place <= 3 and any(_is_rival(token, given) for token in after[place : place + 3])
        if is_list or is_near:
            return _ALTERNATIVE
    return Stance("hedged", "is only one of a list of numbers") if _is_in_a_list(mention) else None


def guess(mention: Mention) -> Stance | None:
    before, after = keys(mention.before()), keys(mention.after())
    if (
        not ((_GUESSES | _BELIEFS) - mention.task.words).isdisjoint(before)
        or before[:2] in (["be", "could"], ["be", "may"], ["to", "used"])
        or (before[:2] == ["be", "would"] and "if" in after and "if" not in mention.task.words)
    ):
        return Stance("hedged", "is given as a guess, or as what was once thought")
    if any(verb in _SAYING and who in _OTHERS for verb, who in pairwise(before)):
        return Stance("hedged", "is given as what others say")
    if mention.right(len(after) + 1).key == "?":
        return Stance("aside", "is part of a question")
    return None


def correction(mention: Mention) -> Stance | None:
    later = mention.after(frozenset())
    for place in range(len(later)):
        rest = takewhile(lambda token: token.key != "not", later[place + 1 : place + 1 + _reach(later, place)])
        if any(_is_rival(token, mention.first) and token.key not in ("it", "the") for token in rest):
            return Stance("hedged", "is followed by a correction, or by another guess")
    return None


def _reach(tokens: Tokens, place: int) -> int:
    """How far on a rival may be, if the answer changes its mind at this token."""
    token, following = tokens[place], keys(tokens[place + 1 : place + 4])
    if token.key in _CORRECTIONS:
        return 8
    is_turn = (
        token.key in _GUESSES | {"now"}
        or (token.key == "or" and (token.text == "Or" or at(tokens, place - 1).key == ","))
        or (token.key in ("could", "may") and "be" in following)
        or (token.key in ("no", "mean") and following[:1] in ([","], [""]))
        or (token.key in ("but", "however") and "it" in following and not LINKS.isdisjoint(following))
        or (token.key in words("correct right real actual true") and not LINKS.isdisjoint(following))
    )
    return len(list(takewhile(lambda other: other.key not in SENTENCE_ENDS, tokens[place + 1 : place + 5]))) * is_turn


def _is_in_a_list(mention: Mention) -> bool:
    """Of three numbers or more."""
    around = [mention.left(distance) for distance in (4, 3, 2, 1)] + [mention.first]
    around += [mention.right(distance) for distance in (1, 2, 3, 4)]
    shape = "".join("#" if token.kind == "number" else "," if token.key == "," else " " for token in around)
    return "#,#,#" in (shape[:5], shape[2:7], shape[4:])


def _is_rival(token: Token, given: Token) -> bool:
    if given.readings:
        return token.kind == given.kind and token.readings[0] != given.readings[0]
    return token.kind == "word" and token.key not in (given.key, "i") and token.text[0].isupper()


def _is_like(token: Token, given: Token) -> bool:
    return token.kind == given.kind and token.text[0].isupper() == given.text[0].isupper()
