"""Schedules in plain words."""

from datetime import UTC, datetime
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import UserError
from engine.triggers.timing import times_after

FRIDAY = datetime(2026, 1, 30, 10, 5, tzinfo=UTC)


def coming(words, zone="UTC", after=FRIDAY, count=3):
    return [f"{t.astimezone(ZoneInfo(zone)):%a %d %H:%M}" for t in islice(times_after(words, zone, after), count)]


@pytest.mark.parametrize(
    ("words", "times"),
    [
        ("every weekday at 9:00", "Mon 02 09:00, Tue 03 09:00, Wed 04 09:00"),
        ("Monday to Friday at 9", "Mon 02 09:00, Tue 03 09:00, Wed 04 09:00"),
        ("Every Monday at 8am", "Mon 02 08:00, Mon 09 08:00, Mon 16 08:00"),
        ("Tuesdays and Thursdays, 5.30 p.m.", "Tue 03 17:30, Thu 05 17:30, Tue 10 17:30"),
        ("daily at noon and 17:45", "Fri 30 12:00, Fri 30 17:45, Sat 31 12:00"),
        ("every day at 12am", "Sat 31 00:00, Sun 01 00:00, Mon 02 00:00"),
        ("weekends at midnight", "Sat 31 00:00, Sun 01 00:00, Sat 07 00:00"),
        ("every week on Wednesday at 07:15", "Wed 04 07:15, Wed 11 07:15, Wed 18 07:15"),
        ("on the 1st of every month at 7:30", "Sun 01 07:30, Sun 01 07:30, Wed 01 07:30"),
        ("on the last day of every month at 18:00", "Sat 31 18:00, Sat 28 18:00, Tue 31 18:00"),
        ("every 15 minutes", "Fri 30 10:15, Fri 30 10:30, Fri 30 10:45"),
        ("every minute", "Fri 30 10:06, Fri 30 10:07, Fri 30 10:08"),
        ("hourly", "Fri 30 11:00, Fri 30 12:00, Fri 30 13:00"),
        ("every 12 hours on weekdays", "Fri 30 12:00, Mon 02 00:00, Mon 02 12:00"),
        ("30 6 * * 1", "Mon 02 06:30, Mon 09 06:30, Mon 16 06:30"),
    ],
)
def test_the_words_mean_these_times(words, times):
    assert ", ".join(coming(words)) == times


@pytest.mark.parametrize(
    "words",
    [
        *("", "soon", "every day", "every day at 25:00", "every day at 5", "every 7 minutes", "0 0 31 2 *"),
        *("every other Monday at 9:00", "every 2 days at 9:00", "every 2 weeks on Monday at 9:00", "weekly at 9:00"),
        *("every day except Sunday at 9:00", "the first Monday of every month at 9:00", "every hour from 9 to 17"),
        *("on the 31st of every month at 9:00", "tomorrow at 9:00", "every month at 9:00", "every 9 weekdays at 9:00"),
    ],
)
def test_words_that_could_mean_something_else_are_refused(words):
    with pytest.raises(UserError):
        coming(words)


def test_a_change_of_the_clocks_neither_skips_nor_repeats_a_time():
    spring, autumn = datetime(2026, 3, 28, tzinfo=UTC), datetime(2026, 10, 24, tzinfo=UTC)

    assert coming("daily at 2:30", "Europe/Berlin", spring) == ["Sat 28 02:30", "Sun 29 03:00", "Mon 30 02:30"]
    first, second = islice(times_after("daily at 2:30", "Europe/Berlin", autumn), 2)
    assert coming("daily at 2:30", "Europe/Berlin", first, 2) == ["Sun 25 02:30", "Mon 26 02:30"]
    assert coming("daily at 2:30", "Europe/Berlin", second, 1) == ["Mon 26 02:30"]


@given(st.lists(st.sampled_from([*"0159*/:,-", "every", "at", "mon", "hour", "month", "am", "last", " ", " "])))
def test_any_words_give_later_times_in_order_or_a_refusal(pieces):
    try:
        times = list(islice(times_after("".join(pieces), "Asia/Tokyo", FRIDAY), 3))
    except UserError as error:
        assert str(error).endswith(".")
    else:
        assert times == sorted(set(times)) and times[0] > FRIDAY
