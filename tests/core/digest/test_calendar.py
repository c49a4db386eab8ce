"""The digest's slots."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from core.digest.schedule import latest_slot, next_slot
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
