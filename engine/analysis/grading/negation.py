"""Whether an answer denies the words that it holds."""

from itertools import pairwise

from engine.analysis.grading.context import SENTENCE_ENDS, WRONG, Mention, Stance, keys, telling
from engine.analysis.grading.matching import words
from engine.analysis.grading.tokens import LINKS

_NEGATIONS = words(
    "not never neither nor no none nothing nobody nowhere hardly without except excluding unlike instead nicht kein "
    "keine keinen nie pas jamais não nunca niet не нет 不 没 非 未"
)
_LOOSE_NEGATIONS = _NEGATIONS - {"without", "instead"} | words("unable fails failed false untrue partly partially yet")
_DENYING_PAIRS = [["than", "rather"], ["than", "other"], ["longer", "no"], ["equal", "not"], ["from", "far"]]
_PREFIXES = words("un anti ex pseudo semi")
_CONDITIONS = words("if when unless who whose")
_VERBS = LINKS | words("does did do has had can will would ist it")


def denial(mention: Mention) -> Stance | None:
    return Stance("denied", "is denied") if _is_negated(mention) or _is_rejected(mention) else None


def _is_negated(mention: Mention) -> bool:
    before, nearest = telling(mention.before()), mention.left()
    if before[:1] == ["instead"] and nearest.key != "of":
        return False
    if nearest.text == "No" and mention.first.readings:  # As in "No 5".
        return False
    return (
        not _NEGATIONS.isdisjoint(before[:1])
        or before[:2] in _DENYING_PAIRS
        or (mention.left(2).key, nearest.key) in (("anything", "but"), ("!", "="))
        or (nearest.key == "‐" and mention.left(2).key in _PREFIXES)
    )


def _is_rejected(mention: Mention) -> bool:
    """By the words that follow."""
    said, pair = telling(mention.after()), (mention.right().key, mention.right(2).key)
    return (
        pair in (("‐", "free"), ("‐", "less"))
        or pair[0] in words("ではない ではありません じゃない")
        or (pair[0] in LINKS and not WRONG.isdisjoint(said[:1]) and WRONG.isdisjoint(mention.task.words))
        or said[:2] in (["not", "correct"], ["not", "right"], ["not", "answer"])
        or (pair in ((":", "no"), ("?", "no"), (":", "false")) and mention.right(3).kind == "mark")
    )


def loose_negation(mention: Mention) -> Stance | None:
    """A "not" nearby, which may or may not reach these words."""
    before, after = keys(mention.before()), keys(mention.after())
    for place, key in enumerate(before):
        is_condition = place > 1 and not _CONDITIONS.isdisjoint(before[place + 1 : place + 4])
        if key in _LOOSE_NEGATIONS and not is_condition and not (place and before[place - 1] in ("only", "just")):
            return Stance("aside", f"comes after “{key}”, which may deny it")
    interrupted = keys(mention.before(SENTENCE_ENDS)[:6])  # As in "not, in fact, refundable".
    if interrupted[:1] == [","] and (",", "not") in pairwise(interrupted[1:]):
        return Stance("aside", "comes after “not”, which may deny it")
    # "Ann is not" answers "Who is not?", and "No it is not" says one thing twice.
    if mention.task.words & words("not never except") or mention.first.key in ("no", "false"):
        return None
    if after[:1] in (["不"], ["nicht"]) or (not _NEGATIONS.isdisjoint(after[1:3]) and after[0] in _VERBS):
        return Stance("aside", "is followed by a denial")
    return None
