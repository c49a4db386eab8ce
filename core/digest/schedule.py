"""The digest's slots, by real cron rules in the user's time zone."""

from datetime import UTC, datetime, time, timedelta, tzinfo

from cronsim import CronSim


def latest_slot(cron: str, zone: tzinfo, now: datetime) -> datetime:
    start = (now + timedelta(seconds=1)).astimezone(zone)
    slots = (slot.astimezone(UTC) for slot in CronSim(cron, start, reverse=True))
    latest = next(slot for slot in slots if slot <= now)
    # In the hour that autumn repeats, a slot can have passed and still be ahead on the wall clock.
    while (following := next_slot(cron, zone, latest)) <= now:
        latest = following
    return latest


def next_slot(cron: str, zone: tzinfo, now: datetime) -> datetime:
    slots = (slot.astimezone(UTC) for slot in CronSim(cron, now.astimezone(zone)))
    return next(slot for slot in slots if slot > now)


def day_after(now: datetime, days: int) -> datetime:
    """The start of that day, so that "a week" from just after one digest makes the next."""
    return datetime.combine(now.date() + timedelta(days=days), time(), now.tzinfo)
