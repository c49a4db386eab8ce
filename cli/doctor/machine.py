"""Checks of this machine's files. They need no ledger, so they also run when it is away."""

import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from cli.doctor.findings import Finding, Seen, failed, ok, warning
from core.classifier.model import load_model
from core.home import Home
from core.settings import (
    Settings,
    gone_names,
    is_only_in_environment,
    misspelt_names,
    unsaved_proxies,
    variable,
)
from core.skills.scan import scan_folder
from hook import spool

STUCK_AFTER = timedelta(minutes=10)


def check_settings(home: Home, settings: Settings) -> Iterator[Finding]:
    if settings.webhook_url and not settings.webhook_secret:
        yield failed(Seen.SETTINGS_OPEN_WEBHOOK)
    else:
        yield ok(Seen.SETTINGS_READ, file=home.env_file)
    for name, meant in misspelt_names(home).items():
        yield warning(Seen.SETTINGS_UNKNOWN, name=name, meant=meant)
    for name, why in gone_names(home).items():
        yield warning(Seen.SETTINGS_GONE, name=name, why=why)
    mailbox = [variable("mail_url")] * is_only_in_environment(home, "mail_url")
    if unsaved := unsaved_proxies(home) * bool(settings.telegram_token) + mailbox:
        yield warning(Seen.SETTINGS_UNSAVED, names=unsaved, file=home.env_file)
    if home.env_file.is_file() and home.env_file.stat().st_mode & 0o044:
        yield warning(Seen.SETTINGS_EXPOSED, file=home.env_file)


def check_spool(home: Home) -> Iterator[Finding]:
    waiting = spool.waiting(home, spool.TURN) + spool.waiting(home, spool.ENTRY)
    stuck = [file for file in waiting if age_of(file) > STUCK_AFTER]
    rejected = spool.waiting(home, spool.REJECTED)
    if stuck:
        yield failed(Seen.SPOOL_STUCK, count=len(stuck))
    if rejected:
        yield failed(Seen.SPOOL_REJECTED, count=len(rejected), spool=home.spool, log=home.errors)
    if not stuck and not rejected:
        yield ok(Seen.SPOOL_FLOWING)


def check_skills(home: Home, roots: list[Path]) -> Iterator[Finding]:
    findings = [finding for root in roots for finding in _compare_copies(home, root)]
    yield from findings or [ok(Seen.SKILLS_ALIKE)]


def check_classifier(home: Home) -> Iterator[Finding]:
    if problem := load_model(home.model)[1]:
        yield warning(Seen.CLASSIFIER_INVALID, cause=problem)


def _compare_copies(home: Home, root: Path) -> Iterator[Finding]:
    try:
        sightings = scan_folder(root, lambda _: None, is_home=root == home.user, home=home)
    except OSError as error:
        yield warning(Seen.SKILLS_UNREADABLE, root=root, cause=error.strerror)
        return
    for name, sighting in sightings.items():
        if sighting.unranked:
            yield warning(Seen.SKILLS_UNRANKED, name=name, root=root, cause=sighting.unranked)
        if len({revision.fingerprint for revision in sighting.copies.values()}) > 1:
            yield warning(Seen.SKILLS_DIFFER, name=name, root=root, copies=list(sighting.copies))


def age_of(file: Path) -> timedelta:
    try:
        return timedelta(seconds=max(time.time() - file.stat().st_mtime, 0))
    except FileNotFoundError:  # A worker has just delivered it.
        return timedelta()
