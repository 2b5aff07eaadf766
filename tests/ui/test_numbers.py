"""tests/javascript/numbers.test.js holds the editor to the same cases."""

import json
from pathlib import Path

import pytest

from engine.errors import UserError
from ui.widgets.numbers import Number

CASES = json.loads((Path(__file__).parents[1] / "javascript" / "numbers.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("kind", "typed", "expected"), CASES)
def test_a_number_is_read_as_it_was_meant_or_refused(kind, typed, expected):
    number = Number("It", 0, 10_000_000, is_whole=kind == "whole")
    if isinstance(expected, str):
        with pytest.raises(UserError, match=expected):
            number.read(typed)
    else:
        assert number.read(typed) == expected
