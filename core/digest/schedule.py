"""The digest's slots, by real cron rules in the user's time zone."""

from datetime import UTC, datetime, timedelta, tzinfo

from cronsim import CronSim


def latest_slot(cron: str, zone: tzinfo, now: datetime) -> datetime:
    start = (now + timedelta(seconds=1)).astimezone(zone)
    slots = (slot.astimezone(UTC) for slot in CronSim(cron, start, reverse=True))
    return next(slot for slot in slots if slot <= now)


def next_slot(cron: str, zone: tzinfo, now: datetime) -> datetime:
    slots = (slot.astimezone(UTC) for slot in CronSim(cron, now.astimezone(zone)))
    return next(slot for slot in slots if slot > now)
