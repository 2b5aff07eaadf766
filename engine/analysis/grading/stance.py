"""Whether an answer states the words that it holds, or denies them, or only mentions them."""

import re

from engine.analysis.grading import hedges, negation
from engine.analysis.grading.context import FILLERS, SENTENCE_ENDS, Mention, Stance, keys, telling
from engine.analysis.grading.matching import Task, words
from engine.analysis.grading.tokens import LINKS, Tokens, at
from engine.analysis.grading.units import MONEY
from engine.analysis.grading.values import Token, month_named

_OPERATORS = words("+ * × x ÷ / ^ plus minus times divided multiplied")
_PARTS = words("half halves third thirds quarter quarters fifths tenths squared cubed")
_BOUNDS = words("than over under above below beyond exceeds exceeding almost nearly < > ≤ ≥ ± ≠ twice double half √")
_RULES = words("must need needs required requires minimum maximum should can may allowed limit max entitled")
_LIMIT = re.compile(r"\b(?:up to|at least|at most|not? (?:be )?(?:more|less|fewer|later|earlier) than|not exceed)$")
_OTHER_PLACES = words("New North South East West Northern Southern")
_WEEKDAYS = words("monday tuesday wednesday thursday friday saturday sunday")
_STARTS, _ENDS = words("start starts open opens begin begins"), words("end ends close closes finish finishes")
_SMALLER_UNITS = {"h": "min", "min": "s", "ft": "inch", "lb": "oz"} | dict.fromkeys(MONEY, "cent")
_MORE = words("larger largest bigger biggest greater greatest higher highest more most longer taller older heavier")
_LESS = words("smaller smallest less least lower lowest fewer shorter younger lighter cheaper")
_IN_A_SUM = Stance("aside", "is only part of a sum")


def stance(tokens: Tokens, start: int, end: int, task: Task) -> Stance:
    """On `tokens[start:end]`. The first check that finds something decides."""
    checks = (
        negation.denial, hedges.alternative, hedges.guess, hedges.correction,
        _range, _sum, _fragment, _limit, _comparison, negation.loose_negation,
    )  # fmt: skip
    mention = Mention(tokens, start, end, task)
    return next(filter(None, (check(mention) for check in checks)), Stance("stated"))


def _is_temporal(token: Token) -> bool:
    return token.kind in ("date", "time") or token.key in _WEEKDAYS or bool(month_named(token.key))


def _range(mention: Mention) -> Stance | None:
    given, left, right = mention.first, mention.before(SENTENCE_ENDS), mention.after(SENTENCE_ENDS)
    if not (given.readings or _is_temporal(given)):
        return None
    # Words may come between the ends, as in "from 18 last year to 25".
    later = [right[gap:] for gap in range(5 if mention.left().key == "from" else 2) if "," not in keys(right[:gap])]
    for side, asked in ((left, _ENDS), *((side, _STARTS) for side in later)):
        link, other = at(side, 0), at(side, 1)
        is_alike = other.kind == given.kind != "word" or (_is_temporal(given) and _is_temporal(other))
        if link.key in ("to", "‐") and (is_alike or (given.kind, other.kind) == ("date", "number")):
            if link.text == "-" and "=" in keys(right):
                return _IN_A_SUM
            if not (_is_temporal(given) and mention.task.words & asked):
                return Stance("hedged", "is one end of a range")
    return None


def _sum(mention: Mention) -> Stance | None:
    if mention.first.kind != "number":
        return None
    left, right = mention.before(SENTENCE_ENDS), mention.after(SENTENCE_ENDS)
    for side in (left, right, right[1:] if mention.right().kind == "word" else []):
        if at(side, 0).key in _OPERATORS and any(token.kind == "number" for token in side[1:3]):
            return _IN_A_SUM
    is_share = mention.left(2).key in _PARTS | {"root"} or "%" in mention.left(2).unit
    is_difference = keys(right[:3]) in (["less", "than", ""], ["more", "than", ""])
    return _IN_A_SUM if is_difference or (mention.left().key == "of" and is_share) else None


def _fragment(mention: Mention) -> Stance | None:
    given, before, after = mention.first, mention.left(), mention.right()
    if given.kind != "number":
        is_other = before.text in _OTHER_PLACES and given.text[0].isupper()
        return Stance("aside", "is part of a longer name") if is_other else None
    is_alone = mention.start == 1 and len(mention.tokens) <= 3 and after.key in SENTENCE_ENDS
    if before.key == "-" and (is_alone or mention.left(2).key in LINKS | {"-"}):
        return Stance("hedged", "follows a dash that may be a minus")
    if after.key in ("+", "-", "^") and mention.right(2).key in SENTENCE_ENDS:
        return Stance("hedged", "has a sign after it")
    if after.key in ("sure", "certain", "confident"):
        return Stance("aside", "only says how sure the answer is")
    larger, smaller = (side(2 if side(1).key == "and" else 1) for side in (mention.left, mention.right))
    if (
        after.key in _PARTS
        or (keys([after, mention.right(2)]) == ["and", "a"] and mention.right(3).key in _PARTS)
        or (after.key == ":" and mention.right(2).kind == "number")
        or any(_SMALLER_UNITS.get(unit) in b.unit for a, b in ((larger, given), (given, smaller)) for unit in a.unit)
    ):
        return Stance("aside", "is only part of a number")
    return None


def _limit(mention: Mention) -> Stance | None:
    """A rule's limit is an answer, as in "You may keep up to 5". Elsewhere it is a way of giving none."""
    if not (mention.first.readings and _LIMIT.search(" ".join(reversed(keys(mention.before()[:4]))))):
        return None
    sentence = mention.before(SENTENCE_ENDS) + mention.after(SENTENCE_ENDS)
    is_rule = _RULES & (mention.task.words | set(keys(sentence)))
    return Stance("stated") if is_rule else Stance("hedged", "is given only as a limit")


def _comparison(mention: Mention) -> Stance | None:
    given, asked = mention.first, mention.task.words
    before, after = telling(mention.before()), keys(mention.after())
    bounds = _BOUNDS if given.readings else words("than")
    if _is_temporal(given):
        bounds |= words("before after") - asked
    if before and before[0] in bounds:
        return Stance("aside", "is only what something is compared with")
    if given.readings and after[:1] in (["<"], [">"]):
        return Stance("hedged", "is one side of a comparison")
    clause = {*before, *after}
    is_other_way = "or" in asked and any(
        asked & one and clause & other - asked for one, other in ((_MORE, _LESS), (_LESS, _MORE))
    )
    if "than" in after[2:6] and (after[0] in LINKS if given.readings else "or" in asked):
        between = set(after[: after.index("than")]) - LINKS - FILLERS - words("much far slightly has") - asked
        is_other_way |= bool(between) and not any(between <= group and asked & group for group in (_MORE, _LESS))
    return Stance("hedged", "is one side of a comparison that the task did not ask for") if is_other_way else None
