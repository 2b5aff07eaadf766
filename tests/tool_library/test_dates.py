from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.tool import ToolError
from tool_library.dates import answer

NOW = datetime(2026, 12, 25, 9, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("1933-07-15 to 2024-10-08", "91 years"),
        ("from December 6, 1947 to 8th October 2024", "76 years"),
        ("1933-07-15 to today", "93 years"),
        ("1947-12-06 to now", "79 years"),
        ("2024-02-01 to 2024-03-01", "29 days"),
        ("2024-01-31 + 1 month", "2024-02-29"),
        ("2024-03-01 - 2 weeks 1 day", "2024-02-15"),
        ("10 days before 25.12.2024", "2024-12-15"),
        ("3 days ago", "2026-12-22"),
        ("2000-01-01", "Saturday"),
        ("today", "Friday"),
        ("09:15 to 5:40 pm", "8 hours, 25 minutes"),
        ("22:00 to 06:00", "8 hours"),
        ("23:30 + 45 minutes", "00:15"),
        ("now in Asia/Tokyo", "18:30"),
        ("2026-07-01 3pm London in New York", "10:00"),
    ],
)
def test_answers(query, expected):
    assert expected in answer(query, NOW)


@pytest.mark.parametrize(
    ("query", "refusal"),
    [
        ("01/02/2024", "either of two days"),
        ("2023-02-29", "no such date"),
        ("today + 99999999 years", "no such date"),
        ("July 1969", "in full"),
        ("today + 1.5 days", "could not be read"),
        ("today + 5 business days", "could not be read"),
        ("time in Atlantis", "No date or known time zone"),
    ],
)
def test_refusals(query, refusal):
    with pytest.raises(ToolError, match=refusal):
        answer(query, NOW)


@given(
    st.lists(
        st.sampled_from(["2024-02-29", "0001-01-01", "to", "now", "9", "days", "-", "25:61", "9am", "tokyo", "may"])
    )
)
def test_anything_gives_a_sentence_or_a_refusal(words):
    try:
        assert answer(" ".join(words), NOW).endswith(".")
    except ToolError as error:
        assert str(error).endswith(".")
