"""Checks of this machine's files. They need no ledger, so they also run when it is away."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cli.doctor.findings import Finding, Seen, failed, ok, warning
from core.classifier.model import load_model
from core.errors import OutcomeError
from core.harnesses import Harness, Registration, all_harnesses
from core.home import Home
from core.settings import Settings, is_only_in_environment, misspelt_names
from core.skills.scan import scan_folder
from hook import installer, spool

STUCK_AFTER = timedelta(minutes=10)
QUIET_AFTER = timedelta(days=14)
ERRORS_WITHIN = timedelta(days=1)


def check_settings(home: Home, settings: Settings) -> Iterator[Finding]:
    if settings.webhook_url and not settings.webhook_secret:
        yield failed(Seen.SETTINGS_OPEN_WEBHOOK)
    else:
        yield ok(Seen.SETTINGS_READ, file=home.env_file)
    for name, meant in misspelt_names(home).items():
        yield warning(Seen.SETTINGS_UNKNOWN, name=name, meant=meant)
    if home.env_file.is_file() and home.env_file.stat().st_mode & 0o044:
        yield warning(Seen.SETTINGS_EXPOSED, file=home.env_file)


def check_hook(home: Home, roots: list[Path], *, optional: bool) -> Iterator[Finding]:
    installs = [
        finding
        for root in roots
        for harness in all_harnesses()
        for finding in _check_installs(home, harness, root)
    ]
    if not installs:
        yield (warning if optional else failed)(Seen.HOOK_MISSING)
        return
    yield from installs
    if is_only_in_environment(home, "database_url"):
        yield warning(Seen.HOOK_UNSAVED_DATABASE, file=home.env_file)
    yield _check_last_fired(home)
    if errors := _recent_errors(home):
        yield warning(Seen.HOOK_ERRORS, count=len(errors), last=errors[-1], file=home.errors)


def check_spool(home: Home) -> Iterator[Finding]:
    waiting = spool.waiting(home, spool.TURN) + spool.waiting(home, spool.ENTRY)
    stuck = [file for file in waiting if _age(file) > STUCK_AFTER]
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


def _check_installs(home: Home, harness: Harness, root: Path) -> list[Finding]:
    try:
        found = installer.registrations(harness.key, root)
        return [_check_install(home, harness, root, ours) for ours in found]
    except OutcomeError as error:
        return [warning(Seen.HOOK_UNREADABLE, cause=str(error))]


def _check_install(home: Home, harness: Harness, root: Path, ours: Registration) -> Finding:
    place = {
        "harness": harness.key,
        "file": ours.file,
        "project": None if root == home.user else root,
    }
    if call := installer.parse_command(ours.hook["command"]):
        its_settings = Home(call.home, env_file=call.env_file).env_file
        # A plugin's command may name its own folder by a variable that the harness fills in.
        paths = (path for path in (call.python, call.script) if path.is_absolute())
        if gone := next((path for path in paths if not path.exists()), None):
            return failed(Seen.HOOK_BROKEN, gone=gone, **place)
        if call.home.is_absolute() and call.home.resolve() != home.path.resolve():
            return failed(Seen.HOOK_OTHER_HOME, its_home=call.home, **place)
        if its_settings.is_absolute() and its_settings.resolve() != home.env_file.resolve():
            return failed(Seen.HOOK_OTHER_SETTINGS, its_settings=its_settings, **place)
    if setting := installer.disabling_setting(harness.key, root):
        file = installer.settings_path(harness.key, root)
        return failed(Seen.HOOK_DISABLED, setting=setting, file=file)
    if not harness.setup.trusts(harness.config_folder(home.user), ours):
        return warning(Seen.HOOK_UNTRUSTED, agent=harness.title, file=ours.file)
    if ours.plugin:
        return ok(Seen.HOOK_IN_PLUGIN, agent=harness.title, plugin=ours.plugin)
    return ok(Seen.HOOK_INSTALLED, **place)


def _check_last_fired(home: Home) -> Finding:
    if not home.last_fired.exists():
        return warning(Seen.HOOK_NEVER_FIRED)
    age = _age(home.last_fired)
    return warning(Seen.HOOK_QUIET, age=age) if age > QUIET_AFTER else ok(Seen.HOOK_FIRED, age=age)


def _recent_errors(home: Home) -> list[str]:
    lines = home.errors.read_bytes().splitlines() if home.errors.exists() else []
    since, errors = datetime.now(UTC) - ERRORS_WITHIN, []
    for line in lines:
        with suppress(ValueError, KeyError, TypeError):  # A full disk leaves half a line.
            row = json.loads(line)
            if datetime.fromisoformat(row["ts"]) >= since:
                errors.append(str(row["error"]))
    return errors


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


def _age(file: Path) -> timedelta:
    try:
        return timedelta(seconds=max(time.time() - file.stat().st_mtime, 0))
    except FileNotFoundError:  # A worker has just delivered it.
        return timedelta()
