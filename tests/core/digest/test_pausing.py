"""Today is Wednesday, 4 March 2026."""

from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.digest.schedule import MAX_PAUSE, pause_end
from core.errors import OutcomeError
from tests.support.clock import A_WEDNESDAY


@pytest.mark.parametrize(
    ("text", "last_day"),
    [
        ("2026-04-01", date(2026, 4, 1)),
        ("4 Mar", date(2026, 3, 4)),
        ("until 15 Sep", date(2026, 9, 15)),
        ("15 Jan 2027", date(2027, 1, 15)),
        ("25.3.2026", date(2026, 3, 25)),
        ("—until the 15th of April.", date(2026, 4, 15)),
        ("for 2 Weeks", date(2026, 3, 18)),
        ("two weeks", date(2026, 3, 18)),
        ("a couple of weeks", date(2026, 3, 18)),
        ("a fortnight", date(2026, 3, 18)),
        ("week", date(2026, 3, 11)),
        ("3w", date(2026, 3, 25)),
        ("a month", date(2026, 4, 4)),
        ("a year", date(2027, 3, 4)),
        ("10", date(2026, 3, 14)),
        ("until 15", date(2026, 3, 15)),
        ("until the 2nd", date(2026, 4, 2)),
        ("the 31st", date(2026, 3, 31)),
        ("today", date(2026, 3, 4)),
        ("tomorrow", date(2026, 3, 5)),
        ("next friday", date(2026, 3, 6)),
    ],
)
def test_a_pause_is_read_as_people_type_it_and_includes_its_last_day(text, last_day):
    assert (pause_end(text, A_WEDNESDAY) - timedelta(seconds=1)).date() == last_day


def test_january_is_next_year_in_december():
    assert pause_end("15 Jan", datetime(2026, 12, 27, tzinfo=UTC)).date() == date(2027, 1, 16)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("4/5/2026", "either number"),
        ("2020-01-01", "1 Jan 2020 has passed"),
        ("3 March", "3 Mar 2026 has passed"),
        ("20 Dec", "20 Dec 2025 has passed"),
        ("two years", "a year at most"),
        ("2 hours", "whole days"),
        ("until 5pm", "whole days"),
        ("until 45", "No month has a day 45"),
        ("soon", "could not read"),
    ],
)
def test_an_unclear_pause_is_refused_with_its_cause(text, cause):
    with pytest.raises(OutcomeError, match=cause):
        pause_end(text, A_WEDNESDAY)


@given(st.lists(st.sampled_from([*"0129 -./:²y", "jan", "week", "9999", "e99", "z"])).map("".join))
def test_any_text_is_a_pause_within_a_year_or_a_refusal(text):
    with suppress(OutcomeError):
        assert A_WEDNESDAY < pause_end(text, A_WEDNESDAY) <= A_WEDNESDAY + MAX_PAUSE
