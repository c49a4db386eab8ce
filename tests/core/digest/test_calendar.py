"""Slots and pauses."""

from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.digest.pausing import MAX_PAUSE, pause_end
from core.digest.schedule import latest_slot, next_slot
from core.errors import OutcomeError
from tests.support.clock import A_WEDNESDAY

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize("weekday", ["0", "7", "SUN"])
def test_sunday_is_what_cron_says_it_is(weekday):
    assert next_slot(f"0 9 * * {weekday}", BERLIN, A_WEDNESDAY) == datetime(
        2026, 3, 8, 8, tzinfo=UTC
    )


@pytest.mark.parametrize("cron", ["0 9 * * 0", "30 2 * * 0", "15 0 * * 1"])
@pytest.mark.parametrize(
    "change", [datetime(2026, 3, 29, tzinfo=UTC), datetime(2026, 10, 25, tzinfo=UTC)]
)
def test_a_clock_change_neither_skips_nor_repeats_a_slot(cron, change):
    moments = [change + timedelta(minutes=20 * step) for step in range(-72, 216)]
    slots = [latest_slot(cron, BERLIN, moment) for moment in moments]
    assert slots == sorted(slots)
    before, after = sorted(set(slots))
    assert abs(after - before - timedelta(days=7)) <= timedelta(hours=1)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("2026-04-01", date(2026, 4, 1)),
        ("until 15 Jan", date(2027, 1, 15)),
        ("25.3.2026", date(2026, 3, 25)),
        ("for 2 Weeks", date(2026, 3, 19)),
        ("a month", date(2026, 4, 5)),
        ("10", date(2026, 3, 15)),
        ("—until 15 Apr", date(2026, 4, 15)),
        ("tomorrow", date(2026, 3, 5)),
        ("friday", date(2026, 3, 6)),
    ],
)
def test_a_pause_is_read_as_people_type_it(text, day):
    assert pause_end(text, A_WEDNESDAY).date() == day


@pytest.mark.parametrize(
    ("text", "cause"),
    [("4/5/2026", "either number"), ("2020-01-01", "between"), ("soon", "could not read")],
)
def test_an_unclear_pause_is_refused_with_its_cause(text, cause):
    with pytest.raises(OutcomeError, match=cause):
        pause_end(text, A_WEDNESDAY)


@given(st.lists(st.sampled_from([*"0129 -./:²", "jan", "week", "9999", "e99", "z"])).map("".join))
def test_any_text_is_a_pause_within_a_year_or_a_refusal(text):
    with suppress(OutcomeError):
        assert A_WEDNESDAY < pause_end(text, A_WEDNESDAY) <= A_WEDNESDAY + MAX_PAUSE
