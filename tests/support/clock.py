"""A clock that moves only when a test moves it."""

from datetime import UTC, datetime, timedelta

A_WEDNESDAY = datetime(2026, 3, 4, 12, tzinfo=UTC)


class Clock:
    def __init__(self, now=A_WEDNESDAY):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, **length):
        self.now += timedelta(**length)
