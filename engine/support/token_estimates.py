"""Token counts without a tokenizer: a generous one for budgets, a mean one for spotting cut packets."""

import re

# Digits and signs are a token each in the least thrifty tokenizers, and other alphabets cost more than Latin.
_GENEROUS = re.compile(r" ?[A-Za-z]{1,5}|[ \t]{1,4}|[\s\S]")
_MEAN = re.compile(r"[\u3000-\u9fff\uac00-\ud7af]{1,3}|\w{1,10}")


def at_most(text: str) -> int:
    wide_characters = (len(text.encode("utf-8", "replace")) - len(text)) // 2
    return len(_GENEROUS.findall(text)) + wide_characters


def at_least(text: str) -> int:
    return len(_MEAN.findall(text))
