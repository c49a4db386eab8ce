"""Repeating jobs that go on however the wall clock jumps.

APScheduler plans by the wall clock. Set back, it would wait for the old time to come round again.
After a long suspend, its interval trigger would first list every run that it missed.
"""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.interval import IntervalTrigger

_WATCH_SECONDS = 1


class _FromNow(IntervalTrigger):  # type: ignore[misc]  # The library has no types.
    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        interval: timedelta = self.interval
        return now + interval if previous_fire_time else now


class Scheduler:
    def __init__(self) -> None:
        self._jobs = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})

    def every(self, seconds: float, job: Callable[[], Awaitable[None]]) -> None:
        """It first runs at the start."""
        self._jobs.add_job(job, _FromNow(seconds=seconds, timezone=UTC))

    def start(self) -> None:
        self._jobs.start()
        self._watching = asyncio.create_task(self._watch_the_clock())

    def pause(self) -> None:
        """No job starts any more. Those that are running carry on until `stop`."""
        self._watching.cancel()
        self._jobs.pause()

    def stop(self) -> None:
        self._jobs.shutdown(wait=False)

    async def _watch_the_clock(self) -> None:
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            now = datetime.now(UTC)
            for job in self._jobs.get_jobs():
                if job.next_run_time > now + job.trigger.interval:
                    job.modify(next_run_time=now)
