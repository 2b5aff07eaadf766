from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given, settings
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
        ("30 days prior to 2024-03-10", "9 February"),
        ("2024-03-10 less 30 days", "9 February"),
        ("2024-03-10 − 30 days", "9 February"),
        ("30 days back from 2024-03-10", "9 February"),
        ("subtract 30 days from 2024-03-10", "9 February"),
        ("2024-03-10 + -30 days", "9 February"),
        ("the day after tomorrow", "2026-12-27"),
        ("twenty-one days before March 5th, 2024", "2024-02-13"),
        ("2024-02-29 + 1 year and 1 month", "2025-03-29"),
        ("2024-03-10 + 36 hours", "12:00 on Monday 11 March 2024 (2024-03-11). No time of day was given"),
        ("09:00 + 1.5 hours", "10:30"),
        ("What day of the week was 20 July 1969?", "1969-07-20 is a Sunday."),
        ("How old is someone born on 1990-05-17?", "36 years"),
        ("How old will I be on 2030-01-01 if I was born on 1990-05-17", "39 years"),
        ("start date: 2024-01-05, end date: 2024-02-10", "36 days"),
        ("today's date and current time", "Today is Friday"),
        ("is 2024-03-02 a weekday?", "Saturday"),
        ("convert 14:30 to New York from Berlin", "It is 08:30"),
        ("now to 23:59", "(869 minutes)"),
        ("hours until 2026-12-26", "14 hours, 30 minutes"),
        ("17:30 minus 09:00", "That is 8 hours, 30 minutes"),
        ("17:30 - 09:00", "On the same day, 09:00 is 8 hours, 30 minutes"),
        ("2024-03-10 to 2024-03-01", "negative"),
        ("2024-03-01 minus 2024-03-10", "negative"),
        ("2024-03-02 09:00 to 2024-03-01 17:00", "negative"),
        ("2024-03-01T09:00:00Z to 2024-03-01T10:00:30Z", "3630 seconds"),
        ("weeks between 2024-01-01 and 2024-03-01", "8 weeks, 4 days"),
        ("2024-03-01 to 2024-03-31 inclusive", "31 days"),
        ("weekdays from 2024-03-01 to 2024-03-31", "21 working days, counting both ends"),
        ("business days in March 2024", "Public holidays are not known"),
        ("2024-03-01 to 2024-03-31 excluding weekends", "21 working days"),
        ("Friday, 1 March 2024 + 10 business days", "2024-03-15"),
        ("5 working days before 2024-03-04", "2024-02-26"),
        ("9am EST in London", "It is 14:00"),
        ("2026-07-01 9am EST in London", "If its clocks were meant, it is 14:00"),
        ("What time is it in Tokyo when it is 9am in London", "It is 18:00"),
        ("In London at 9am, what time is it in Tokyo?", "It is 18:00"),
        ("time in Tokyo at 9am London time", "It is 18:00"),
        ("from London to Tokyo at 9am", "It is 18:00"),
        ("9am in Tokyo", "takes 09:00 to be in this computer's time zone"),
        ("14:00 UTC-5 to Asia/Kolkata", "00:30 on Saturday"),
        ("2024-03-10T14:00:00+02:00 in New York", "It is 08:00"),
        ("now in São Paulo, Brazil", "It is 06:30"),
        ("time difference between London and Tokyo", "Asia/Tokyo is 9 hours ahead of Europe/London"),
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
        ("DATE + N days", "placeholder"),
        ("date + 30 days", "placeholder"),
        ("the date minus 3 days", "placeholder"),
        ("birth date to today", "placeholder"),
        ("3 days ahead of 2024-03-10", "unclear"),
        ("DATE to today", "placeholder"),
        ("weekday of DATE", "placeholder"),
        ("HH:MM CITY in CITY", "placeholder"),
        ("3 days short of 2024-03-10", "“short”.*DATE to DATE"),
        ("not 3 days after 2024-03-01", "“not”"),
        ("2024-03-01 * 2", r"“\*”"),
        ("next Friday", "“next”"),
        ("days left in December 2026", "“left”"),
        ("working days from 2024-03-01 to 2024-03-31 excluding holidays", "“excluding”"),
        ("now in Paris, Texas", "“texas”"),
        ("2024-03-10 + 30", "each amount a unit"),
        ("2024-03-10 30 days", "unclear"),
        ("30 days until 2024-03-10", "unclear"),
        ("30 days after what date is 2024-03-10", "unclear"),
        ("09:00 + 1:30", "unclear"),
        ("2024-03-10 - (2 weeks + 3 days)", "brackets"),
        ("Monday 1 March 2024 + 1 day", "a Friday, not a Monday"),
        ("midnight on 2024-03-10 + 1 hour", "start or the end"),
        ("9am IST in London", "more than one time zone"),
        ("time in Australia", "more than one time zone"),
        ("9am EST", "which one is wanted"),
        ("2024-03-10 02:30 New York in London", "clocks go forward"),
        ("2024-11-03 01:30 New York in London", "twice.*UTC-04:00 for the first or UTC-05:00"),
        ("2024-03-10 " + "and " * 200 + "- 1 day", "over 500"),
        ("time in Atlantis", "No date or known time zone"),
    ],
)
def test_refusals(query, refusal):
    with pytest.raises(ToolError, match=refusal):
        answer(query, NOW)


@settings(max_examples=500, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            "2024-02-29|0001-01-01|9999-12-31|to|now|9|days|3 days|working days|-|minus|25:61|9am|tokyo|utc|est|may|in"  # noqa: SIM905
            "|when|and|between|since|ago|age|friday|March 2024|hours|inclusive|today".split("|")
        ),
        max_size=6,
    )
)
def test_anything_gives_a_sentence_or_a_refusal(words):
    try:
        assert answer(" ".join(words), NOW).endswith(".")
    except ToolError as error:
        assert str(error).endswith(".")


@settings(derandomize=True, deadline=None)
@given(st.dates(date(1990, 1, 1), date(2050, 1, 1)), st.integers(1, 60), st.sampled_from([1, -1]))
def test_working_days_agree_with_counting_them_one_by_one(start, count, sign):
    days = (start + timedelta(sign * number) for number in range(1, 100))
    end = [day for day in days if day.weekday() < 5][count - 1]

    assert f"({end})" in answer(f"{start} {sign * count:+} working days", NOW)
    assert f"is {count + (start.weekday() < 5)} working day" in answer(f"working days {start} to {end}", NOW)


@pytest.mark.parametrize("query", ["30 days after 2024-03-10", "2024-03-01 to 2024-03-31", "9am London in Tokyo"])
@pytest.mark.parametrize("stranger", ["avant", "except", "×", "7"])
def test_an_unknown_word_is_refused_wherever_it_stands(query, stranger):
    words = query.split()
    for place in range(len(words) + 1):
        with pytest.raises(ToolError):
            answer(" ".join([*words[:place], stranger, *words[place:]]), NOW)


def test_the_result_of_a_plain_span_has_nothing_added():
    for query in ("2024-03-01 to 2024-03-10", "days between 2024-03-10 and 2024-03-01", "2024-03-10 - 2024-03-01"):
        assert answer(query, NOW) == "From 2024-03-01 to 2024-03-10 is 9 days."
