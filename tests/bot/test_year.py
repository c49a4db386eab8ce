"""A short run of the simulation. benchmarks/year.py runs a whole year."""

import pytest

from tests.support.marks import on_both
from tests.support.year import Year

pytestmark = pytest.mark.slow


@on_both
def test_seven_weeks_with_faults_lose_repeat_and_leak_nothing(
    app, phone, clock, project, database, request
):
    postgres = request.getfixturevalue("postgres") if database == "postgres" else None
    year = Year(app, phone, clock, project, seed=1, postgres=postgres)
    for _ in range(7):
        year.live_a_week()
    year.check()
    assert len(year.acknowledged) > 5
    assert year.waited
    assert year.faults.total() > 5
